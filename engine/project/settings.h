// The [tool.branchseed] table of a pyproject.toml.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace branchseed {

struct Settings {
  std::string folder;  // Of the pyproject.toml. Empty if there is none, and these are the defaults.
  std::string source = ".";  // From the table, these two are absolute.
  std::string store = ".branchseed";
  std::vector<std::string> exclude;  // Patterns as in a .gitignore in `folder`.
  std::optional<std::vector<std::string>> secrets;
};

// Both throw UsageError for a table that is wrong.

// Nothing unless the folder itself has a pyproject.toml with the table.
std::optional<Settings> settings_in(const std::string& folder);
// The nearest in the folder or above it, no further than the top of its repository.
Settings settings_for(const std::string& folder);

// The current folder's. Throws UsageError if a table names one that does not exist.
std::string default_source();

// In quotes, and in ASCII. It is here so that only one file compiles toml++.
std::string toml_string(const std::string& utf8);

}  // namespace branchseed
