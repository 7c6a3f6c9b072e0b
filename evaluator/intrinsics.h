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

const Intrinsic* find_intrinsic(std::string_view name, std::size_t count);

}  // namespace branchseed::evaluator
