// The documents of `show --json`.
#pragma once

#include <string>

#include "features/inspection/inspection.h"

namespace branchseed::cli {

// Lists the branches in focus, or else the goals that were never taken.
std::string as_json(const inspection::Inspection& inspection, bool uncovered);

}  // namespace branchseed::cli
