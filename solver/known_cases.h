// For each outcome that some search has seen the evaluator take, a case that takes it.
//
// Most goals lie behind others, so a later search need not find the way there again, nor spend
// its steps where the earlier ones could not get on.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "solver/goal_distances.h"
#include "solver/runner.h"

namespace branchseed::solver {

// A case from which a search begins.
struct Beginning {
  Case test;
  std::string_view source = "first call";  // As `seeds --explain` shows it.
  double cost = 0;
  bool is_dynamic = false;  // It holds recorded arguments.
  std::string observed_as;  // See pools::Observation::start.
};

class KnownCases {
 public:
  // `size` is the length of the case's source. Smaller cases replace larger ones.
  void note(const Case& test, const Run& run, std::size_t size, bool is_dynamic);

  // Those that came nearest to the goal, the nearest first.
  std::vector<Beginning> nearest(const GoalDistances& distances, std::size_t count) const;

  // The most steps that a search has spent in vain on one obstacle, by its edge_of().
  std::size_t wasted_at(std::size_t edge) const;
  void waste(std::size_t edge, std::size_t steps);
  // How many searches have found no way around the doubt that begins at an edge.
  std::size_t doubts_at(std::size_t edge) const;
  void note_doubt(std::size_t edge) { ++doubts_[edge]; }
  // Forgets those if `version`, which stands for what the searches may consult, has changed.
  void review(std::uint64_t version);

 private:
  struct Known {
    evaluator::Place place;
    bool outcome = false;
    std::size_t weight = 0;
    std::size_t order = 0;
    Case test;
    bool is_dynamic = false;
  };
  std::map<std::tuple<const ir::Scope*, ir::NodeId, bool>, Known> known_;
  std::map<std::size_t, std::size_t> wasted_;
  std::map<std::size_t, std::size_t> doubts_;
  std::uint64_t version_ = 0;
};

}  // namespace branchseed::solver
