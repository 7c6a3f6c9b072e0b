#include "cli/console/output.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "value/printable.h"

namespace branchseed::cli {
namespace {

[[noreturn]] void fail_to_write() {
  throw std::system_error(errno, std::generic_category(), "Cannot write the result");
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_to_write();
}

void flush_results() {
  if (std::fflush(stdout) != 0) fail_to_write();
}

void set_up_diagnostics() {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("branchseed"));
  spdlog::set_pattern("%n: %v");
}

void inform(std::string_view message) { spdlog::info(printable(message)); }

void warn(std::string_view message) { spdlog::warn("warning: " + printable(message)); }

void complain(std::string_view message) { spdlog::error(printable(message)); }

std::function<void(std::size_t, std::size_t)> progress_of(const char* work, const char* units) {
  return [=](std::size_t done, std::size_t total) {
    if (!::isatty(STDERR_FILENO)) return;
    std::fputs("\r\033[K", stderr);
    if (done < total) std::fprintf(stderr, "%s: %zu of %zu %s", work, done, total, units);
  };
}

}  // namespace branchseed::cli
