// What a search may begin from, beside the plain call of its entry.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "solver/input_factory.h"
#include "solver/known_cases.h"

namespace branchseed::solver {

Entry entry_of(const Target& target);

// Adds the calls that came nearest to the goal in recorded runs, in the form of the first one.
void add_recorded(const pools::DynamicPools& recorded, const GoalDistances& distances,
                  std::vector<Beginning>& beginnings);

// The recorded calls of the goal's function, with their objects, from the nearest branches.
std::vector<Beginning> reenacted(InputFactory& factory, const pools::DynamicPools& recorded,
                                 const GoalDistances& distances, const Case& plain);

// The globals that conditions before the goal read, as Case::outside takes them.
std::map<std::string, Value> settings_on_the_way(evaluator::Program& program,
                                                 const GoalDistances& distances);

}  // namespace branchseed::solver
