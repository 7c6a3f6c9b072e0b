// Operators, truth, length and items, on the project's objects as on built-in values.
#pragma once

#include <vector>

#include "evaluator/interpreter.h"

namespace branchseed::evaluator {

// An instance's value as the str, dict or the like that its class extends. Else the value itself.
Value unwrapped(const Value& value);

Value truth_of(Interpreter& vm, const Value& value);  // A bool, or an unknown.
bool has_own_truth(const Value& value);

// What an instance's `__len__` gives, once Python has checked it. Nothing if it has none.
std::optional<Value> length_by_method(
    Interpreter& vm, const Value& value);  // Whether truth_of() would run its code.

Value unary(Interpreter& vm, ir::UnaryOp op, const Value& operand);
Value binary(Interpreter& vm, ir::BinaryOp op, const Value& left, const Value& right);
Value binary_in_place(Interpreter& vm, ir::BinaryOp op, const Value& left, const Value& right);

Value get_item(Interpreter& vm, const Value& object, const Value& key);
void set_item(Interpreter& vm, const Value& object, const Value& key, Value value);
void delete_item(Interpreter& vm, const Value& object, const Value& key);

// For displays and comprehensions, whose container is new.
void put(Interpreter& vm, Value& dict, const Value& key, Value value);
Value make_set(Interpreter& vm, std::vector<Value> items);

// The entries of a mapping as a dict, or an unknown.
Value as_dict(Interpreter& vm, const Value& mapping);

}  // namespace branchseed::evaluator
