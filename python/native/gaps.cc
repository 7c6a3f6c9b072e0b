// What branchseed/extend/ needs of the engine. A result crosses as a tuple of its fields.
#include "features/gaps/gaps.h"

#include <nanobind/stl/pair.h>

#include "engine/project/tests.h"
#include "python/native/fields.h"

namespace branchseed::python {
namespace {

nb::list modules(Engine& engine) {
  nb::list all;
  for (const gaps::Module& each : unlocked([&] { return gaps::modules(engine); })) {
    all.append(nb::make_tuple(each.file, each.name, each.root, each.is_test));
  }
  return all;
}

nb::list jumps(Engine& engine, const std::string& file) {
  const auto lines = [](gaps::Lines span) { return nb::make_tuple(span.first, span.last); };
  nb::list all;
  for (const gaps::Jump& j : unlocked([&] { return gaps::jumps(engine, file); })) {
    all.append(nb::make_tuple(j.function, j.kind, j.text, j.outcome, lines(j.header),
                              lines(j.guarded), nb::tuple(nb::cast(j.goals)), j.is_branch, j.taken,
                              j.stale));
  }
  return all;
}

}  // namespace

void bind_gaps(nb::module_& module) {
  module.def("modules", modules);
  module.def("jumps", jumps);
  module.def("is_test_path", [](const std::string& path) { return is_test_path(path); });
}

}  // namespace branchseed::python
