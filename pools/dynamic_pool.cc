#include "pools/dynamic_pool.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "value/capacity.h"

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

// Whether rank() would drop the newcomer. Most of a large store is dropped, and this is quicker.
bool is_outranked(const std::vector<Observation>& pool, const Observation& newcomer) {
  const auto competes = [&](const Observation& held) { return held.outcome == newcomer.outcome; };
  if (std::cmp_less(std::ranges::count_if(pool, competes), capacity::kObservationsPerOutcome)) {
    return false;
  }
  const auto round = [&](const Observation& one) {
    return std::ranges::count_if(pool, [&](const Observation& held) {
      return &held != &one && same_operands(held, one) && newer(held, one);
    });
  };
  const Observation& last = *std::find_if(pool.rbegin(), pool.rend(), competes);
  const auto lag = round(newcomer) - round(last);
  return lag != 0 ? lag > 0 : newer(last, newcomer);
}

bool admit(std::vector<Observation>& pool, Observation observation) {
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
  if (is_outranked(pool, observation)) return false;
  pool.push_back(std::move(observation));
  return rank(pool);
}

template <class Map>
std::vector<std::string> keys_of(const Map& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& [key, value] : map) keys.push_back(key);
  return keys;
}

}  // namespace

const DynamicPools::Entry* DynamicPools::find(const Entries& entries, std::string_view branch) {
  const auto found = entries.find(std::string(branch));
  return found == entries.end() ? nullptr : &found->second;
}

DynamicPools::Share& DynamicPools::take(Entry& entry, bool outcome, std::string_view context) {
  auto share = entry.shares.find(context);
  if (share == entry.shares.end()) {
    if (entry.shares.size() == 1) entry.shares.begin()->second.observations = entry.observations;
    share = entry.shares.emplace(context, Share()).first;
    contexts_.try_emplace(std::string(context));
  }
  entry.taken[outcome ? 1 : 0] = share->second.taken[outcome ? 1 : 0] = true;
  return share->second;
}

bool DynamicPools::add(std::string_view branch, Observation observation) {
  Entry& entry = (observation.stale ? stale_ : entries_)[std::string(branch)];
  Share& share = take(entry, observation.outcome, observation.context);
  if (entry.shares.size() > 1) admit(share.observations, observation);
  if (!admit(entry.observations, std::move(observation))) return false;
  ++entry.version;
  return true;
}

void DynamicPools::add(std::string_view branch, Call call) {
  const auto key = [](const Call& each) {
    const std::string& bytes = each.arguments.bytes;
    return std::tuple(bytes.size(), std::string_view(bytes), std::string_view(each.function));
  };
  std::vector<Call>& calls = calls_[std::string(branch)];
  const auto place = std::ranges::lower_bound(calls, key(call), {}, key);
  if (place != calls.end() && key(*place) == key(call)) return;
  calls.insert(place, std::move(call));
  calls.resize(std::min(calls.size(), kCallsPerBranch));
}

void DynamicPools::edit_calls(std::string_view branch, const std::function<void(Call&)>& change) {
  const auto found = calls_.find(std::string(branch));
  if (found != calls_.end()) std::ranges::for_each(found->second, change);
}

std::span<const Call> DynamicPools::calls(std::string_view branch) const {
  const auto found = calls_.find(std::string(branch));
  return found == calls_.end() ? std::span<const Call>() : found->second;
}

void DynamicPools::mark_taken(std::string_view branch, bool outcome, std::string_view context) {
  take(entries_[std::string(branch)], outcome, context);
}

void DynamicPools::mark_stale(std::string_view branch, bool outcome, std::string_view context) {
  take(stale_[std::string(branch)], outcome, context);
}

void DynamicPools::set_aside(std::string_view branch) {
  const auto found = entries_.find(std::string(branch));
  if (found == entries_.end()) return;
  Entry& entry = found->second;
  for (const auto& [context, share] : entry.shares) {
    for (const bool outcome : {false, true}) {
      if (share.taken[outcome ? 1 : 0]) mark_stale(branch, outcome, context);
    }
    for (Observation seen : share_of(&entry, context)) {
      seen.stale = true;
      add(branch, std::move(seen));
    }
  }
  entry = {.version = entry.version + 1, .withheld = std::move(entry.withheld)};
}

void DynamicPools::mark_executed(std::string_view file, std::span<const LineKey> lines,
                                 std::string_view context) {
  std::vector<LineKey>& known = contexts_[std::string(context)][std::string(file)];
  for (const LineKey line : lines) {
    const auto place = std::ranges::lower_bound(known, line);
    if (place == known.end() || *place != line) known.insert(place, line);
  }
}

