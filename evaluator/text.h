// Turning values into text. What only a run can spell, such as an address, is a guess.
#pragma once

#include <vector>

#include "evaluator/interpreter.h"

namespace branchseed::evaluator {

Value str_of(Interpreter& vm, const Value& value);
Value repr_of(Interpreter& vm, const Value& value);
Value format_of(Interpreter& vm, const Value& value, const Value& spec);

// Applies `%` or str.format, whose first argument is the template.
Value interpolate(Interpreter& vm, std::string_view primitive, std::vector<Value> arguments,
                  std::vector<library::Keyword> keywords);

}  // namespace branchseed::evaluator
