#include "solver/goal_distances.h"

#include <algorithm>

namespace branchseed::solver {
namespace {

constexpr int kCallerLevels = 5;
constexpr std::size_t kCallers = 60;

std::string_view called_as(const ir::Scope& scope) {
  const bool constructs =
      scope.name == "__init__" || scope.name == "__new__" || scope.name == "__post_init__";
  return constructs && scope.parent->type == ir::Scope::Type::kClass ? scope.parent->name
                                                                     : scope.name;
}

}  // namespace

Mentions::Mentions(const SourceFile& file) : file_(file) {
  for (const cfg::Graph& graph : file.graphs.graphs) {
    const ir::Scope& scope = graph.scope();
    if (scope.type == ir::Scope::Type::kModule || scope.type == ir::Scope::Type::kClass) continue;
    for (const ir::Expr* expr : graph.expressions()) {
      const auto* name = expr->as<ir::Name>();
      const auto* attribute = expr->as<ir::Attribute>();
      const auto* lambda = expr->as<ir::Lambda>();
      const auto vertex = name || attribute || lambda ? graph.vertex_of(expr->id) : std::nullopt;
      if (!vertex) continue;
      if (lambda != nullptr) {
        lambdas_.emplace(lambda->scope, Site{&scope, *vertex});
      } else {
        by_name_[name != nullptr ? name->id : attribute->name].push_back({&scope, *vertex});
      }
    }
  }
}

std::vector<Mentions::Site> Mentions::of(const ir::Scope& scope) const {
  if (const auto lambda = lambdas_.find(&scope); lambda != lambdas_.end()) return {lambda->second};
  if (scope.parent == nullptr) return {};
  std::vector<Site> sites;
  const auto add = [&](std::string_view name) {
    const auto found = by_name_.find(name);
    if (found != by_name_.end()) {
      sites.insert(sites.end(), found->second.begin(), found->second.end());
    }
  };
  add(called_as(scope));
  if (scope.name.starts_with("__")) {
    add(called_as(scope) == scope.name ? "_" + scope.parent->name + scope.name : scope.name);
  }
  return sites;
}

GoalDistances::GoalDistances(const Target& target, const std::vector<const Mentions*>& callers)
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
      for (const Mentions* mentions : callers) {
        for (const Mentions::Site& site : mentions->of(*order_[done])) {
          if (maps_.contains(site.scope) ||
              (!found.contains(site.scope) && order_.size() >= kCallers)) {
            continue;
          }
          if (!found.contains(site.scope)) order_.push_back(site.scope);
          Calls& calls = found[site.scope];
          calls.file = &mentions->file();
          calls.offset = std::min(calls.offset, offset + 1);
          calls.vertices.push_back(site.vertex);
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
