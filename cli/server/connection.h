// Carries one conversation over file descriptors.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>

#include "cli/rpc/service.h"

namespace branchseed::cli {

// Responses that a client has not read. Past this, its further requests wait.
inline constexpr std::size_t kUnreadBytes = std::size_t{8} << 20;

struct Link {
  int input = -1;
  int output = -1;
  int stop = -1;                  // Becomes readable when the server is to end.
  std::size_t largest_write = 0;  // That cannot block once the output is ready.
  // How long the client may stall in a message, or at kUnreadBytes. Idling is no stall.
  std::optional<std::chrono::milliseconds> patience;
};

// Returns when the client has left or was dropped, or at the stop; false if it did not speak
// msgpack-RPC. Throws std::system_error for any other trouble with the descriptors.
bool converse(rpc::Service& service, const Link& link);

}  // namespace branchseed::cli
