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

SeedReply best_of_both(const Answer& preferred, const Answer& other, std::size_t wanted) {
  std::vector<Answer::Entry> all = preferred.entries;
  all.insert(all.end(), other.entries.begin(), other.entries.end());
  std::ranges::stable_sort(all, {}, &Answer::Entry::standing);
  SeedReply reply{.steps = preferred.steps + other.steps};
  std::set<std::string> texts;
  // Each answer has been through ranking, whose rules must also hold between the two.
  const bool is_mixed = !preferred.entries.empty() && !other.entries.empty();
  for (Answer::Entry& entry : all) {
    if (reply.seeds.size() == wanted) break;
    const bool waits = is_mixed && !reply.seeds.empty() &&
                       (entry.standing == Standing::kReached ||
                        (is_plain(reply.seeds.front()) && !is_plain(entry.seed)));
    if (waits || !texts.insert(entry.text).second) continue;
    entry.seed.score = score(entry.standing, reply.seeds.size());
    reply.seeds.push_back(std::move(entry.seed));
  }
  if (reply.seeds.empty())
    reply.reason = preferred.reason.empty() ? other.reason : preferred.reason;
  return reply;
}

}  // namespace branchseed::solver
