// The calls that have led to a file's branches. They are large, so they are read only on request.
#pragma once

#include <string_view>
#include <vector>

#include "engine/engine.h"
#include "pools/log.h"

namespace branchseed {

// Past the secrets filter, without repeats, and in an order that does not depend on the logs'.
std::vector<pools::Call> recorded_calls(Engine& engine, std::string_view file);

}  // namespace branchseed
