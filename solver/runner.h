// Runs a case in the evaluator.
#pragma once

#include <vector>

#include "evaluator/surroundings.h"
#include "evaluator/trace.h"
#include "solver/recipe.h"

namespace branchseed::solver {

// A part of a case that can be replaced. A step::kInput term's tag is an index of one.
struct Leaf {
  Path path;
  Value input;
  Hint hint;
  Role role = Role::kEither;
  Value made;       // What the run made of the input.
  std::string key;  // In Case::outside, if it is read from there.
  bool is_optional = false;
};

struct Run {
  enum class Ending : std::uint8_t { kReturned, kRaised, kHalted };
  enum class Use : std::uint8_t { kNone, kAwaited, kIterated, kEntered };

  bool crashes() const { return ending == Ending::kRaised && !is_deliberate; }
  const Leaf* leaf_of(const Value& object) const;  // The first that was made into it.

  evaluator::Trace trace;
  std::vector<Leaf> leaves;
  Ending ending = Ending::kReturned;
  bool is_deliberate = false;  // What it raised came from a `raise` or an `assert` of the project.
  bool is_certain = false;     // Up to its end.
  bool passes_defaults = false;  // So the case as it is spelt may run otherwise.
  Use use = Use::kNone;          // What had to be done with the call's result, for its code to run.
  std::vector<evaluator::Arrangement> arranged;
  Value result;  // Of the last statement, if it returned a number.
  std::size_t steps = 0;
  std::size_t call_event = SIZE_MAX;  // The first event of the last statement, if that began.
  std::size_t lazy_event = SIZE_MAX;  // The first one of iterating over or awaiting its result.
  std::vector<Value> built;           // The constructor calls that certainly succeeded.
  // For each member that a loop took from a set: among how many. See set_orders.h.
  std::vector<std::size_t> set_choices;
};

// With `as_spelled`, defaults are left out of calls. Otherwise they are passed, and so traced.
// Unless it `arranges` them, the surroundings are unknown.
void run_case(evaluator::Program& program, const Case& test, evaluator::Guide& guide,
              bool as_spelled, Run& run, bool arranges = false);

// Gives `made`, marked as coming from the new leaf.
Value add_leaf(evaluator::Interpreter& vm, Run& run, Leaf leaf, Value made);

}  // namespace branchseed::solver
