// Stamps say which code made a record, so that it counts for that code only.
//
// A unit's stamp hashes its syntax and that of all the units that it reads, directly or not, in
// its own file and in those that imports lead to. An attribute's object is seldom known, so `x.f`
// reads the `f` of every class that is in sight: defined or imported by the unit's file, or named
// by anything that the unit reads. Callers choose the inputs and do not count, but the
// globals that the file passes to the unit do.
//
// Stores keep stamps, so a change to any hash makes what they recorded stale.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/project/contents.h"
#include "engine/project/tree.h"
#include "engine/store/store.h"

namespace branchseed {

struct FileStamps {
  // A line outside every unit, such as an import's, has the code 0.
  pools::Stamp at(std::uint32_t line) const {
    return {id_path, line < by_line.size() ? by_line[line] : 0};
  }

  std::string id_path;
  std::vector<std::uint64_t> by_line;
};

class Stamps {
 public:
  Stamps(SourceTree& tree, Contents& contents, const Store& store);
  ~Stamps();

  // Until this is called, the files that were read are taken not to have changed.
  void refresh();
  // Grows when refresh() finds a change.
  std::uint64_t generation() const { return generation_; }

  // The path is absolute. Refreshes if this very file has changed. The result lasts for as long
  // as the generation.
  const FileStamps& of(const std::string& file);
  // Whether some unit of the file has that stamp. It works out far less than of().
  bool has(const std::string& file, std::uint64_t code);

 private:
  class Graph;

  std::unique_ptr<Graph> graph_;
  std::uint64_t generation_ = 0;
};

}  // namespace branchseed
