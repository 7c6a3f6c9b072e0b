// Where a file's imports are looked for, worked out from the folders around it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "extractor/ir.h"

namespace branchseed {

bool is_regular_package(const std::string& folder);

// The folder from which the files of `folder` are imported: the top package's parent, the `src` or
// `site-packages` above a namespace package, else the folder itself.
std::string import_root(const std::string& folder);

// A namespace package looks like any folder. Only the imports inside it give it away.
struct ImportHints {
  std::vector<std::string> absolute;  // The first two parts of each dotted name.
  std::uint32_t level = 0;            // The most leading dots.
};
ImportHints import_hints(const ir::Module& module);

// As `sys.path`. A file's own module name counts from the first.
using SearchPath = std::vector<std::string>;
SearchPath search_path(const std::string& file, const ImportHints& hints,
                       const std::string& source_folder);

struct ModuleLocation {
  std::string file;                  // Empty for a namespace package.
  std::vector<std::string> folders;  // Those of a package.
  bool operator==(const ModuleLocation&) const = default;
};
std::optional<ModuleLocation> locate_module(const SearchPath& path, std::string_view name);

// Dotted. The file must be under the root.
std::string module_name(const std::string& file, const std::string& root);

}  // namespace branchseed
