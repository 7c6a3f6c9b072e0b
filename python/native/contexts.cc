// What the store knows of contexts, for branchseed/engine.py.
#include "features/contexts/contexts.h"

#include "engine/system/disk.h"
#include "python/native/fields.h"

namespace branchseed::python {
namespace {

nb::list contexts(Engine& engine) {
  nb::list list;
  for (const ContextInfo& each : unlocked([&] { return list_contexts(engine); })) {
    list.append(nb::make_tuple(each.name, each.lines, each.branches, each.observations));
  }
  return list;
}

nb::list executed_lines(Engine& engine, const std::string& context) {
  nb::list list;
  for (const ExecutedFile& each : unlocked([&] { return context_lines(engine, context); })) {
    const nb::object path = nb::cast(disk::join(engine.source_folder(), each.file));
    for (const std::uint32_t line : each.lines) list.append(nb::make_tuple(path, line));
  }
  return list;
}

nb::list strings(Engine& engine, const std::string& context) {
  nb::list list;
  for (const ContextString& each : unlocked([&] { return context_strings(engine, context); })) {
    list.append(nb::make_tuple(each.kind, with_surrogates(each.text)));
  }
  return list;
}

nb::list seeds(Engine& engine, const std::string& context, std::size_t k, std::size_t most_goals) {
  const ContextQuery query{k, most_goals};
  nb::list list;
  for (const ContextGoal& each : unlocked([&] { return context_seeds(engine, context, query); })) {
    nb::list seeds;
    for (const Seed& seed : each.reply.seeds) seeds.append(fields(seed));
    list.append(nb::make_tuple(fields(each.goal), seeds, each.reply.reason));
  }
  return list;
}

}  // namespace

void bind_contexts(nb::module_& module) {
  module.def("contexts", contexts);
  module.def("executed_lines", executed_lines);
  module.def("context_strings", strings);
  module.def("context_seeds", seeds);
}

}  // namespace branchseed::python
