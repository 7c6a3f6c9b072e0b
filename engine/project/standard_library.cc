#include "engine/project/standard_library.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "engine/system/disk.h"
#include "engine/system/interpreter.h"
#include "extractor/syntax/parse.h"

namespace branchseed {

const ModuleSource* standard_module(std::string_view name) {
  struct File {
    std::unique_ptr<const ir::Module> tree;
    ModuleSource source;
  };
  static std::mutex mutex;
  static std::map<std::string, File> files;
  const std::lock_guard lock(mutex);
  const std::string& folder = standard_library_folder();
  const auto [entry, is_new] = files.try_emplace(std::string(name));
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

}  // namespace branchseed
