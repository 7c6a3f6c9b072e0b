// Evaluating expressions, and assigning to them.
#pragma once

#include "evaluator/interpreter.h"

namespace branchseed::evaluator {

Value evaluate(Interpreter& vm, Frame& frame, const ir::Expr& expr);

// With `as_branch`, the call is an atomic condition, and the Guide may supply unknown operands.
Value evaluate_call(Interpreter& vm, Frame& frame, const ir::Expr& expr, bool as_branch);

void assign(Interpreter& vm, Frame& frame, const ir::Expr& target, Value value);
void erase(Interpreter& vm, Frame& frame, const ir::Expr& target);

}  // namespace branchseed::evaluator
