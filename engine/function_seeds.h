// Seeds for everything that one function reaches, for a generator that calls only that function.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/engine.h"

namespace branchseed {

// A list for each goal, the nearest goal first; the best seed first in each. Each way to crash is
// one more goal. The function is given as its code object has it. Nothing if the file has no such
// function.
std::optional<std::vector<std::vector<Seed>>> function_seeds(Engine& engine,
                                                             const std::string& file,
                                                             const std::string& name,
                                                             std::uint32_t line);

// Calls of the function that crash, one for each operation that raises; see solver/crashes.h. It is
// named as entry_lookup.h says. Without starts, they begin from seeds for its branches.
SeedReply crash_seeds(Engine& engine, const std::string& function, SeedQuery query);

}  // namespace branchseed
