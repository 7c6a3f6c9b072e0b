// The intrinsics that describe fields, and make dataclasses and named tuples of them.
#pragma once

#include "evaluator/interpreter.h"

namespace branchseed::evaluator {

Value make_field(Interpreter& vm, CallArguments& in);
Value add_validator(Interpreter& vm, CallArguments& in);
Value add_default(Interpreter& vm, CallArguments& in);
Value validator_of(Interpreter& vm, CallArguments& in);
Value to_dataclass(Interpreter& vm, CallArguments& in);
Value to_named_tuple(Interpreter& vm, CallArguments& in);

}  // namespace branchseed::evaluator
