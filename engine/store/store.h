// The store: a folder of operand logs, which are user data, and of caches, which are disposable.
//
//   .gitignore
//   cache/NAME
//   logs/TIME-PID-RANDOM.log   What one process has recorded.
//   logs/compact-HASH.log      What has replaced other logs; see store/upkeep.h.
//   damaged/NAME.bin           The bytes of those that were no sound records.
//
// Operands can be secrets, so all that is created here is private to its owner and ignored by git.
// Nothing is created until there is something to write.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pools/log.h"

namespace branchseed {

class Store {
 public:
  // An empty folder means no store: nothing is read or written.
  explicit Store(const std::string& folder);

  // Absolute, or empty.
  const std::string& folder() const { return folder_; }

  std::optional<std::string> read_cache(std::string_view name) const;
  // Replaces the file at one stroke. Returns false if it cannot be written, or if the store is
  // from a newer release.
  bool write_cache(std::string_view name, std::string_view bytes) const;

  // Throws UsageError if a log is from a newer release. Such a store must be left as it is.
  void refuse_if_newer() const;

  // Adds the records that were written since the last call. Returns a sentence for each log that is
  // damaged or unreadable. Throws UsageError, after reading the others, if a log is from a newer
  // release. If a log that was read before is gone, so may its records be: then `start_over` is
  // called, which should empty the pools, and all logs are read.
  std::vector<std::string> read_logs(pools::DynamicPools& pools,
                                     const std::function<void()>& start_over = {},
                                     const pools::Judge& judge = {});
  // Makes the next read_logs() start over.
  void rewind() { is_rewound_ = true; }

 private:
  struct Progress {
    std::uintmax_t inode = 0;
    std::size_t size = 0;
    std::size_t consumed = 0;
    bool due = true;
  };

  bool mark_grown_logs();
  std::string refusal() const;

  std::string folder_;
  std::map<std::string, Progress> logs_;
  bool is_rewound_ = false;
  // Caches are written from several threads.
  mutable std::mutex refusal_mutex_;
  mutable std::optional<std::string> refusal_;  // Empty if no log is newer; nothing if unknown.
};

// Appends to a log that only this process writes; after a fork, the child starts its own.
class LogWriter {
 public:
  explicit LogWriter(const std::string& store);

  // Nothing is buffered, so a process that is killed loses nothing, and no descriptor stays open
  // for the program to close or inherit. It never waits: if its log is being replaced, it starts
  // another. Throws std::system_error.
  void append(std::string_view records);

  // Whether a log of its own was removed since the last call, so that what it wrote may be gone.
  bool has_lost_log();

 private:
  bool try_append(std::string_view records) const;

  std::string store_;
  std::string path_;
  int process_ = 0;
  bool lost_ = false;
};

}  // namespace branchseed
