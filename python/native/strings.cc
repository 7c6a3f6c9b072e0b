// The tested strings of statements and lines, for branchseed/string_extractor.py.
#include "features/contexts/strings/strings.h"

#include <nanobind/stl/vector.h>

#include "engine/system/threads.h"
#include "python/native/fields.h"

namespace branchseed::python {
namespace {

using Status = strings::Result::Status;

nb::object as_python(const strings::Result& result) {
  if (result.status == Status::kIgnored) return nb::str("IGNORE");
  if (result.status == Status::kError) return nb::str("ERROR");
  nb::list pairs;
  for (const auto& [kind, text] : result.pairs) {
    pairs.append(nb::make_tuple(std::string(name(kind)), with_surrogates(text)));
  }
  return pairs;
}

void parse_unlocked(const std::function<void()>& work) {
  const nb::gil_scoped_release release;
  with_deep_stack(work);
}

nb::object statement_strings(const nb::bytes& source) {
  const std::string_view text(source.c_str(), source.size());
  strings::Result result;
  parse_unlocked([&] { result = strings::of_statement(text); });
  if (result.status == Status::kError) {
    PyErr_SetString(PyExc_SyntaxError, result.error.c_str());
    throw nb::python_error();
  }
  return as_python(result);
}

nb::list line_strings(const nb::bytes& file, const std::vector<std::int64_t>& numbers) {
  const std::string_view bytes(file.c_str(), file.size());
  std::vector<strings::Result> results;
  parse_unlocked([&] {
    strings::Lines lines(bytes);
    for (const std::int64_t number : numbers) results.push_back(lines.at(number));
  });
  nb::list list;
  for (const strings::Result& result : results) list.append(as_python(result));
  return list;
}

}  // namespace

void bind_strings(nb::module_& module) {
  module.def("statement_strings", statement_strings);
  module.def("line_strings", line_strings);
}

}  // namespace branchseed::python
