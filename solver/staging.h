// From what a run says must be arranged to a seed's `surroundings`, and the code that arranges
// them.
#pragma once

#include "solver/runner.h"
#include "solver/spelling.h"

namespace branchseed::solver {

// Has no surroundings if the case needs none.
Stage stage_for(const Case& test, const Run& run, Speller& speller);

}  // namespace branchseed::solver
