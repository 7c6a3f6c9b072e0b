// How a function is called from outside: the cases from which a search for its branches begins.
#pragma once

#include <vector>

#include "solver/search.h"

namespace branchseed::solver {

// Calls of the scope with every argument at its initial value, the most direct first. None for a
// module, or for a function that its module does not keep.
std::vector<Case> initial_cases(InputFactory& factory, const ir::Scope& scope);

// The case with the arguments that a recorded call of its function had, as far as they are known.
std::optional<Case> with_arguments(const Case& test, const pools::Observation& seen);

}  // namespace branchseed::solver
