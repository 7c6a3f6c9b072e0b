// From a move to the edits that might make it.
#pragma once

#include "solver/moves.h"
#include "solver/search.h"

namespace branchseed::solver {

// `run` is the run of `test` that suggested the move. Adds the work that it does to `steps`.
Edits edits_for(const Problem& problem, const Case& test, const Run& run, const Move& move,
                std::size_t& steps);

}  // namespace branchseed::solver
