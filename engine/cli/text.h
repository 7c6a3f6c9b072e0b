// Results as text for people, with control characters escaped.
#pragma once

#include <string>
#include <vector>

#include "engine/engine.h"

namespace branchseed::cli {

std::string as_text(const FileProblem& problem);  // Without a line break.
std::string as_text(const IndexReport& report);
std::string as_text(const std::vector<BranchInfo>& branches);
// `branches` are those of the goal, and there is at least one.
std::string as_text(const SeedReply& reply, const std::vector<BranchInfo>& branches, bool outcome);

}  // namespace branchseed::cli
