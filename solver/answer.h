// What one search gives, and how the answers of two become one.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "solver/search.h"
#include "solver/seed.h"

namespace branchseed::solver {

struct Answer {
  struct Entry {
    Standing standing = Standing::kReached;
    std::string text;  // See Script::text().
    Seed seed;
    bool crashes = false;  // As far as the evaluator can tell.

    std::pair<Standing, bool> rank() const { return {standing, crashes}; }
  };
  std::vector<Entry> entries;  // The best first.
  std::string reason;          // Why there are none.
  std::size_t steps = 0;
  std::vector<std::string> explanation;
  std::set<std::string> consulted;  // The dynamic pools that could have changed it.

  // Whether no further search could give a better one.
  bool is_complete(std::size_t wanted) const;
  // The other's entries go before those of the same standing.
  void put_first(Answer other);
};

// The best seeds of a search that knew what was recorded, and of one that did not. Among equals,
// those of the first come first.
SeedReply best_of_both(const Answer& informed, const Answer& plain, std::size_t wanted);

// Makes room for the answer's first seed at the end, if that rests on a recording.
void add_recorded_seed(SeedReply& reply, Answer recorded, std::size_t wanted);

}  // namespace branchseed::solver
