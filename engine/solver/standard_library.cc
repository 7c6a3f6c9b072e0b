#include "engine/solver/standard_library.h"

#include <algorithm>

#include "engine/project/disk.h"
#include "engine/project/interpreter.h"
#include "extractor/parse.h"

namespace branchseed::solver {

const ModuleSource* StandardLibrary::find(std::string_view name) {
  const std::string& folder = standard_library_folder();
  const auto [entry, is_new] = files_.try_emplace(std::string(name));
  File& file = entry->second;
  if (is_new && !folder.empty()) {
    std::string relative(name);
    std::ranges::replace(relative, '.', '/');
    for (const bool is_package : {true, false}) {
      const disk::Content content =
          disk::read(disk::join(folder, relative + (is_package ? "/__init__.py" : ".py")));
      if (!content.error.empty()) continue;
      file.tree = parse(content.bytes);
      file.source = {std::string(name), is_package, file.tree.get()};
      break;
    }
  }
  return file.tree != nullptr ? &file.source : nullptr;
}

}  // namespace branchseed::solver
