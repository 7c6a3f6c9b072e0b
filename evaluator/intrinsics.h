// The built-in functions that need the evaluator itself, and those that it offers to its models.
#pragma once

#include <cstddef>
#include <string_view>

#include "evaluator/interpreter.h"

namespace branchseed::evaluator {

struct Intrinsic {
  std::string_view name;
  std::size_t fewest;  // Positional arguments. With another number, the row does not apply.
  std::size_t most;
  Value (*call)(Interpreter& vm, CallArguments& arguments);
};

// How an intrinsic reads its arguments.
std::optional<Value> keyword(const CallArguments& in, std::string_view name);
// An optional one, by position or by name. None counts as absent.
std::optional<Value> option(const CallArguments& in, std::size_t at, std::string_view name);
bool flag(const CallArguments& in, std::string_view name, bool fallback);

const Intrinsic* find_intrinsic(std::string_view name, std::size_t count);

}  // namespace branchseed::evaluator
