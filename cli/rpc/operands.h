// What a client saw at a branch, as plain msgpack values, into the dynamic pool.
#pragma once

#include <span>
#include <string_view>

#include "cli/rpc/params.h"
#include "engine/engine.h"

namespace branchseed::rpc {

struct Sighting {
  bool outcome = false;
  std::span<const Node> operands;
  std::span<const msgpack::object_kv> arguments;
  std::string start;
};

// In memory only, and within the recorder's bounds. The target must name one branch.
void add_sighting(Engine& engine, std::string_view target, const Sighting& sighting);

}  // namespace branchseed::rpc
