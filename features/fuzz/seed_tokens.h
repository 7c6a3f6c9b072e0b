// Tokens from what the solver found, and from what runs recorded.
#pragma once

#include <string>
#include <vector>

#include "features/fuzz/tokens.h"
#include "solver/script.h"
#include "solver/seeder.h"

namespace branchseed::fuzz {

// The texts and numbers within a part of a seed.
std::vector<Value> literals_in(const Node& node);

void add_solved(const Target& goal, const Seed& seed, double weight, Tokens& tokens);

// The operands of the scope's branches, and the globals that it consulted.
void add_recorded(const SourceFile& file, const ir::Scope& scope,
                  const pools::DynamicPools& recorded, double weight, Tokens& tokens);

}  // namespace branchseed::fuzz
