// Comparisons and type tests, on the project's objects as on built-in values.
#pragma once

#include <vector>

#include "evaluator/interpreter.h"

namespace branchseed::evaluator {

Value compare(Interpreter& vm, ir::CompareOp op, const Value& left, const Value& right);

// Each of these gives a bool, or an unknown.
Value negate(Interpreter& vm, const Value& condition);
Value all_of(Interpreter& vm, std::vector<Value> conditions);
Value any_of(Interpreter& vm, std::vector<Value> conditions);
Value is_instance(Interpreter& vm, const Value& value, const Value& type);
Value is_subclass(Interpreter& vm, const Value& type, const Value& base);

Value type_of(Interpreter& vm, const Value& value);

}  // namespace branchseed::evaluator
