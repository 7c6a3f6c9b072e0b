// What a run says about the way to the goal: how near it came, and what to change next.
#pragma once

#include <optional>
#include <vector>

#include "solver/goal_distances.h"
#include "solver/runner.h"

namespace branchseed::solver {

struct Move {
  enum class Type : std::uint8_t {
    kFlip,     // Give a condition the outcome.
    kProbe,    // The same, by trial.
    kMend,     // Get past a fault.
    kPrepare,  // Call some method of the subject first.
    kProvoke,  // Make a `try` body raise what a handler catches.
    kPool,     // Give the inputs that a condition reads values from the goal's static pool.
  };
  static constexpr std::size_t kTypes = 6;
  Type type = Type::kFlip;
  std::uint32_t event = 0;
  bool outcome = false;
  bool is_direct = false;      // The graph says that it leads towards the goal.
  double penalty = 0;          // In branches of distance.
  bool is_after_goal = false;  // It is to keep a run that took the goal from crashing.
};

struct Assessment {
  std::uint32_t level = kFar;      // The fewest branches that stood between the run and the goal.
  std::optional<std::size_t> hit;  // The event that took the goal: the first certain one, if any.
  std::size_t guesses = 0;         // The unknown conditions that it passed on its way there.
  std::vector<Move> moves;
};

Assessment assess(const GoalDistances& distances, const Run& run);

}  // namespace branchseed::solver
