// Which files git tracks, by asking it.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace branchseed {

// Git runs at the first question about a repository, and again only when its index has changed.
// Safe to call from several threads.
class TrackedFiles {
 public:
  // Whether the path, or anything inside it, is tracked by the repository whose top folder is
  // given.
  bool holds(const std::string& repository, const std::string& path);
  // The `.git` of each repository that git could not list, with the reason.
  std::map<std::string, std::string> failures();

 private:
  struct Listing {
    std::pair<std::int64_t, std::uintmax_t> index;  // Its time and size.
    std::vector<std::string> paths;                 // Sorted.
    std::string error;
  };

  std::mutex mutex_;
  std::map<std::string, Listing> listings_;
};

}  // namespace branchseed
