// Two changes to one input, made as one.
#pragma once

#include "value/value.h"

namespace branchseed::solver {

// Both are changed copies of `base`. Where they touch the same place, `second` wins.
Value merged(const Value& base, const Value& first, const Value& second);

}  // namespace branchseed::solver
