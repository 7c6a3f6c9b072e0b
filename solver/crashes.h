// The goal "this function crashes": calls that fit its annotations, and end in an exception that no
// `raise` or `assert` of the project has asked for.
#pragma once

#include "solver/seeder.h"

namespace branchseed::solver {

// One seed for each operation that it finds to raise, and each of them checked. The query's starts
// are calls that get behind the function's branches.
SeedReply crash_seeds(SourceSet& sources, const Entry& entry, const SeedQuery& query);

}  // namespace branchseed::solver
