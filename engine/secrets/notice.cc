#include "engine/secrets/notice.h"

#include <algorithm>

#include "value/printable.h"

namespace branchseed::secrets {
namespace {

// Of the goal's own branches, else of an earlier one in its function, which may stand in the way.
std::string withheld_name(const Target& target, const pools::DynamicPools& recorded) {
  const cfg::ModuleGraphs& graphs = target.file->graphs;
  std::vector<cfg::BranchIndex> near = graphs.decisions[target.decision].branches;
  const cfg::BranchIndex first = near.front();
  if (target.branch) near.insert(near.begin(), *target.branch);
  for (const cfg::BranchIndex index : graphs.graph(*graphs.branches[first].scope).branches()) {
    if (index < first) near.push_back(index);
  }
  for (const cfg::BranchIndex index : near) {
    const std::vector<std::string> names = recorded.withheld(graphs.branches[index].id);
    if (!names.empty()) return names.front();
  }
  return {};
}

}  // namespace

void mention_withheld(const Target& target, const pools::DynamicPools& recorded, SeedReply& reply) {
  const auto needs_nothing = [](const Seed& seed) {
    return seed.checked && seed.surroundings.empty();
  };
  if (!reply.seeds.empty() && std::ranges::all_of(reply.seeds, needs_nothing)) return;
  const std::string name = withheld_name(target, recorded);
  if (name.empty()) return;
  const std::string notice = "; a value was not recorded because " + printable(name) +
                             " looks like a secret (see `trace --secrets`)";
  if (reply.seeds.empty()) reply.reason += notice;
  for (Seed& seed : reply.seeds) {
    if (!needs_nothing(seed)) seed.why += notice;
  }
}

}  // namespace branchseed::secrets
