#include "solver/answer.h"

#include <algorithm>

#include "solver/explanation.h"

namespace branchseed::solver {
namespace {

bool is_plain(const Seed& seed) { return seed.imports.empty() && seed.setup.empty(); }

}  // namespace

bool Answer::is_complete(std::size_t wanted) const {
  return entries.size() >= wanted && entries.back().standing == Standing::kChecked;
}

void Answer::put_first(Answer other) {
  entries.insert(entries.begin(), other.entries.begin(), other.entries.end());
  std::ranges::stable_sort(entries, {}, &Entry::rank);
  steps += other.steps;
  consulted.merge(other.consulted);
  std::ranges::move(other.explanation, std::back_inserter(explanation));
}

SeedReply best_of_both(const Answer& informed, const Answer& plain, std::size_t wanted) {
  std::vector<Answer::Entry> all = informed.entries;
  all.insert(all.end(), plain.entries.begin(), plain.entries.end());
  std::ranges::stable_sort(all, {}, &Answer::Entry::rank);
  SeedReply reply{.steps = informed.steps + plain.steps};
  for (const Answer* answer : {&plain, &informed}) {
    std::ranges::copy(answer->explanation, std::back_inserter(reply.explanation));
  }
  std::set<std::string> texts;
  // Each answer has been through ranking, whose rules must also hold between the two.
  const bool is_mixed = !informed.entries.empty() && !plain.entries.empty();
  for (Answer::Entry& entry : all) {
    if (reply.seeds.size() == wanted) break;
    const bool waits = is_mixed && !reply.seeds.empty() &&
                       (entry.standing == Standing::kReached ||
                        (is_plain(reply.seeds.front()) && !is_plain(entry.seed)));
    if (waits || !texts.insert(entry.text).second) continue;
    if (std::ranges::count(plain.entries, entry.text, &Answer::Entry::text) != 0 &&
        entry.standing == Standing::kChecked) {
      entry.seed.origin = "static";
    }
    entry.seed.score = score(entry.standing, reply.seeds.size());
    reply.seeds.push_back(std::move(entry.seed));
  }
  if (reply.seeds.empty()) reply.reason = informed.reason.empty() ? plain.reason : informed.reason;
  return reply;
}

void add_recorded_seed(SeedReply& reply, Answer recorded, std::size_t wanted) {
  reply.steps += recorded.steps;
  if (recorded.entries.empty()) return;
  Answer::Entry& entry = recorded.entries.front();
  if (entry.standing != Standing::kPredicted || entry.seed.origin != "dynamic") return;
  reply.seeds.resize(std::min(reply.seeds.size(), wanted - 1));
  entry.seed.score = std::min(score(entry.standing, reply.seeds.size()), reply.seeds.back().score);
  reply.seeds.push_back(std::move(entry.seed));
}

}  // namespace branchseed::solver
