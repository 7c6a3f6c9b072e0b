#include "features/contexts/plan.h"

#include "engine/analysis.h"

namespace branchseed {

RecordingPlan plan_recording(Engine& engine, const std::string& path, const secrets::Names& names,
                             const Store& store) {
  RecordingPlan plan;
  engine.read(Engine::Look::kNever, [&](Analysis& analysis) {
    const std::string file = analysis.tree().member(path).value_or(path);
    plan.file = file_keys(analysis, file);
    plan.secrets = secrets::survey(analysis, file, names, secrets::Moment::kRecording, store);
    for (const BranchSummary& branch : analysis.entry(file).summary.branches) {
      if (branch.choice.pool == pools::Pool::kDynamic) plan.dynamic.push_back(branch.id);
    }
  });
  return plan;
}

}  // namespace branchseed
