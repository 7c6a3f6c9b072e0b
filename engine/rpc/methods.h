// What a client can call.
#pragma once

#include "engine/rpc/params.h"
#include "engine/rpc/service.h"
#include "engine/rpc/writer.h"

namespace branchseed::rpc {

// Writes the result as one value. It may have written a part of that when it throws.
void call(Client& client, std::string_view method, const Node& params, Writer& out);

}  // namespace branchseed::rpc
