// The baseline: one pool for a whole module, drawn from uniformly.
#pragma once

#include <string_view>
#include <vector>

#include "cfg/cfg.h"
#include "evaluator/program.h"
#include "pools/dynamic_pool.h"

namespace branchseed::pools {

struct Constant {
  Value value;  // It has a to_source().
  bool is_recorded = false;
};

// The module's literals, the values of the named constants that it uses, their elements, and then
// the operands recorded in it. Each is there once.
std::vector<Constant> global_pool(evaluator::Program& program, const ModuleSource& source,
                                  const cfg::ModuleGraphs& graphs, const DynamicPools& recorded);

// The same order for the same key, on every machine.
void shuffle(std::vector<Constant>& pool, std::string_view key);

}  // namespace branchseed::pools
