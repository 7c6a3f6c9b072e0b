// Which files make up the source. Paths are absolute.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/project/tracked.h"

namespace branchseed {

class SourceTree {
 public:
  struct Scan {
    std::vector<std::string> files;                 // Sorted.
    std::map<std::string, std::string> unreadable;  // Folders, with the reason.
  };

  // Throws UsageError unless the source is a file or a folder.
  explicit SourceTree(const std::string& source);

  const std::string& source() const { return source_; }
  const std::string& folder() const { return folder_; }
  std::string relative(const std::string& file) const;

  // Walks the source. A file that several links lead to is listed once.
  Scan scan();
  // The file's path as scan() spells it, or nothing if scan() leaves it out.
  std::optional<std::string> member(const std::string& path) const;
  // The file that a user means by FILE, even one that scan() leaves out. Throws UsageError.
  std::string named(std::string_view file) const;

  // What stands for the file in its branches' ids: its path from its import root, which does not
  // depend on the source. Where two files have the same, it is the path from the source folder.
  // Safe to call from several threads.
  std::string id_path(const std::string& file);
  // Makes id_path() notice new and deleted files.
  void forget();

 private:
  using IdPaths = std::map<std::string, std::string>;

  std::optional<std::string> inside(const std::string& path) const;
  IdPaths id_paths_of(const std::vector<std::string>& files) const;
  Scan walk() const;

  std::string source_;
  std::string folder_;
  mutable TrackedFiles tracked_;
  std::mutex mutex_;
  IdPaths id_paths_;  // As of the last walk.
};

}  // namespace branchseed
