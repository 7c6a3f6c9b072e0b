// Mapping an operand back to an input by finding it there, where the steps between are opaque.
#pragma once

#include <vector>

#include "value/value.h"

namespace branchseed::solver {

// Copies of `input` with `wanted` where `seen` occurs in it: as it is, in another case, or as
// another spelling of a number.
std::vector<Value> substitutions(const Value& input, const Value& seen, const Value& wanted);

}  // namespace branchseed::solver
