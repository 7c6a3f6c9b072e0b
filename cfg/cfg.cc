// Builds every scope of a module, then puts the branches and decisions in source order.
#include "cfg/cfg.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "cfg/builder.h"
#include "cfg/identity.h"

namespace branchseed::cfg {
namespace {

using Ranks = std::vector<std::uint32_t>;

// The place of each span when they are sorted by start, the enclosing one first.
Ranks rank(const std::vector<ir::Span>& spans) {
  Ranks order(spans.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
    return comes_before(spans[a], spans[b]);
  });
  Ranks ranks(spans.size());
  for (std::uint32_t i = 0; i < order.size(); ++i) ranks[order[i]] = i;
  return ranks;
}

template <class T>
std::vector<T> arrange(std::vector<T> items, const Ranks& ranks) {
  std::vector<T> arranged(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) arranged[ranks[i]] = std::move(items[i]);
  return arranged;
}

}  // namespace

std::string_view name(DecisionKind kind) {
  constexpr std::array<std::string_view, 10> kNames{
      "if", "elif", "while", "for", "conditional", "assert", "filter", "case", "except", "boolop"};
  return kNames[static_cast<std::size_t>(kind)];
}

std::optional<BranchIndex> ModuleGraphs::branch_at(ir::NodeId site) const {
  if (site >= by_site.size() || by_site[site] == kUnreachable) return std::nullopt;
  return by_site[site];
}

ModuleGraphs build(const ir::Module& module, std::string_view file) {
  Findings findings;
  findings.places.resize(module.node_count);
  std::vector<Layout> layouts;
  layouts.reserve(module.scopes.size());
  for (const ir::Scope& scope : module.scopes) {
    layouts.push_back(Builder::lay_out(module, scope, findings));
  }

  std::vector<ir::Span> spans;
  spans.reserve(findings.branches.size());
  for (const Branch& branch : findings.branches) spans.push_back(branch.span);
  const Ranks branch_ranks = rank(spans);
  const Ranks decision_ranks = rank(findings.extents);

  ModuleGraphs result;
  result.branches = arrange(std::move(findings.branches), branch_ranks);
  result.decisions = arrange(std::move(findings.decisions), decision_ranks);
  for (Decision& decision : result.decisions) {
    for (BranchIndex& index : decision.branches) index = branch_ranks[index];
  }
  result.by_site.assign(module.node_count, kUnreachable);
  for (BranchIndex index = 0; index < result.branches.size(); ++index) {
    Branch& branch = result.branches[index];
    branch.decision = decision_ranks[branch.decision];
    branch.text = one_line(module.source(branch.span));
    result.by_site[branch.site] = index;
    Layout& layout = layouts[branch.scope->index];
    layout.steps[branch.vertex].branch = index;
    layout.branches.push_back(index);
    layout.branch_vertices.push_back(branch.vertex);
  }
  assign_ids(module, file, result.branches);

  const auto places = std::make_shared<const std::vector<Place>>(std::move(findings.places));
  result.graphs.reserve(layouts.size());
  for (Layout& layout : layouts) {
    layout.places = places;
    result.graphs.push_back(make_graph(std::move(layout)));
  }
  return result;
}

}  // namespace branchseed::cfg
