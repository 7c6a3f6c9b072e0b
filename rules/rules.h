// Running one primitive backwards: which arguments would give the result that is wanted?
//
// A condition is a primitive like any other (lt, contains, str.startswith, truth) whose wanted
// result is a bool, so these tables are both the condition shapes and the invertible operations.
// A rule changes the present arguments as little as it can, which is what lets conditions on one
// parameter combine, and offers alternatives where another condition could object (insert or
// overwrite, grow at the end or in the middle). The caller checks every answer by running it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "evaluator/library/library.h"
#include "value/value.h"

namespace branchseed::rules {

// One application of a primitive (see evaluator/library/library.h).
struct Step {
  std::string_view primitive;
  std::span<const Value> arguments;  // Positional. A movable one may be unknown.
  std::span<const library::Keyword> keywords;
  Value result;               // Unknown if it raised or is not known.
  std::uint32_t movable = 0;  // Bit i: arguments[i] depends on an input, and so can be changed.

  bool can_move(std::size_t i) const {
    return i < arguments.size() && i < 32 && (movable >> i & 1U);
  }
};

// New values for some movable arguments. They are fresh values: a Step's are never changed.
// Elements that stay in a container are copied as they are, marks included.
struct Rewrite {
  std::vector<std::pair<std::size_t, Value>> arguments;
  // A seed's kind, where the rule is a condition's: "full", "prefix", "suffix", "fragment",
  // "boundary", "pattern", "type", "class", "member", "truth", "other". Else empty.
  std::string_view kind;
  // The step will not give just what was wanted, but something like it: `2 * x` cannot be 11, and
  // 12 may serve the condition that asked.
  bool near = false;
};

// Each returns its best answers first, at most capacity::kRewritesPerRule of them (but every member
// of a collection, up to 64), always the same ones, and never throws.

// Arguments for which the step gives `wanted`. Where a result cannot be spelled, any true value
// asks for a true one: a match, for instance; and None or False for none.
std::vector<Rewrite> invert(const Step& step, const Value& wanted);

// Arguments for which the step no longer raises `error`.
std::vector<Rewrite> mend(const Step& step, const Raised& error);

// Arguments for which the step raises the exception of that name, or one derived from it.
std::vector<Rewrite> provoke(const Step& step, std::string_view exception);

// Whether invert() has a rule for the primitive.
bool invertible(std::string_view primitive);

}  // namespace branchseed::rules
