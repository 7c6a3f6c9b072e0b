// Making functions and calling anything.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "evaluator/interpreter.h"

namespace branchseed::evaluator {

Value make_function(Interpreter& vm, Frame& frame, const ir::Scope& scope);

Value call(Interpreter& vm, const Value& callee, CallArguments arguments);

// Calls a special method of an instance's class. Nothing if it is no instance, or has none.
std::optional<Value> call_special(Interpreter& vm, const Value& object, std::string_view method,
                                  std::vector<Value> arguments);

// Calls a function of the models by its dotted name.
Value call_model(Interpreter& vm, std::string_view name, std::vector<Value> arguments);

// A value for each parameter, or a TypeError.
std::vector<Value> bind_arguments(Interpreter& vm, std::span<const ir::Parameter> parameters,
                                  std::span<const std::optional<Value>> defaults,
                                  CallArguments arguments);

// Runs a function whose frame is ready, and gives what it returns.
Value run_body(Interpreter& vm, Frame& frame);

// Nothing if that cannot be told.
std::optional<bool> is_callable(const Value& value);

// The positional arguments, then the keywords' values.
std::vector<Value> all_values(CallArguments arguments);

}  // namespace branchseed::evaluator
