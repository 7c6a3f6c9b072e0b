// What is left out of a source: build output and what .gitignore files match, unless git tracks it,
// and what `exclude` in the settings matches.
#pragma once

#include <memory>
#include <string>

#include "engine/project/tracked.h"

namespace branchseed {

// The top folder of the repository that holds the folder. Empty if there is none.
std::string repository_of(std::string folder);

// The rules in force in one folder. Copies are cheap.
class IgnoreRules {
 public:
  // The rules in a source's top folder. If those above it in its repository ignore the folder
  // itself, then whoever names it means to look past them, and it inherits none.
  static IgnoreRules at_top(const std::string& folder, TrackedFiles& tracked);

  // The rules in a subfolder, with those of its own .gitignore and pyproject.toml.
  IgnoreRules entering(const std::string& folder) const;
  bool ignores(const std::string& path, bool is_folder) const;
  // Never runs git.
  bool ignores_if_untracked(const std::string& path, bool is_folder) const;

 private:
  struct File;

  explicit IgnoreRules(TrackedFiles& tracked) : tracked_(&tracked) {}
  void add_rules_of(const std::string& folder);

  TrackedFiles* tracked_;
  std::shared_ptr<const File> patterns_;  // The innermost, of both kinds.
  std::shared_ptr<const File> excludes_;  // Of the settings alone.
  std::string repository_;
  bool only_tracked_ = false;  // The folder itself is ignored.
};

}  // namespace branchseed
