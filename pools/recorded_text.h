// Recorded values as people read them.
#pragma once

#include <string>

#include "value/value.h"

namespace branchseed::pools {

// As to_source(), but what could not be recorded is `?`, and a container of which only the first
// items were kept ends in `...`.
std::string recorded_text(const Value& value);

}  // namespace branchseed::pools
