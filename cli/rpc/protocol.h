// The server's limits and errors. docs/rpc.md describes the protocol.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace branchseed::rpc {

// Grows only with a change that breaks clients. New methods, parameters and fields do not.
inline constexpr int kProtocol = 1;

inline constexpr std::size_t kMessageBytes = std::size_t{8} << 20;
inline constexpr std::size_t kMessageValues = 500'000;
inline constexpr std::size_t kMessageDepth = 64;
// A message that claims more is taken for noise, whose end is not worth waiting for.
inline constexpr std::size_t kSkippableBytes = std::size_t{256} << 20;
inline constexpr std::size_t kStrayMessages = 16;  // In a row, with no id to answer to.

inline constexpr std::size_t kNameBytes = 4'096;  // Of a target, a path or any other name.
inline constexpr std::size_t kCodeBytes = std::size_t{1} << 20;  // Of a call or a test case.
inline constexpr std::size_t kStarts = 1'000;
inline constexpr std::size_t kBatchRequests = 10'000;
inline constexpr std::size_t kBatchReplyBytes = std::size_t{64} << 20;
inline constexpr std::size_t kTriedBytes = std::size_t{256} << 20;
inline constexpr std::size_t kGroups = 64;
// Together they fit into a pipe that nobody reads.
inline constexpr std::size_t kWarnings = 100;
inline constexpr std::size_t kWarningBytes = 500;

// An error's code. Clients may rely on these.
inline constexpr std::string_view kMalformed = "malformed";
inline constexpr std::string_view kTooLarge = "too_large";
inline constexpr std::string_view kAbandoned = "abandoned";
inline constexpr std::string_view kUnknownMethod = "unknown_method";
inline constexpr std::string_view kUsage = "usage";
inline constexpr std::string_view kBusy = "busy";
inline constexpr std::string_view kFailed = "failed";

struct Fault {
  std::string_view code;
  std::string message;  // One sentence.

  // As it is sent. Some clients' libraries take nothing but a string for an error.
  std::string text() const { return std::string(code) + ": " + message; }
};

// What the exception that is being handled means to a client.
Fault current_fault();

// A client's word, quoted for a message, and cut if it is long.
std::string quote(std::string_view word);

}  // namespace branchseed::rpc
