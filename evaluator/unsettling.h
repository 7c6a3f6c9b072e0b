// What an import may have changed where the evaluator could not follow it.
//
// A run that meets such code is in doubt from then on. An import's results outlast it, so there the
// values themselves become guesses. Outside an import these do nothing.
#pragma once

#include <span>
#include <string>

#include "evaluator/interpreter.h"

namespace branchseed::evaluator {

// An instance that has this attribute may have others that we have not seen bound.
inline constexpr std::string_view kUnsettled = "__unsettled__";

// Any attribute of a module, class or instance may have changed. For `globals()` or a `__dict__`,
// those of its owner.
void unsettle(Interpreter& vm, const Value& owner);

// Whether the value is `globals()` or a `__dict__`.
bool is_view(const Value& value);

// One name of a scope or an object. An unknown owner may be any module.
void unsettle(Interpreter& vm, Frame& frame, const std::string& name);
void unsettle(Interpreter& vm, const Value& owner, const std::string& name);

// The arguments went to code that has no model. The standard library leaves classes alone.
void expose(Interpreter& vm, std::span<const Value> arguments, bool to_standard_library);

// `exec` ran the source among the module's globals.
void unsettle_by_source(Interpreter& vm, Module& module, const Value& source);

// A statement of a module or class body may have gone another way, or was cut short.
void unsettle_statement(Interpreter& vm, Frame& frame, const ir::Stmt& statement);

}  // namespace branchseed::evaluator
