// Results as JSON documents: ASCII only, with U+FFFD for bytes that are not UTF-8.
#pragma once

#include <string>
#include <vector>

#include "engine/engine.h"

namespace branchseed {
struct ContextInfo;
struct ContextReport;
namespace web {
struct Way;
}
namespace inspection {
struct Inspection;
}
}  // namespace branchseed

namespace branchseed::cli {

std::string as_json(const IndexReport& report);
std::string as_json(const std::vector<BranchInfo>& branches);
std::string as_json(const SeedReply& reply, const web::Way* request);
std::string as_json(const std::vector<ContextInfo>& contexts);
std::string as_json(const ContextReport& report);
// Lists the branches in focus, or else the goals that were never taken.
std::string as_json(const inspection::Inspection& inspection, bool uncovered);

}  // namespace branchseed::cli
