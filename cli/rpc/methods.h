// What a client can call.
#pragma once

#include "cli/rpc/params.h"
#include "cli/rpc/service.h"
#include "cli/rpc/writer.h"

namespace branchseed::rpc {

// Writes the result as one value. It may have written a part of that when it throws.
void call(Client& client, std::string_view method, const Node& params, Writer& out);

}  // namespace branchseed::rpc
