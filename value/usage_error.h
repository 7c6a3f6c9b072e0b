#pragma once

#include <stdexcept>

namespace branchseed {

// A mistake in what the user asked for. Its message is one sentence that says what to do.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace branchseed
