// Reading and binding names by Python's scope rules.
#pragma once

#include <optional>
#include <string>

#include "evaluator/interpreter.h"

namespace branchseed::evaluator {

Value load_name(Interpreter& vm, Frame& frame, const std::string& name);

// Binds the name or, without a value, unbinds it.
void store_name(Interpreter& vm, Frame& frame, const std::string& name, std::optional<Value> value);

// The frame of the function, class or module around any comprehensions.
Frame& scope_frame(Frame& frame);

void run_import(Interpreter& vm, Frame& frame, const ir::Import& statement);
void run_import(Interpreter& vm, Frame& frame, const ir::ImportFrom& statement);

}  // namespace branchseed::evaluator
