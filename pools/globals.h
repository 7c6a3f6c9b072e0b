// The globals whose values only a run can tell, where code compares with them or looks into them.
//
// A branch records its own operands. A table, pattern or token that is used a step earlier, as in
// `found = PATTERN.match(text)`, gets a dynamic pool of its own.
#pragma once

#include <string>
#include <vector>

#include "cfg/cfg.h"
#include "evaluator/program.h"

namespace branchseed::pools {

// Each is a name or a chain of attributes, in a function.
ir::Exprs runtime_globals(evaluator::Program& program, const ModuleSource& source,
                          const cfg::ModuleGraphs& graphs);

// Its pool's key in DynamicPools: "shop.cart:PRICES".
std::string global_id(const ModuleSource& source, const ir::Expr& dotted);

bool is_dotted(const ir::Expr& expr);
const ir::Expr& root_of(const ir::Expr& dotted);

// Whether a dotted name starts at a global, as the graph's scope sees it.
bool is_global(const cfg::Graph& graph, const ir::Expr& dotted);

// Whether the source alone says what a resolved name holds.
bool is_fixed(const evaluator::Program& program, const Value& value);

}  // namespace branchseed::pools
