// How results cross into Python: each as a tuple of its fields.
#pragma once

#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "engine/engine.h"
#include "python/native/bindings.h"

namespace branchseed::python {

inline nb::tuple fields(const Goal& goal) {
  const BranchInfo& b = goal.branch;
  return nb::make_tuple(b.id, goal.outcome, b.file, b.function, b.line, b.column);
}

inline nb::tuple fields(const Seed& s) {
  const nb::dict inputs;
  for (const auto& [name, value] : s.inputs) inputs[nb::cast(name)] = value;
  nb::list surroundings;
  for (const Surrounding& one : s.surroundings) {
    const nb::object type = nb::module_::import_("branchseed.results").attr("Surrounding");
    surroundings.append(type(one.kind, one.name, one.value));
  }
  return nb::make_tuple(s.value, s.kind, inputs, s.call, s.imports, s.setup, s.origin, s.checked,
                        s.score, s.why, surroundings, s.steps, s.ending);
}

// A Python string's own text, where a lone surrogate is three bytes.
inline nb::object with_surrogates(const std::string& text) {
  nb::object decoded = nb::steal(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "surrogatepass"));
  if (!decoded.is_valid()) throw nb::python_error();
  return decoded;
}

// Lets other Python threads run meanwhile.
template <class Work>
auto unlocked(Work work) {
  const nb::gil_scoped_release release;
  return work();
}

}  // namespace branchseed::python
