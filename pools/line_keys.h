// Names for a file's lines, by which the log says what a context executed.
//
// A line number would point at other code after any edit above it. So a key hashes the line's
// tokens, the headers of the blocks around it, and its ordinal among equals in its block. Like a
// branch's id, it survives edits elsewhere; an edited line, and all that an edited `if` or loop
// header controls, count as not executed. Stores keep keys, so the hash must not change.
#pragma once

#include <cstdint>
#include <vector>

#include "extractor/ir.h"
#include "pools/dynamic_pool.h"

namespace branchseed::pools {

struct KeyedLine {
  std::uint32_t line = 0;  // Where a logical line starts, from 1.
  LineKey key = 0;         // No two in a file are equal.
};

// In source order. Only the module's `text` and `line_starts` are read.
std::vector<KeyedLine> line_keys(const ir::Module& module);

}  // namespace branchseed::pools
