// The options of commands that write a file.
#pragma once

#include <string>

#include "cli/console/command.h"
#include "engine/output/destination.h"

namespace branchseed::cli {

Option force_option();

// `file` is a module that the command is about, spelt as a FILE is.
output::Options output_options(const Arguments& arguments, const std::string& file = {});

}  // namespace branchseed::cli
