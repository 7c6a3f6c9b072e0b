// A Schemathesis configuration that binds each field's values to its operation.
#pragma once

#include <string>

#include "engine/engine.h"

namespace branchseed::web {

// TOML. `entry` is a handler's name or "METHOD /path"; empty for all. Throws UsageError if there is
// no such operation.
std::string schemathesis_config(Engine& engine, const std::string& entry);

}  // namespace branchseed::web
