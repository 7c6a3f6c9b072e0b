// A recorded call as a case: its objects are built by their constructors.
#pragma once

#include <optional>

#include "pools/dynamic_pool.h"
#include "solver/input_factory.h"

namespace branchseed::solver {

// `plain` is the function's initial case, and keeps whatever cannot be rebuilt. Nothing unless some
// object of the call can.
std::optional<Case> reenact(InputFactory& factory, const ir::Scope& function, const Case& plain,
                            const pools::Call& call);

}  // namespace branchseed::solver
