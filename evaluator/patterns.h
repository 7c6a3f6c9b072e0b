// Matching `case` patterns.
#pragma once

#include "evaluator/interpreter.h"

namespace branchseed::evaluator {

// Whether the pattern fits, as a bool or an unknown. Binds its captures.
Value match(Interpreter& vm, Frame& frame, const ir::Pattern& pattern, const Value& subject);

}  // namespace branchseed::evaluator
