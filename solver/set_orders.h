// A case that loops over small sets is sure of its goal if it takes it in every order of them.
#pragma once

#include "solver/search.h"

namespace branchseed::solver {

// Whether the run is unsure of the goal, and has taken members from sets in few enough ways.
bool rests_on_set_order(const Solution& solution);

// Runs the case as it is spelt in every order. If each run is sure of the goal, the solution gets
// the one that ends worst. Adds the work that it does to `steps`.
void settle_set_orders(const Problem& problem, Solution& solution, std::size_t& steps);

}  // namespace branchseed::solver
