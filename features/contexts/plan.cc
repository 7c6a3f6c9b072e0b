#include "features/contexts/plan.h"

#include "engine/analysis.h"

namespace branchseed {

RecordingPlan plan_recording(Engine& engine, const std::string& path, const secrets::Names& names) {
  Engine::State& state = engine.state();
  const std::lock_guard lock(state.mutex);
  const std::string file = state.tree.member(path).value_or(path);
  RecordingPlan plan{.file = file_keys(state, file),
                     .secrets = secrets::survey(state, file, names, secrets::Moment::kRecording)};
  for (const BranchSummary& branch : state.index.of(file).summary.branches) {
    if (branch.choice.pool == pools::Pool::kDynamic) plan.dynamic.push_back(branch.id);
  }
  return plan;
}

}  // namespace branchseed
