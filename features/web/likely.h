// The way that a served request most likely goes at a condition that the evaluator cannot know:
// what was looked up is found, and a guard lets it pass.
#pragma once

#include "cfg/cfg.h"
#include "pools/dynamic_pool.h"

namespace branchseed::web {

// Marks those outcomes as the only ones taken, which is what a solver's RecordedGuide goes by.
void mark_likely_outcomes(const cfg::ModuleGraphs& graphs, pools::DynamicPools& pools);

}  // namespace branchseed::web
