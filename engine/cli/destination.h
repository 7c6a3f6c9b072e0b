// The file of `-o`, for a result that may hold recorded values.
#pragma once

#include <string>
#include <string_view>

namespace branchseed::cli {

// Throws UsageError if the path cannot be written, so that no long work is done in vain.
void check_destination(const std::string& path);

// Replaces the file at one stroke with one that only its owner can read. A link is followed, and a
// device or a pipe is written to as it is. Throws std::system_error.
void write_private(const std::string& path, std::string_view bytes);

}  // namespace branchseed::cli
