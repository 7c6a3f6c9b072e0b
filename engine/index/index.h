// The summaries of the source's files: from memory, else from the store, else made in parallel.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/index/summary.h"
#include "engine/store/store.h"
#include "engine/system/threads.h"

namespace branchseed {

class Index {
 public:
  struct Entry {
    std::string file;  // Absolute.
    std::string id_path;
    FileSummary summary;
    bool reused = false;
    std::uint64_t look = 0;  // When it was last found to be current.
    bool is_listed = false;  // In by_id_, or waiting to be.
  };

  Index(SourceTree& tree, Contents& contents, const Store& store);

  // Until this is called, a summary that was current is taken to be so still.
  void look_again() { ++look_; }

  // Current summaries of the files, in their order. An entry lives as long as the index.
  std::vector<const Entry*> of(const std::vector<std::string>& files,
                               const Progress& progress = {});
  const Entry& of(const std::string& file) { return *of(std::vector{file}).front(); }

  // Indexes the whole source only if no summary, however old, knows the id.
  std::optional<std::string> file_with(std::string_view id);
  // The entry in memory that last had the branch or global, however old. It reads nothing.
  const Entry* last_with(const std::string& id);

 private:
  void update(Entry& entry);

  SourceTree& tree_;
  Contents& contents_;
  const Store& store_;
  std::uint64_t look_ = 1;
  std::unordered_map<std::string, Entry> entries_;
  std::unordered_map<std::string, const Entry*> by_id_;  // Where each id was last seen.
  std::set<Entry*> unlisted_;
};

}  // namespace branchseed
