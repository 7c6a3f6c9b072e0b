// Why an outcome was never taken, and which such outcomes are worth the most.
#pragma once

#include <span>

#include "cfg/source_set.h"
#include "features/inspection/inspection.h"

namespace branchseed::inspection {

// Sets the `approach` of a file's branches, and what lies `behind` each outcome. The report's page
// does the same for the context that its reader picks; see report/page/model.js.
void diagnose(const SourceFile& file, std::span<BranchView> branches);

struct GoalRef {
  std::size_t file = 0;
  cfg::BranchIndex branch = 0;
  bool outcome = true;
};

// The outcomes in focus that were never taken, the most promising first: by their best seed, then
// those that are next on some run's way, then by how much lies behind them.
std::vector<GoalRef> open_goals(const Inspection& inspection);

// 0 with a checked seed, 1 with another, 2 if none was searched for, 3 if none was found.
int prospect(const OutcomeView& outcome);

}  // namespace branchseed::inspection
