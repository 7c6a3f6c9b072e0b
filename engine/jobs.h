// How many goals are shared out among the cores: in jobs, each of which has a workspace to itself.
//
// A search builds on the earlier ones of its job. So a job is in source order, and the split
// depends on neither the cores nor the timing.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/index/index.h"

namespace branchseed {

struct IndexedGoal {
  const Index::Entry* entry = nullptr;
  cfg::BranchIndex branch = 0;
  bool outcome = true;
};

// It refers to nothing in the index, and so may outlast a look at the disk.
struct Job {
  std::string file;
  SearchPath path;
  std::vector<std::size_t> goals;  // Their positions among those that were split.
};

// The largest first. The goals of one function stay together, unless they are very many.
std::vector<Job> split_into_jobs(const SourceTree& tree, std::span<const IndexedGoal> goals);

}  // namespace branchseed
