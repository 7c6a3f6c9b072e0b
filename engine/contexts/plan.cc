#include "engine/contexts/plan.h"

#include "cfg/identity.h"
#include "engine/project/settings.h"
#include "engine/state.h"

namespace branchseed {
namespace {

Probe read_at(const ir::Module& module, ir::Span span) {
  const std::uint32_t first = module.position(span.begin).line;
  const std::uint32_t last = module.position(span.end).line;
  return {.id = cfg::one_line(module.source(span)),
          .site = "secret",
          .line = first,
          .column = span.begin - module.line_starts[first - 1],
          .end_line = last,
          .end_column = span.end - module.line_starts[last - 1]};
}

}  // namespace

RecordingPlan plan_recording(Engine& engine, const std::string& path, const secrets::Names& names) {
  Engine::State& state = engine.state();
  const std::lock_guard lock(state.mutex);
  const std::string file = state.tree.member(path).value_or(path);
  RecordingPlan plan{.file = file_keys(state, file)};
  secrets::Exposures found;
  if (secrets::mentions_secret(disk::read(file).bytes, names)) {
    with_deep_stack([&] {
      const Parsed parsed = state.contents.parsed(file);
      const ir::Module& module = *parsed.module;
      found = secrets::find_exposures(module, cfg::build(module, plan.file.id_path), names);
      for (const ir::Span span : found.reads) plan.secret_reads.push_back(read_at(module, span));
    });
  }
  const FileSummary& summary = state.index.of(file).summary;
  for (const BranchSummary& branch : summary.branches) {
    if (branch.choice.pool == pools::Pool::kDynamic) plan.dynamic.push_back(branch.id);
    if (records_operands(branch.choice.pool)) plan.exposures[branch.id] = found.branches[branch.id];
  }
  for (const GlobalSummary& global : summary.globals) {
    const std::string dotted = global.id.substr(global.id.find(':') + 1);
    plan.exposures[global.id].operands = secrets::global_reason(dotted, found, names);
  }
  return plan;
}

secrets::Names configured_secrets(const Engine& engine) {
  for (const std::string& folder : {engine.source_folder(), disk::absolute(".")}) {
    const Settings settings = settings_for(folder);
    if (settings.secrets) return secrets::Names(*settings.secrets);
  }
  return {};
}

}  // namespace branchseed
