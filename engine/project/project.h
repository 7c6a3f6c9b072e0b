// The modules that can be imported along one search path, each parsed when it is first read.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "cfg/source_set.h"
#include "engine/project/contents.h"
#include "engine/project/imports.h"
#include "engine/project/standard_library.h"
#include "engine/project/tree.h"

namespace branchseed {

// What an import found. An analysis holds for as long as each of its imports would find the same.
struct Lookup {
  enum class Found : std::uint8_t { kNothing, kModule, kPackage, kNamespace };
  std::string name;
  Found found = Found::kNothing;
  std::uint64_t hash = 0;  // 0 if it was not read.
  bool operator==(const Lookup&) const = default;
};

bool still_hold(const std::vector<Lookup>& lookups, const SearchPath& path, Contents& contents);

// For one thread at a time. Projects on several threads may share the tree and the contents.
class Project final : public SourceSet {
 public:
  Project(SourceTree& tree, Contents& contents, SearchPath path);

  // The file must be under the first folder of the search path.
  const SourceFile& open(const std::string& file);
  const ModuleSource* find(std::string_view name) override;
  const ModuleSource* locate(std::string_view name) override;
  void read(const ModuleSource& located) override;
  const SourceFile& file_of(const ModuleSource& source) override;
  const ModuleSource* find_standard(std::string_view name) override {
    return standard_module(name);
  }

  const std::vector<Lookup>& lookups() const { return lookups_; }
  // Whether a new project would give the same answers as this one has given.
  bool is_current();

 private:
  struct Module {
    std::string path;                   // Absolute. Empty for a namespace package.
    std::optional<std::size_t> lookup;  // That found it.
    Parsed parsed;
    std::string id_path;  // Empty until the graphs are built.
    SourceFile file;
  };

  Module& add(std::string_view name, const std::string& path, bool is_package);
  void read(Module& module);
  const SourceFile& with_graphs(Module& module);

  SourceTree& tree_;
  Contents& contents_;
  SearchPath path_;
  std::deque<Module> modules_;
  std::map<std::string, Module*, std::less<>> by_name_;  // Null where there is none.
  std::unordered_map<std::string, Module*> opened_;      // By path.
  std::vector<Lookup> lookups_;
};

}  // namespace branchseed
