#include "solver/beginnings.h"

#include <algorithm>

#include "pools/outside.h"
#include "solver/entries.h"
#include "solver/outside_inputs.h"
#include "solver/reenactment.h"
#include "solver/tuning.h"

namespace branchseed::solver {

Entry entry_of(const Target& target) {
  return target.entry.scope != nullptr ? target.entry : Entry{target.file, &target.scope()};
}

void add_recorded(const pools::DynamicPools& recorded, const GoalDistances& distances,
                  std::vector<Beginning>& beginnings) {
  const Target& target = distances.target();
  const cfg::ModuleGraphs& graphs = target.file->graphs;
  const ir::Scope& scope = target.scope();
  std::vector<std::pair<std::uint32_t, const pools::Observation*>> ranked;
  for (const cfg::BranchIndex index : graphs.graph(scope).branches()) {
    const evaluator::Place place{&target.file->source, &scope, graphs.branches[index].site};
    for (const pools::Observation& seen : recorded.of(graphs.branches[index].id)) {
      const std::uint32_t taken = distances.after(place, seen.outcome);
      const std::uint32_t nearest = std::min(taken, distances.after(place, !seen.outcome));
      if (nearest != kFar) ranked.emplace_back(2 * nearest + (taken == nearest ? 0 : 1), &seen);
    }
  }
  std::ranges::stable_sort(ranked, {}, &decltype(ranked)::value_type::first);
  ranked.resize(std::min(ranked.size(), kRecordedBeginnings));
  const Case base = beginnings.front().test;
  for (const auto& entry : ranked) {
    if (std::optional<Case> test = with_arguments(base, *entry.second)) {
      beginnings.push_back({std::move(*test), "recorded call", kRecordedCost, true});
    }
  }
}

std::vector<Beginning> reenacted(InputFactory& factory, const pools::DynamicPools& recorded,
                                 const GoalDistances& distances, const Case& plain) {
  const Target& target = distances.target();
  const cfg::ModuleGraphs& graphs = target.file->graphs;
  const ir::Scope& scope = target.scope();
  std::vector<std::pair<std::uint32_t, const pools::Call*>> ranked;
  for (const cfg::BranchIndex index : graphs.graph(scope).branches()) {
    const evaluator::Place place{&target.file->source, &scope, graphs.branches[index].site};
    const auto nearest = std::min(distances.after(place, true), distances.after(place, false));
    for (const pools::Call& call : recorded.calls(graphs.branches[index].id)) {
      if (call.function == scope.qualified || call.function == scope.name) {
        ranked.emplace_back(nearest, &call);
      }
    }
  }
  std::ranges::stable_sort(ranked, {}, &decltype(ranked)::value_type::first);
  ranked.resize(std::min(ranked.size(), kReenactedBeginnings));
  std::vector<Beginning> all;
  for (const auto& [nearness, call] : ranked) {
    if (std::optional<Case> test = reenact(factory, scope, plain, *call)) {
      all.push_back({std::move(*test), "recorded call", kRecordedCost, true});
    }
  }
  return all;
}

std::map<std::string, Value> settings_on_the_way(evaluator::Program& program,
                                                 const GoalDistances& distances) {
  std::map<std::string, Value> settings;
  const Target& target = distances.target();
  for (const auto& [file, scope] : {Entry{target.file, &target.scope()}, entry_of(target)}) {
    const cfg::Graph& graph = file->graphs.graph(*scope);
    for (const cfg::BranchIndex index : graph.branches()) {
      const cfg::Branch& branch = file->graphs.branches[index];
      const evaluator::Place place{&file->source, scope, branch.site};
      if (std::min(distances.after(place, true), distances.after(place, false)) == kFar) continue;
      for (auto& [name, value] : pools::outside_of(program, file->source, graph, branch).settings) {
        settings.try_emplace(setting_key(name), std::move(value));
      }
    }
  }
  return settings;
}

}  // namespace branchseed::solver
