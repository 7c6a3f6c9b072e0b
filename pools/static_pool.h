// What the source says about one branch, listed for people. The solver needs no such list: it meets
// the same values as it evaluates.
#pragma once

#include <string>
#include <vector>

#include "cfg/cfg.h"
#include "evaluator/program.h"

namespace branchseed::pools {

// Python expressions, each once: the condition's literals and named constants after folding, table
// keys, enum members, boundaries, texts that fit its pattern and the types that it tests for; then
// the same for the definitions that reach it.
std::vector<std::string> static_pool(evaluator::Program& program, const ModuleSource& source,
                                     const cfg::ModuleGraphs& graphs, const cfg::Branch& branch);

}  // namespace branchseed::pools
