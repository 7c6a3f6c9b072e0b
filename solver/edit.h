// One change to a case.
#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "solver/recorded_guide.h"
#include "solver/runner.h"

namespace branchseed::solver {

struct Edit {
  std::vector<std::pair<std::uint32_t, Value>> leaves;  // By index into Run::leaves.
  std::vector<Value> steps;                             // To add to the set-up.
  Value subject;  // If it is known: an argument that becomes one more object, to be set up.
  std::vector<Prediction> predictions;
  double cost = 0;        // How unlikely it is to work, or how unnatural.
  std::string_view kind;  // Of the condition's rule.
  Value operand;          // What that rule wants the operand to be.
};
using Edits = std::vector<Edit>;

// Edits that each do one of `first` and one of `second`.
Edits combined(const Edits& first, const Edits& second);

// Adds the edits at that much more cost.
void offer(Edits& to, Edits more, double cost = 0);

Case edited(const Case& test, const Run& run, const Edit& edit);

// The value as an input: without marks, and with recipes for the objects that the run made from
// recipes. Nothing if it holds an unknown, or is too large.
std::optional<Value> to_input(const Value& value, const Run& run);

// The leaves from which the value was computed, the nearest first.
std::vector<const Term*> sources_of(const Value& value);

}  // namespace branchseed::solver
