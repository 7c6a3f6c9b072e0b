// Results as text for people, with control characters escaped.
#pragma once

#include <string>
#include <vector>

#include "engine/engine.h"

namespace branchseed::web {
struct Way;
}

namespace branchseed::cli {

// "1 file", "2 files".
std::string counted(std::size_t count, std::string_view noun, std::string_view plural = "s");

std::string as_text(const FileProblem& problem);  // Without a line break.
std::string as_text(const IndexReport& report);
std::string as_text(const std::vector<BranchInfo>& branches);
// `branches` are those of the goal, and there is at least one.
std::string as_text(const SeedReply& reply, const std::vector<BranchInfo>& branches, bool outcome);
std::string as_text(const SeedReply& reply, std::string_view goal);
std::string as_text(const web::Way& request);

}  // namespace branchseed::cli
