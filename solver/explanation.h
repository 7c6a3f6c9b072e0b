// Turning what a search found into what is served.
#pragma once

#include <string>

#include "solver/search.h"

namespace branchseed::solver {

// `rank` counts from 0 among the seeds of one reply.
double score(Standing standing, std::size_t rank);
Seed to_seed(const Solution& solution, std::size_t rank, const GoalDistances& distances,
             Speller& speller, bool foresees = false);

// Fills in the fields that are source text.
Seed printed(SeedData data);

// What came of one call, for `seeds --explain`.
std::string describe(const RunReport& report, const GoalDistances& distances, SourceSet& sources);

// Why a search found nothing.
std::string failure(const Findings& findings, const GoalDistances& distances, SourceSet& sources);

}  // namespace branchseed::solver
