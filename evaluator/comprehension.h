// Comprehensions and generator expressions.
#pragma once

#include "evaluator/interpreter.h"

namespace branchseed::evaluator {

Value comprehend(Interpreter& vm, Frame& frame, const ir::Comprehension& node);

}  // namespace branchseed::evaluator
