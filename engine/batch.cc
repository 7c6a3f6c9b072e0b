#include "engine/batch.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "engine/entry_lookup.h"
#include "engine/secrets/notice.h"

namespace branchseed {
namespace {

// The branch that the name means, or one near it. Only a job, which parses the file, can tell.
IndexedGoal locate(Analysis& analysis, const SeedRequest& request) {
  const TargetName name = parse_target(request.target);
  const Index::Entry& entry = analysis.entry(analysis.file_named(name));
  const std::vector<BranchSummary>& branches = entry.summary.branches;
  if (branches.empty()) analysis.aim(request.target);  // It throws, and says why.
  const auto found = std::ranges::find_if(branches, [&](const BranchSummary& branch) {
    return name.id.empty() ? branch.end.line >= name.line : branch.id == name.id;
  });
  const auto at = found != branches.end() ? found - branches.begin() : 0;
  return {&entry, static_cast<cfg::BranchIndex>(at), request.outcome};
}

}  // namespace

SeedReply serve(const Aim& aim, const pools::DynamicPools& recorded, const SeedRequest& request) {
  Target goal = aim.towards(request.outcome);
  goal.entry = find_entry(request.entry, aim);
  SeedReply reply = aim.workspace->seeder.serve(goal, request.query);
  secrets::mention_withheld(aim.target, recorded, reply);
  return reply;
}

Batch::Batch(Analysis& analysis, std::span<const SeedRequest> requests)
    : requests_(requests),
      tree_(analysis.tree().source()),
      contents_(analysis.contents_),
      recorded_(analysis.recorded()) {
  std::vector<IndexedGoal> goals;
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    try {
      goals.push_back(locate(analysis, requests[i]));
      positions.push_back(i);
    } catch (const UsageError&) {
      refused_.emplace(i, std::current_exception());
    }
  }
  jobs_ = split_into_jobs(tree_, goals);
  for (Job& job : jobs_) {
    for (std::size_t& goal : job.goals) goal = positions[goal];
    if (analysis.workspaces_.contains(job.path) && !tried_.contains(job.path)) {
      tried_.emplace(job.path, analysis.workspace_for(job.file).seeder.tried());
    }
  }
}

void Batch::run(const SeedSink& sink) {
  for (const auto& [at, failure] : refused_) sink(at, {.failure = failure});
  std::mutex delivering;
  bool is_wanted = true;
  in_parallel(jobs_.size(), [&](std::size_t number) {
    const Job& job = jobs_[number];
    Workspace workspace(tree_, contents_, job.path, recorded_);
    if (const auto tried = tried_.find(job.path); tried != tried_.end()) {
      workspace.seeder.take_over(tried->second);
    }
    for (const std::size_t at : job.goals) {
      const SeedRequest& request = requests_[at];
      SeedResult result = result_of([&] {
        const Target target =
            find_target(workspace.project.open(job.file), parse_target(request.target));
        return serve({job.file, &workspace, target}, recorded_, request);
      });
      const std::lock_guard lock(delivering);
      // It stays false if the sink throws, which ends the other jobs too.
      if (!std::exchange(is_wanted, false)) return;
      sink(at, std::move(result));
      is_wanted = true;
    }
  });
}

}  // namespace branchseed
