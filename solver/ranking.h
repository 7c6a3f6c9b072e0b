// Choosing the solutions to serve.
#pragma once

#include <vector>

#include "solver/search.h"

namespace branchseed::solver {

// As many as the problem wants, the best first, each shrunk and confirmed.
std::vector<Solution> best_of(const Problem& problem, std::vector<Solution> all);

}  // namespace branchseed::solver
