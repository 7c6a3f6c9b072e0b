// Evaluating decisions, with an event for each atomic condition.
#pragma once

#include "evaluator/interpreter.h"

namespace branchseed::evaluator {

// The outcome of a decision's test.
bool test(Interpreter& vm, Frame& frame, const ir::Expr& expr);

// The value of an `and` or an `or`.
Value select(Interpreter& vm, Frame& frame, const ir::Expr& expr);

// The value of a comparison. With `as_branch`, the Guide may supply operands that are unknown.
Value chain(Interpreter& vm, Frame& frame, const ir::Expr& expr, bool as_branch);

}  // namespace branchseed::evaluator
