// Follows the names that units read to the units that give them values, across imports. Files are
// read as they are needed: from memory, else from the store, else parsed.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/index/outline.h"
#include "engine/project/contents.h"
#include "engine/project/tree.h"
#include "engine/store/store.h"

namespace branchseed {

class Linker {
 public:
  using Id = std::uint32_t;  // Of a unit, among those of all files.
  using Ids = std::vector<Id>;

  struct File {
    std::string path;
    std::string id_path;
    const Outline* outline = nullptr;
    SearchPath search;
    std::string package;  // From which relative imports count.
    Id first = 0;
    std::unordered_map<std::string_view, Ids> by_name;
    std::unordered_map<std::string, Ids> resolved;
  };

  Linker(SourceTree& tree, Contents& contents, const Store& store)
      : tree_(tree), contents_(contents), store_(store) {}

  File& open(const std::string& path);
  std::size_t size() const { return homes_.size(); }
  File& file_of(Id id) { return *homes_[id]; }
  const Unit& unit(Id id) const { return homes_[id]->outline->units[id - homes_[id]->first]; }

  // The units behind one of Unit::uses that starts with a global, and the imports on the way.
  const Ids& resolve(File& file, const std::string& dotted);

  bool has_changed(const std::string& path);
  // Whether a new linker would give the same answers as this one has given.
  bool is_current();
  // Forgets all files and ids. The outlines stay, for the files that have not changed.
  void clear();

 private:
  struct Search {
    Ids found;
    std::set<std::pair<const File*, std::string>> asked;
  };

  const Outline& outline(const std::string& path, const std::string& id_path);
  const std::optional<ModuleLocation>& locate(const File& importer, const std::string& module);
  bool is_followed(const File& importer, const std::string& module, const std::string& path) const;
  bool find_in_file(File& file, const std::string& dotted, Search& search);
  bool find_imported(File& file, const Unit& import, const std::string& rest, Search& search);
  bool find_in_module(File& importer, const std::string& module, const std::string& dotted,
                      Search& search);

  SourceTree& tree_;
  Contents& contents_;
  const Store& store_;
  std::unordered_map<std::string, Outline> outlines_;  // By path.
  std::unordered_map<std::string, File> files_;        // Likewise.
  std::vector<File*> homes_;                           // By id.
  std::map<SearchPath, std::unordered_map<std::string, std::optional<ModuleLocation>>> located_;
};

}  // namespace branchseed
