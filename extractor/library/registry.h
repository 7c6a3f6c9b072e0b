// The table of primitives that each file of the library contributes.
#pragma once

#include <span>
#include <vector>

#include "extractor/library/library.h"

namespace branchseed::library {

using Primitives = std::span<const Primitive>;

// Every primitive that find() knows, in no particular order.
std::vector<const Primitive*> all_primitives();

}  // namespace branchseed::library
