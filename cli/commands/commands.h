// The program's commands. Each is defined in this folder.
#pragma once

#include <vector>

#include "cli/console/command.h"

namespace branchseed::cli {

// In the order of the help.
std::vector<Command> all_commands();

}  // namespace branchseed::cli
