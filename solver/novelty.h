// What the runs of one search have shown so far.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "solver/moves.h"

namespace branchseed::solver {

// Stands for the event's place with that outcome; for a fault, with what went wrong.
std::size_t edge_of(const evaluator::Event& event, bool outcome);

class Novelty {
 public:
  // Whether the run did something that none before it has.
  bool is_novel(const Run& run);
  // Whether a condition in the way was missed by less than ever.
  bool comes_nearer(const GoalDistances& distances, const Run& run, const Assessment& assessment);
  bool has_seen(std::size_t edge) const { return edges_.contains(edge); }

 private:
  bool narrows(const evaluator::Event& event);

  std::unordered_set<std::size_t> edges_;
  std::unordered_map<std::size_t, double> gaps_;
};

}  // namespace branchseed::solver
