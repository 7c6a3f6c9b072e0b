// Seeds from the global pool, which know nothing of the branch: any constant may go to any
// parameter.
#pragma once

#include <set>
#include <string>

#include "solver/input_factory.h"
#include "solver/seeder.h"
#include "solver/spelling.h"

namespace branchseed::solver {

SeedReply draw_baseline(InputFactory& factory, Speller& speller,
                        const pools::DynamicPools& recorded, const Target& target,
                        std::size_t wanted, const std::set<std::string>& tried);

}  // namespace branchseed::solver
