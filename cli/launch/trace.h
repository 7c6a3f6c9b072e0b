// `branchseed trace`: runs a command with the recorder loaded into each Python that it starts.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace branchseed {

struct TraceOptions {
  std::string source;
  std::string store;
  std::string context;
  std::vector<std::string> command;    // Not empty.
  std::optional<std::string> secrets;  // A list with commas. By default, the configured one.
};

// Returns the command's exit status. Throws UsageError for a wrong source, store or command.
int run_trace(const TraceOptions& options);

}  // namespace branchseed
