// `branchseed trace`: runs a command with the recorder loaded into each Python that it starts.
#pragma once

#include "cli/console/command.h"

namespace branchseed::cli {

// Returns the command's exit status. Throws UsageError for a wrong source, store or command.
int run_trace(const Arguments& arguments);

}  // namespace branchseed::cli
