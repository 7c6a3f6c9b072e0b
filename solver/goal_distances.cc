#include "solver/goal_distances.h"

#include <algorithm>

#include "solver/tuning.h"

namespace branchseed::solver {
namespace {

bool runs_at_import(const ir::Scope& scope) {
  return scope.type == ir::Scope::Type::kModule || scope.type == ir::Scope::Type::kClass;
}

}  // namespace

GoalDistances::GoalDistances(const Target& target, const std::vector<const SourceFile*>& callers)
    : target_(target) {
  const cfg::ModuleGraphs& graphs = target.file->graphs;
  const std::vector<cfg::BranchIndex>& members = graphs.decisions[target.decision].branches;
  const ir::Scope& own = *graphs.branches[members.front()].scope;
  std::vector<cfg::Vertex> vertices;
  for (const cfg::BranchIndex index : members) {
    const cfg::Branch& branch = graphs.branches[index];
    for (const bool value : {true, false}) {
      if (target.branch ? index != *target.branch || value != target.outcome
                        : branch.concludes[value] != target.outcome) {
        continue;
      }
      goals_.push_back({index, value});
      const auto body = branch.handler != nullptr && !value
                            ? graphs.graph(own).vertex_of(branch.statement->id)
                            : std::nullopt;
      vertices.push_back(body.value_or(branch.vertex));
    }
  }
  maps_.emplace(&own, Map{target.file, 1, graphs.graph(own).distances_to(vertices)});
  order_ = {&own};
  std::size_t done = 0;
  for (int level = 0; level < kCallerLevels; ++level) {
    struct Calls {
      const SourceFile* file = nullptr;
      std::uint32_t offset = kFar;
      std::vector<cfg::Vertex> vertices;
    };
    std::map<const ir::Scope*, Calls> found;
    for (const std::size_t end = order_.size(); done < end; ++done) {
      const std::uint32_t offset = on_entry(*order_[done]);
      if (offset == kFar) continue;
      for (const SourceFile* file : callers) {
        for (const cfg::Reference* reference : file->calls().to(*order_[done])) {
          const cfg::Reference& site = *reference;
          if (runs_at_import(*site.scope) || maps_.contains(site.scope) ||
              (!found.contains(site.scope) && order_.size() >= kCallers)) {
            continue;
          }
          if (!found.contains(site.scope)) order_.push_back(site.scope);
          Calls& calls = found[site.scope];
          calls.file = file;
          calls.offset = std::min(calls.offset, offset + 1);
          calls.vertices.push_back(*site.vertex);
        }
      }
    }
    for (const auto& [scope, calls] : found) {
      maps_.emplace(scope, Map{calls.file, calls.offset,
                               calls.file->graphs.graph(*scope).distances_to(calls.vertices)});
    }
  }
}

std::uint32_t GoalDistances::at(const Map& map, cfg::Vertex vertex) {
  return map.distances[vertex] == kFar ? kFar : map.offset + map.distances[vertex];
}

bool GoalDistances::is_goal(const evaluator::Place& place, bool outcome) const {
  return place.source == &target_.file->source &&
         std::ranges::any_of(goals_, [&](const cfg::Outcome& goal) {
           return goal.value == outcome &&
                  target_.file->graphs.branches[goal.branch].site == place.site;
         });
}

std::uint32_t GoalDistances::after(const evaluator::Place& place, bool outcome) const {
  const auto found = maps_.find(place.scope);
  if (found == maps_.end()) return kFar;
  if (is_goal(place, outcome)) return 0;
  const cfg::ModuleGraphs& graphs = found->second.file->graphs;
  const std::optional<cfg::BranchIndex> index = graphs.branch_at(place.site);
  if (!index) return kFar;
  const cfg::Branch& branch = graphs.branches[*index];
  const cfg::Graph& graph = graphs.graph(*place.scope);
  if (branch.handler == nullptr || outcome) {
    return at(found->second, graph.successor({*index, outcome}));
  }
  // The graph has no one edge for a body that raised nothing. Its start is near enough.
  const std::optional<cfg::Vertex> body = graph.vertex_of(branch.statement->id);
  return body ? at(found->second, *body) : kFar;
}

std::uint32_t GoalDistances::on_entry(const ir::Scope& scope) const {
  const auto found = maps_.find(&scope);
  return found == maps_.end() ? kFar
                              : at(found->second, found->second.file->graphs.graph(scope).entry());
}

}  // namespace branchseed::solver
