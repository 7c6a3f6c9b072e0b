// Defining classes and making their instances.
#pragma once

#include <string>
#include <vector>

#include "evaluator/interpreter.h"

namespace branchseed::evaluator {

Value define_class(Interpreter& vm, Frame& frame, const ir::Scope& scope);

// A class with no attributes yet.
Value new_class(Interpreter& vm, Module& module, std::string name, const std::vector<Value>& bases);

Value instantiate(Interpreter& vm, const Value& type, CallArguments arguments);

// What the built-in ancestor's `__new__` and `__init__` do. The arguments exclude the receiver.
Value allocate(Interpreter& vm, const Value& type, CallArguments arguments);
void initialise_base(Interpreter& vm, const Value& object, CallArguments arguments);

// "dict" for Kind::kDict; empty for kUnknown.
std::string_view base_type_name(Kind kind);

}  // namespace branchseed::evaluator
