// The two ways to serve. Each takes over SIGINT and SIGTERM, and returns at either.
#pragma once

#include <chrono>
#include <string>

#include "cli/rpc/service.h"

namespace branchseed::cli {

inline constexpr std::size_t kClients = 128;

// Also returns at the end of the input. Throws if that is not msgpack-RPC.
void serve_streams(rpc::Service& service);
// Each client has a thread of its own. See Link for `patience`.
void serve_socket(rpc::Service& service, const std::string& path, std::chrono::seconds patience);

}  // namespace branchseed::cli
