// Results as JSON documents: ASCII only, with U+FFFD for bytes that are not UTF-8.
#pragma once

#include <string>
#include <vector>

#include "engine/engine.h"

namespace branchseed {
struct ContextInfo;
struct ContextReport;
}  // namespace branchseed

namespace branchseed::cli {

std::string as_json(const IndexReport& report);
std::string as_json(const std::vector<BranchInfo>& branches);
std::string as_json(const SeedReply& reply);
std::string as_json(const std::vector<ContextInfo>& contexts);
std::string as_json(const ContextReport& report);

}  // namespace branchseed::cli
