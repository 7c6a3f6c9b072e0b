// The command line, read against the commands' declarations.
#pragma once

#include <string>
#include <vector>

#include "cli/console/command.h"

namespace branchseed::cli {

struct Call {
  const Command* command = nullptr;  // Null if there is only `text` to print: help, or the version.
  Arguments arguments;
  std::string text;
};

// `words` are those after the program's name. Throws UsageError.
Call parse_arguments(const std::vector<Command>& commands, std::vector<std::string> words);

}  // namespace branchseed::cli
