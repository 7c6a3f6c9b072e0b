// Seeds for everything that one function reaches, for a generator that calls only that function.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/engine.h"

namespace branchseed {

// A list for each goal, the nearest goal first; the best seed first in each. The function is given
// as its code object has it. Nothing if the file has no such function.
std::optional<std::vector<std::vector<Seed>>> function_seeds(Engine& engine,
                                                             const std::string& file,
                                                             const std::string& name,
                                                             std::uint32_t line);

}  // namespace branchseed
