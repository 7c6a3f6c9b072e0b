// Where modules are and what their files hold: a hash of each, and its IR on demand. Safe to use
// from several threads.
#pragma once

#include <cstdint>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "engine/project/imports.h"
#include "engine/system/disk.h"
#include "extractor/ir.h"

namespace branchseed {

struct Parsed {
  std::uint64_t hash = 0;
  std::shared_ptr<const ir::Module> module;   // Has a problem if the file cannot be read.
  std::shared_ptr<const ir::Names> changing;  // Each importer would work it out again.
};

class Contents {
 public:
  // Until this is called, a file that was read is taken not to have changed.
  void look_again();

  std::uint64_t hash(const std::string& file);
  Parsed parsed(const std::string& file);
  std::optional<ModuleLocation> located(const SearchPath& path, std::string_view name);

 private:
  struct Seen {
    std::uint64_t look = 0;
    std::optional<disk::Stamp> stamp;
    std::uint64_t hash = 0;
  };

  struct Parse {
    std::shared_future<Parsed> result;
    std::size_t bytes = 0;  // Of the source.
    std::uint64_t last_use = 0;
  };

  void make_room();

  std::mutex mutex_;
  std::uint64_t look_ = 1;
  std::unordered_map<std::string, Seen> seen_;
  // By file and hash. Equal files do not share a module, as its address tells them apart.
  std::map<std::pair<std::string, std::uint64_t>, Parse> parses_;
  std::size_t parsed_bytes_ = 0;
  std::uint64_t uses_ = 0;
  std::map<SearchPath, std::map<std::string, std::optional<ModuleLocation>, std::less<>>> located_;
};

}  // namespace branchseed
