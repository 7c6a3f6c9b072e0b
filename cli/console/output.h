// The program's two streams: results go to standard output, diagnostics to standard error.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

namespace branchseed::cli {

// Throws std::system_error if the result cannot be written, say to a full disk.
void print(std::string_view text);
void flush_results();

// One line each, with control characters escaped.
void set_up_diagnostics();
void inform(std::string_view message);
void warn(std::string_view message);
void complain(std::string_view message);

// A counter that is redrawn in place and wiped at the end. Only a terminal gets it.
std::function<void(std::size_t, std::size_t)> progress_of(const char* work, const char* units);

}  // namespace branchseed::cli
