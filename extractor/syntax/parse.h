// Source bytes to IR.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "extractor/ir.h"

namespace branchseed {

// Reads Python 3.8 to 3.14 in any declared encoding. Always returns a module: what could not be
// read is left out and named in its `problems`. Safe to call from several threads.
std::unique_ptr<const ir::Module> parse(std::string_view bytes);

// An empty module, with the reason as its one problem.
std::unique_ptr<const ir::Module> unread(std::string reason);

}  // namespace branchseed
