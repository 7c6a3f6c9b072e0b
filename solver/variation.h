// Cases for code whose state builds up in a loop, where no rule leads back to the inputs.
//
// It draws small arguments that agree with each other: a count, lists of that length, and indices
// below it. In turn with that it changes the case that came nearest by a little, and keeps the
// result if the goal's operands are then no further apart. The draws are the same on every run.
#pragma once

#include <optional>
#include <tuple>

#include "solver/moves.h"
#include "solver/shapes.h"

namespace branchseed::solver {

class Variation {
 public:
  Variation(const GoalDistances& distances, Case first)
      : distances_(distances), base_(std::move(first)) {}

  // Whether the arguments are plain data to loop over, and more of them may yet help.
  bool is_promising();
  Case next();
  // Hears of every run of the search. `is_own` if its case came from next(), or from one that did.
  // Returns whether it is one of those, and the best so far.
  bool note(const Case& test, const Run& run, const Assessment& assessment, bool is_own);

 private:
  enum class Style : std::uint8_t { kIndices, kBits, kLiterals, kPositive, kSigned };
  struct Place {
    Path path;
    const Slot* slot;
    const Shape* shape;
  };
  using Fitness = std::tuple<std::uint32_t, double, bool>;  // The level, the gap, whether it fails.

  std::int64_t below(std::int64_t bound);
  bool chance(int percent) { return below(100) < percent; }

  std::vector<Place> places(const Case& test);
  Style style_for(const Shape& shape);
  Value number(Style style);
  Value character();
  Value argument(const Shape& shape);
  Value draw(const Shape& shape, Style style, int depth);
  std::vector<Value> draw_items(const Shape& shape, Style style, int depth);
  Value changed(const Value& value, const Shape& shape, int depth);
  Case drawn();
  Case changed(Case test);

  const GoalDistances& distances_;
  Shapes shapes_;
  Case base_;  // The nearest of the search's other cases.
  std::uint32_t base_level_ = kFar;
  std::optional<Case> best_;
  Fitness fitness_{kFar, 0, true};
  std::int64_t best_size_ = 1;
  std::optional<std::size_t> allowance_;  // Of cases.
  std::size_t made_ = 0;
  std::uint64_t state_ = 0;
  // What the arguments of one case have in common.
  std::int64_t size_ = 1;
  std::int64_t columns_ = 1;
  bool is_ragged_ = false;
};

}  // namespace branchseed::solver
