// Enumerations. Their look-ups are traced as look-ups in a table, which the rules can invert.
#pragma once

#include <string>
#include <vector>

#include "evaluator/interpreter.h"

namespace branchseed::evaluator {

// Turns the attributes of a class that was just defined into members.
void make_members(Interpreter& vm, const Value& type);

std::vector<Value> members_of(const Class& type);  // Without aliases.

// `Colour(value)`.
Value find_member(Interpreter& vm, const Value& type, CallArguments arguments);

// An attribute of a member that depends on an input.
Value member_attribute(Interpreter& vm, const Value& member, const std::string& name);

}  // namespace branchseed::evaluator
