// Tokens from what the solver found, and from what runs recorded.
#pragma once

#include <string>
#include <vector>

#include "features/fuzz/tokens.h"
#include "solver/seeder.h"

namespace branchseed::fuzz {

// The texts and numbers that a seed's expression spells out.
std::vector<Value> literals_in(const std::string& expression);

// Whether inputs for that outcome are worth a token: `==` seldom holds by chance, and `!=` does.
bool is_hard(const cfg::Branch& branch, bool outcome);

void add_solved(const Target& goal, const Seed& seed, double weight, Tokens& tokens);

// The operands of the scope's branches, and the globals that it consulted.
void add_recorded(const SourceFile& file, const ir::Scope& scope,
                  const pools::DynamicPools& recorded, double weight, Tokens& tokens);

}  // namespace branchseed::fuzz
