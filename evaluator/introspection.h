// What a model may ask about an object, without running its code or leaving a mark in the trace.
#pragma once

#include "evaluator/interpreter.h"

namespace branchseed::evaluator {

// A copy of what an instance or a function holds itself.
Value own_attributes(Interpreter& vm, const Value& value);

// Whether a class body binds the name for this class or instance, and not a built-in ancestor.
Value defines(const Value& value, const Value& name);

// Like id(), for objects and for the values that can change. None for any other.
Value identity_of(const Value& value);

// The evaluator's name for a value's type, such as "int" or "<deque>". For an instance of the
// project's it is "<instance>", and for an unknown it is empty.
Value sort_of(const Value& value);

// For each field of a dataclass: its name, whether __init__ takes it, and whether it is kept.
Value record_fields(Interpreter& vm, const Value& value);

// dir(), without what built-in ancestors add.
Value names_of(Interpreter& vm, const Value& value);

}  // namespace branchseed::evaluator
