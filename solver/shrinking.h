// The last look at a solution before it is served.
#pragma once

#include "solver/search.h"

namespace branchseed::solver {

// Drops the set-up steps and arguments that a checked solution does not need, and runs it exactly
// as it is spelled. False if the evaluator then refutes it.
bool confirm(const Problem& problem, Solution& solution);

}  // namespace branchseed::solver
