#include "solver/novelty.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace branchseed::solver {
namespace {

using evaluator::Event;

std::size_t mixed(std::size_t code, std::size_t more) {
  return (code ^ more) * 0x9E3779B97F4A7C15 + (code >> 29);
}

}  // namespace

std::size_t edge_of(const Event& event, bool outcome) {
  std::size_t code = mixed(
      mixed(mixed(0, std::hash<const void*>{}(event.place.scope)), event.place.site), event.detail);
  if (event.type == Event::Type::kFault) {
    code = mixed(code,
                 std::hash<std::string>{}(event.error.type == "AttributeError" ? event.error.message
                                                                               : event.error.type));
    if (event.condition.origin != nullptr) {
      code = mixed(code, std::hash<std::string_view>{}(event.condition.origin->primitive));
    }
  }
  return mixed(mixed(code, event.guessed ? 1 : 0),
               2 * static_cast<std::size_t>(event.type) + (outcome ? 1 : 0));
}

bool Novelty::is_novel(const Run& run) {
  bool novel = false;
  std::vector<std::size_t> edges;
  edges.reserve(run.trace.events.size());
  for (const Event& event : run.trace.events) edges.push_back(edge_of(event, event.outcome));
  std::ranges::sort(edges);
  for (auto first = edges.begin(); first != edges.end();) {
    const std::size_t edge = *first;
    const auto last = std::upper_bound(first, edges.end(), edge);
    const auto count = static_cast<std::size_t>(last - std::exchange(first, last));
    novel |= edges_.insert(edge).second;
    // A loop that goes round once more is news only for the first few rounds.
    novel |= count > 1 && count <= 4 && edges_.insert(mixed(edge, count)).second;
  }
  return novel;
}

bool Novelty::comes_nearer(const GoalDistances& distances, const Run& run,
                           const Assessment& assessment) {
  bool nearer = false;
  for (const Move& move : assessment.moves) {
    const Event& event = run.trace.events[move.event];
    if (move.is_direct && event.gap > 0) nearer |= narrows(event);
  }
  for (const Event& event : run.trace.events) {
    const bool is_miss = event.type == Event::Type::kBranch && event.gap > 0 &&
                         distances.after(event.place, !event.outcome) == assessment.level;
    if (is_miss && assessment.level != kFar) nearer |= narrows(event);
  }
  return nearer;
}

bool Novelty::narrows(const Event& event) {
  const auto [entry, is_new] = gaps_.try_emplace(edge_of(event, event.outcome), event.gap);
  if (is_new || event.gap >= entry->second) return false;
  entry->second = event.gap;
  return true;
}

}  // namespace branchseed::solver
