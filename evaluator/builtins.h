// Calling what is not the project's: an intrinsic, a primitive, a model, or else opaque code.
#pragma once

#include "evaluator/interpreter.h"

namespace branchseed::evaluator {

Value call_external(Interpreter& vm, const Value& callee, CallArguments arguments);

// Whether a call of that name has a model. Its answer does not depend on a run, then.
bool is_modelled(Program& program, const External& callee);

}  // namespace branchseed::evaluator
