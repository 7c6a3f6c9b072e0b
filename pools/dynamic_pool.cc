#include "pools/dynamic_pool.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "extractor/capacity.h"

namespace branchseed::pools {
namespace {

bool same_operands(const Observation& a, const Observation& b) {
  return a.outcome == b.outcome && std::ranges::equal(a.operands, b.operands, same);
}

bool same_arguments(const Observation& a, const Observation& b) {
  return std::ranges::equal(a.arguments, b.arguments, [](const auto& x, const auto& y) {
    return x.first == y.first && same(x.second, y.second);
  });
}

std::string contents(const Observation& observation) {
  std::string text = observation.outcome ? "+" : "-";
  for (const Value& operand : observation.operands) text += to_source(operand).value_or("?") + ",";
  for (const auto& [name, value] : observation.arguments) {
    text += name + "=" + to_source(value).value_or("?") + ",";
  }
  return text + observation.context;
}

// Equal times are settled by contents, so that the order of arrival never matters.
bool newer(const Observation& a, const Observation& b) {
  return a.time != b.time ? a.time > b.time : contents(a) < contents(b);
}

// Orders the pool as the newest of each set of operands, then the second newest of each, and so on,
// and drops what does not fit. Returns whether its last element, the newcomer, is still there.
bool rank(std::vector<Observation>& pool) {
  std::vector<std::size_t> order(pool.size());
  std::vector<std::size_t> round(pool.size());
  for (std::size_t i = 0; i < pool.size(); ++i) {
    order[i] = i;
    for (std::size_t j = 0; j < i; ++j) {
      if (same_operands(pool[i], pool[j])) ++round[newer(pool[i], pool[j]) ? j : i];
    }
  }
  std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
    return round[a] != round[b] ? round[a] < round[b] : newer(pool[a], pool[b]);
  });

  std::vector<Observation> ranked;
  std::array<std::size_t, 2> held{};
  bool admitted = false;
  for (const std::size_t i : order) {
    if (++held[pool[i].outcome ? 1 : 0] > capacity::kObservationsPerOutcome) continue;
    admitted = admitted || i + 1 == pool.size();
    ranked.push_back(std::move(pool[i]));
  }
  pool = std::move(ranked);
  return admitted;
}

}  // namespace

bool DynamicPools::add(std::string_view branch, Observation observation) {
  Entry& entry = entries_[std::string(branch)];
  entry.taken[observation.outcome ? 1 : 0] = true;

  std::vector<Observation>& pool = entry.observations;
  const auto twin = std::ranges::find_if(pool, [&](const Observation& held) {
    return same_operands(held, observation) && same_arguments(held, observation);
  });
  if (twin != pool.end()) {
    if (observation.time == 0 || !newer(observation, *twin)) return false;
    pool.erase(twin);
  }
  if (observation.time == 0) {
    for (const Observation& held : pool) observation.time = std::max(observation.time, held.time);
    ++observation.time;
  }
  pool.push_back(std::move(observation));
  if (!rank(pool)) return false;
  ++entry.version;
  return true;
}

void DynamicPools::mark_taken(std::string_view branch, bool outcome) {
  entries_[std::string(branch)].taken[outcome ? 1 : 0] = true;
}

std::span<const Observation> DynamicPools::of(std::string_view branch) const {
  const auto found = entries_.find(std::string(branch));
  if (found == entries_.end()) return {};
  return found->second.observations;
}

bool DynamicPools::taken(std::string_view branch, bool outcome) const {
  const auto found = entries_.find(std::string(branch));
  return found != entries_.end() && found->second.taken[outcome ? 1 : 0];
}

std::size_t DynamicPools::distinct_operands(std::string_view branch) const {
  std::vector<const Value*> distinct;
  for (const Observation& observation : of(branch)) {
    for (const Value& operand : observation.operands) {
      const auto is_operand = [&](const Value* seen) { return same(*seen, operand); };
      if (operand.known() && std::ranges::none_of(distinct, is_operand)) {
        distinct.push_back(&operand);
      }
    }
  }
  return distinct.size();
}

std::uint64_t DynamicPools::version(std::string_view branch) const {
  const auto found = entries_.find(std::string(branch));
  return found == entries_.end() ? 0 : found->second.version;
}

}  // namespace branchseed::pools
