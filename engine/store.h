// The store: a folder of operand logs, which are user data, and of caches, which are disposable.
//
//   .gitignore
//   cache/NAME
//   logs/TIME-PID-RANDOM.log
//
// Operands can be secrets, so all that is created here is private to its owner and ignored by git.
// Nothing is created until there is something to write.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pools/dynamic_pool.h"

namespace branchseed {

class Store {
 public:
  // An empty folder means no store: nothing is read or written.
  explicit Store(const std::string& folder);

  // Absolute, or empty.
  const std::string& folder() const { return folder_; }

  std::optional<std::string> read_cache(std::string_view name) const;
  // Replaces the file at one stroke. Returns false if it cannot be written.
  bool write_cache(std::string_view name, std::string_view bytes) const;

  // Adds the records that were written since the last call. Returns a sentence for each log that is
  // damaged or unreadable. Throws UsageError, after reading the others, if a log is from a newer
  // release.
  std::vector<std::string> read_logs(pools::DynamicPools& pools);

 private:
  struct Progress {
    std::uintmax_t size = 0;
    std::uintmax_t consumed = 0;
  };

  std::string folder_;
  std::map<std::string, Progress> logs_;
};

// Appends to a log that only this process writes; after a fork, the child starts its own.
class LogWriter {
 public:
  explicit LogWriter(const std::string& store);

  // Nothing is buffered, so a process that is killed loses nothing, and no descriptor stays open
  // for the program to close or inherit. Throws std::system_error.
  void append(std::string_view records);

 private:
  std::string store_;
  std::string path_;
  int process_ = 0;
};

}  // namespace branchseed
