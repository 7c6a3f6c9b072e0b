// Reading and writing attributes, with properties, descriptors and `super`.
#pragma once

#include <optional>
#include <string>

#include "evaluator/interpreter.h"

namespace branchseed::evaluator {

// Raises AttributeError where find_attribute() gives nothing.
Value get_attribute(Interpreter& vm, const Value& object, const std::string& name);
std::optional<Value> find_attribute(Interpreter& vm, const Value& object, const std::string& name);

// Without a value, deletes the attribute.
void set_attribute(Interpreter& vm, const Value& object, const std::string& name,
                   std::optional<Value> value);
// What `object.__setattr__` and `object.__getattribute__` do: no hook of the class is asked.
void set_plain_attribute(Interpreter& vm, const Value& object, const std::string& name,
                         std::optional<Value> value);
std::optional<Value> find_plain_attribute(Interpreter& vm, const Value& object,
                                          const std::string& name);

// Whether a class's attribute may be a descriptor that we know nothing of, such as what a decorator
// from another project made of a function.
bool is_foreign(const Value& attribute);

// What a class's attribute gives when read through `instance`, or through the class if that is
// unknown.
Value bind_attribute(Interpreter& vm, const Value& attribute, const Value& instance,
                     const Value& type);

}  // namespace branchseed::evaluator
