// A file's bytes to the text that Python would compile.
#pragma once

#include "extractor/ir.h"

namespace branchseed::syntax {

// Sets the module's `text`, `line_starts` and `continuations`, and adds its problems. Returns the
// ascending offsets at which U+FFFD stands for a null byte or for bytes that could not be decoded.
std::vector<std::uint32_t> decode(std::string_view bytes, ir::Module& module);

}  // namespace branchseed::syntax
