#include "solver/witnesses.h"

#include <algorithm>

namespace branchseed::solver {

void Witnesses::note(const Case& test, const Run& run, std::size_t size) {
  using Type = evaluator::Event::Type;
  constexpr std::size_t kUncertain = 10'000;
  constexpr std::size_t kRaising = 1'000;
  for (const evaluator::Event& event : run.trace.events) {
    if (event.type == Type::kChoice || event.type == Type::kFault || event.guessed) continue;
    const std::size_t weight = size + (event.certain ? 0 : kUncertain) +
                               (run.ending == Run::Ending::kReturned ? 0 : kRaising);
    // Entering a function is kept under the site that no branch has.
    const ir::NodeId site = event.type == Type::kEnter ? kFar : event.place.site;
    const auto [entry, is_new] = known_.try_emplace({event.place.scope, site, event.outcome});
    Witness& witness = entry->second;
    if (!is_new && witness.weight <= weight) continue;
    witness = {{event.place.source, event.place.scope, site},
               event.outcome,
               weight,
               is_new ? known_.size() : witness.order,
               test};
  }
}

std::vector<Case> Witnesses::nearest(const Compass& compass, std::size_t count) const {
  std::vector<std::tuple<std::uint32_t, std::size_t, const Witness*>> ranked;
  for (const ir::Scope* scope : compass.scopes()) {
    for (auto entry = known_.lower_bound({scope, 0, false});
         entry != known_.end() && std::get<0>(entry->first) == scope; ++entry) {
      const Witness& witness = entry->second;
      const std::uint32_t distance = witness.place.site == kFar
                                         ? compass.on_entry(*scope)
                                         : compass.after(witness.place, witness.outcome);
      if (distance != kFar) ranked.emplace_back(distance, witness.order, &witness);
    }
  }
  std::ranges::sort(ranked);
  std::vector<Case> found;
  for (std::size_t i = 0; i < std::min(count, ranked.size()); ++i) {
    found.push_back(std::get<2>(ranked[i])->test);
  }
  return found;
}

}  // namespace branchseed::solver