void DynamicPools::mark_withheld(std::string_view branch, std::string_view name) {
  entries_[std::string(branch)].withheld.emplace(name);
}

void DynamicPools::edit(std::string_view branch, const std::function<bool(Observation&)>& change) {
  for (Entries* entries : {&entries_, &stale_}) {
    const auto found = entries->find(std::string(branch));
    if (found == entries->end()) continue;
    Entry& entry = found->second;
    for (Observation& seen : entry.observations) entry.version += change(seen) ? 1 : 0;
    for (auto& [context, share] : entry.shares) {
      for (Observation& seen : share.observations) change(seen);
    }
  }
}

std::span<const Observation> DynamicPools::of(std::string_view branch) const {
  const Entry* entry = find(entries_, branch);
  if (!entry || entry->observations.empty()) entry = find(stale_, branch);
  return entry ? entry->observations : std::span<const Observation>();
}

bool DynamicPools::taken(std::string_view branch, bool outcome) const {
  const Entry* entry = find(entries_, branch);
  return entry && entry->taken[outcome ? 1 : 0];
}

std::size_t DynamicPools::distinct_operands(std::string_view branch) const {
  std::vector<const Value*> distinct;
  for (const Observation& observation : of(branch)) {
    if (observation.stale) break;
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
  const Entry* entry = find(entries_, branch);
  const Entry* old = stale_.empty() ? nullptr : find(stale_, branch);
  return (entry ? entry->version : 0) + (old ? old->version : 0) + calls(branch).size();
}

std::vector<std::string> DynamicPools::withheld(std::string_view branch) const {
  const Entry* entry = find(entries_, branch);
  if (!entry) return {};
  return {entry->withheld.begin(), entry->withheld.end()};
}

std::vector<std::string> DynamicPools::keys() const {
  std::vector<std::string> keys = keys_of(entries_);
  for (const auto& [key, entry] : stale_) {
    if (!entries_.contains(key)) keys.push_back(key);
  }
  std::ranges::sort(keys);
  return keys;
}

std::vector<std::string> DynamicPools::contexts() const { return keys_of(contexts_); }

bool DynamicPools::has_context(std::string_view context) const {
  return contexts_.contains(context);
}

std::vector<std::string> DynamicPools::contexts_that_took(std::string_view branch,
                                                          bool outcome) const {
  return takers(find(entries_, branch), outcome);
}

std::vector<std::string> DynamicPools::stale_contexts(std::string_view branch, bool outcome) const {
  return takers(find(stale_, branch), outcome);
}

std::vector<std::string> DynamicPools::takers(const Entry* entry, bool outcome) {
  std::vector<std::string> names;
  if (entry) {
    for (const auto& [name, share] : entry->shares) {
      if (share.taken[outcome ? 1 : 0]) names.push_back(name);
    }
  }
  return names;
}

std::span<const Observation> DynamicPools::of(std::string_view branch,
                                              std::string_view context) const {
  return share_of(find(entries_, branch), context);
}

std::span<const Observation> DynamicPools::stale_of(std::string_view branch,
                                                    std::string_view context) const {
  return share_of(find(stale_, branch), context);
}

std::span<const Observation> DynamicPools::share_of(const Entry* entry, std::string_view context) {
  if (!entry) return {};
  const auto share = entry->shares.find(context);
  if (share == entry->shares.end()) return {};
  return entry->shares.size() == 1 ? entry->observations : share->second.observations;
}

bool DynamicPools::taken(std::string_view branch, bool outcome, std::string_view context) const {
  const Entry* entry = find(entries_, branch);
  if (!entry) return false;
  const auto share = entry->shares.find(context);
  return share != entry->shares.end() && share->second.taken[outcome ? 1 : 0];
}

const LinesByFile& DynamicPools::lines(std::string_view context) const {
  static const LinesByFile kNone;
  const auto found = contexts_.find(context);
  return found == contexts_.end() ? kNone : found->second;
}

DynamicPools DynamicPools::only(std::string_view context) const {
  DynamicPools result;
  if (has_context(context)) result.contexts_.emplace(context, lines(context));
  for (const auto& [branch, entry] : entries_) {
    const auto share = entry.shares.find(context);
    if (share == entry.shares.end()) continue;
    Entry& copy = result.entries_[branch];
    for (const bool outcome : {false, true}) {
      if (share->second.taken[outcome ? 1 : 0]) result.take(copy, outcome, context);
    }
    const std::span<const Observation> own = of(branch, context);
    copy.observations.assign(own.begin(), own.end());
    copy.version = own.size();
    copy.withheld = entry.withheld;
  }
  return result;
}

}  // namespace branchseed::pools
