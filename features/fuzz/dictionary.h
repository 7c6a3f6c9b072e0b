// The dictionary files of libFuzzer and AFL++: one quoted token a line.
#pragma once

#include <vector>

#include "features/fuzz/export.h"
#include "features/fuzz/tokens.h"

namespace branchseed::fuzz {

// Sets `dictionary` and `tokens`.
void write_dictionary(const std::vector<Token>& ranked, const Request& request, Export& result);

}  // namespace branchseed::fuzz
