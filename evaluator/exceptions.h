// The statements that raise and catch: `raise`, `try` and `with`.
#pragma once

#include "evaluator/statements.h"

namespace branchseed::evaluator {

[[noreturn]] void run_raise(Interpreter& vm, Frame& frame, const ir::Raise& node);
Flow run_try(Interpreter& vm, Frame& frame, const ir::Try& node);
Flow run_with(Interpreter& vm, Frame& frame, const ir::With& node);

}  // namespace branchseed::evaluator
