// The patterns of .gitignore files, and of `exclude` in the settings.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace branchseed {

// The rules in force in one folder. Copies are cheap.
class IgnoreRules {
 public:
  // What a folder inherits from those above it in its repository. If they ignore the folder itself,
  // then whoever names it means to look past them, and it inherits nothing.
  static IgnoreRules above(const std::string& folder);

  // These rules, and those of the folder's own .gitignore and pyproject.toml.
  IgnoreRules entering(const std::string& folder) const;
  bool ignores(const std::string& path, bool is_folder) const;

 private:
  struct File;
  std::shared_ptr<const File> innermost_;
};

}  // namespace branchseed
