// Which literals count, and as what.
#pragma once

#include <vector>

#include "extractor/ir.h"
#include "features/contexts/strings/strings.h"

namespace branchseed::strings {

struct Literal {
  std::uint32_t offset = 0;
  Pair pair;
};

// In source order.
std::vector<Literal> tested_literals(const ir::Module& module);

}  // namespace branchseed::strings
