#include "solver/known_cases.h"

#include <algorithm>
#include <array>
#include <utility>

#include "solver/tuning.h"

namespace branchseed::solver {

void KnownCases::note(const Case& test, const Run& run, std::size_t size, bool is_dynamic) {
  using Type = evaluator::Event::Type;
  // A loop repeats its events, and the first of each is the most certain.
  std::array<const evaluator::Event*, 64> recent{};
  for (const evaluator::Event& event : run.trace.events) {
    if (event.type == Type::kChoice || event.type == Type::kFault || event.guessed) continue;
    const evaluator::Event*& last =
        recent[(2 * (event.place.site + event.place.scope->index) + event.outcome) % recent.size()];
    if (last != nullptr && last->place.scope == event.place.scope &&
        last->place.site == event.place.site && last->certain >= event.certain) {
      continue;
    }
    last = &event;
    const std::size_t weight = size + (event.certain ? 0 : kUncertain) +
                               (run.ending == Run::Ending::kReturned ? 0 : kRaising);
    // Entering a function is kept under the site that no branch has.
    const ir::NodeId site = event.type == Type::kEnter ? kFar : event.place.site;
    const auto [entry, is_new] = known_.try_emplace({event.place.scope, site, event.outcome});
    Known& known = entry->second;
    if (!is_new && known.weight <= weight) continue;
    known = {{event.place.source, event.place.scope, site}, event.outcome, weight,
             is_new ? known_.size() : known.order,          test,          is_dynamic};
  }
}

std::size_t KnownCases::wasted_at(std::size_t edge) const {
  const auto found = wasted_.find(edge);
  return found != wasted_.end() ? found->second : 0;
}

void KnownCases::waste(std::size_t edge, std::size_t steps) {
  wasted_[edge] = std::max(wasted_[edge], steps);
}

std::size_t KnownCases::doubts_at(std::size_t edge) const {
  const auto found = doubts_.find(edge);
  return found != doubts_.end() ? found->second : 0;
}

void KnownCases::review(std::uint64_t version) {
  if (std::exchange(version_, version) == version) return;
  wasted_.clear();
  doubts_.clear();
}

std::vector<Beginning> KnownCases::nearest(const GoalDistances& distances,
                                           std::size_t count) const {
  std::vector<std::tuple<std::uint32_t, std::size_t, const Known*>> ranked;
  for (const ir::Scope* scope : distances.scopes()) {
    for (auto entry = known_.lower_bound({scope, 0, false});
         entry != known_.end() && std::get<0>(entry->first) == scope; ++entry) {
      const Known& known = entry->second;
      const std::uint32_t distance = known.place.site == kFar
                                         ? distances.on_entry(*scope)
                                         : distances.after(known.place, known.outcome);
      if (distance != kFar) ranked.emplace_back(distance, known.order, &known);
    }
  }
  std::ranges::sort(ranked);
  std::vector<Beginning> found;
  for (std::size_t i = 0; i < std::min(count, ranked.size()); ++i) {
    const Known& known = *std::get<2>(ranked[i]);
    found.push_back({known.test, "earlier search", 0, known.is_dynamic});
  }
  return found;
}

}  // namespace branchseed::solver
