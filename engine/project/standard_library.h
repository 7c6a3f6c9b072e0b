// The source of the standard library, where the Python that we were installed with has it.
//
// The evaluator reads its pure modules as it reads the project's, and so follows an input through
// `ipaddress` or `shlex` without a model of our own. Python is not started for this.
#pragma once

#include "extractor/loader.h"

namespace branchseed {

// Each module is parsed once, and shared by all threads for as long as the process lives.
const ModuleSource* standard_module(std::string_view name);

}  // namespace branchseed
