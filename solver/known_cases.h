// For each outcome that some search has seen the evaluator take, a case that takes it.
//
// Most goals lie behind others, so a later search need not find the way there again.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "solver/goal_distances.h"
#include "solver/runner.h"

namespace branchseed::solver {

class KnownCases {
 public:
  // `size` is the length of the case's source. Smaller cases replace larger ones.
  void note(const Case& test, const Run& run, std::size_t size);

  // Those that came nearest to the goal, the nearest first.
  std::vector<Case> nearest(const GoalDistances& distances, std::size_t count) const;

 private:
  struct Known {
    evaluator::Place place;
    bool outcome = false;
    std::size_t weight = 0;
    std::size_t order = 0;
    Case test;
  };
  std::map<std::tuple<const ir::Scope*, ir::NodeId, bool>, Known> known_;
};

}  // namespace branchseed::solver
