#include "features/inspection/diagnosis.h"

#include <algorithm>
#include <set>

namespace branchseed::inspection {
namespace {

constexpr std::size_t kCallWays = 16;

bool is_reached(const BranchView& branch) {
  return branch.outcomes[true].taken || branch.outcomes[false].taken;
}

// An unreached branch, and the outcome before it on the shortest way from where runs have been.
struct Link {
  cfg::BranchIndex branch;
  std::optional<cfg::Outcome> via;
};

// Nothing if all the ways to the branch lead through other unreached ones.
std::optional<Approach> frontier(std::span<const BranchView> branches, const BranchView& branch,
                                 bool has_run) {
  const auto is_taken = [&](cfg::Outcome way) {
    return branches[way.branch].outcomes[way.value].taken;
  };
  const std::vector<cfg::Outcome>& ways = branch.gate.any_of;
  for (const cfg::Outcome way : branch.call_gate) {
    if (!has_run && is_reached(branches[way.branch]) && !is_taken(way)) {
      return Approach{Status::kBlocked, way, false};
    }
  }
  if (branch.gate.open || ways.empty() || std::ranges::any_of(ways, is_taken)) {
    return Approach{has_run ? Status::kInterrupted : Status::kUnreached};
  }
  for (const cfg::Outcome way : ways) {
    if (is_reached(branches[way.branch])) return Approach{Status::kBlocked, way, false};
  }
  return std::nullopt;
}

// The outcomes that lead to the scope's calls in its file.
std::vector<cfg::Outcome> call_gate(const SourceFile& file, const ir::Scope& scope) {
  std::vector<cfg::Outcome> ways;
  for (const cfg::Reference* call : file.calls().calls_of(scope)) {
    const cfg::Gate gate = cfg::gate_of(file.graphs.graph(*call->scope), *call->vertex);
    if (!gate.open) std::ranges::copy(gate.any_of, std::back_inserter(ways));
  }
  ways.resize(std::min(ways.size(), kCallWays));
  return ways;
}

}  // namespace

void diagnose(const SourceFile& file, std::span<BranchView> branches) {
  std::vector<std::vector<cfg::Outcome>> gates;
  gates.reserve(file.graphs.graphs.size());
  for (const cfg::Graph& graph : file.graphs.graphs)
    gates.push_back(call_gate(file, graph.scope()));
  std::set<std::uint32_t> running;
  std::vector<std::vector<Link>> followers(branches.size());
  for (cfg::BranchIndex index = 0; index < branches.size(); ++index) {
    BranchView& branch = branches[index];
    branch.scope = file.graphs.branches[index].scope->index;
    if (branch.gate.open) branch.call_gate = gates[branch.scope];
    if (is_reached(branch)) running.insert(branch.scope);
    for (const cfg::Outcome way : branch.gate.any_of) followers[way.branch].push_back({index, way});
  }

  std::vector<Link> queue;
  std::vector<bool> settled(branches.size());
  for (cfg::BranchIndex index = 0; index < branches.size(); ++index) {
    BranchView& branch = branches[index];
    const std::optional<Approach> approach =
        is_reached(branch) ? Approach{Status::kMissed}
                           : frontier(branches, branch, running.contains(branch.scope));
    if (!approach) continue;
    settled[index] = true;
    branch.approach = *approach;
    if (!is_reached(branch)) queue.push_back({index, approach->blocker});
  }
  for (std::size_t at = 0; at < queue.size(); ++at) {
    const cfg::BranchIndex from = queue[at].branch;
    for (const Link& link : followers[from]) {
      if (settled[link.branch]) continue;
      settled[link.branch] = true;
      branches[link.branch].approach = branches[from].approach;
      branches[link.branch].approach.is_next = false;
      queue.push_back(link);
    }
  }

  std::ranges::reverse(queue);
  for (const Link& link : queue) {
    if (!link.via) continue;
    for (const OutcomeView& outcome : branches[link.branch].outcomes) {
      branches[link.via->branch].outcomes[link.via->value].behind +=
          outcome.behind + (outcome.possible ? 1 : 0);
    }
  }
}

int prospect(const OutcomeView& outcome) {
  if (outcome.suggestions.empty()) return outcome.searched ? 3 : 2;
  return outcome.suggestions.front().seed.checked ? 0 : 1;
}

std::vector<GoalRef> open_goals(const Inspection& inspection) {
  std::vector<GoalRef> goals;
  for (std::size_t file = 0; file < inspection.files.size(); ++file) {
    const FileView& view = inspection.files[file];
    for (const cfg::BranchIndex branch : view.focus.branches) {
      for (const bool value : {true, false}) {
        if (view.branches[branch].outcomes[value].is_open()) goals.push_back({file, branch, value});
      }
    }
  }
  std::ranges::stable_sort(goals, {}, [&](const GoalRef& goal) {
    const BranchView& branch = inspection.files[goal.file].branches[goal.branch];
    const OutcomeView& outcome = branch.outcomes[goal.outcome];
    return std::tuple(prospect(outcome), !branch.approach.is_next, SIZE_MAX - outcome.behind,
                      branch.approach.status != Status::kMissed);
  });
  return goals;
}

}  // namespace branchseed::inspection
