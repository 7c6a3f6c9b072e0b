// Which names each scope binds, and whether it is a generator.
#pragma once

#include "extractor/ir.h"

namespace branchseed::syntax {

// Sets `locals` and `is_generator` of every scope, whose `globals` and `nonlocals` must be known.
void bind_names(ir::Module& module);

}  // namespace branchseed::syntax
