#include "engine/solver/standard_library.h"

#include <algorithm>

#include "engine/project/disk.h"
#include "extractor/parse.h"

namespace branchseed::solver {
namespace {

// Empty if the program is no Python, and stands beside none.
std::string library_folder() {
  const std::optional<std::string> self = disk::real("/proc/self/exe");
  if (!self) return {};
  for (const std::string& program : {*self, disk::join(disk::parent(*self), "python3")}) {
    const std::optional<std::string> python = disk::real(program);
    if (!python || !disk::name(*python).starts_with("python3.")) continue;
    const std::string libraries = disk::join(disk::parent(disk::parent(*python)), "lib");
    std::string folder = disk::join(libraries, disk::name(*python));
    if (disk::is_file(disk::join(folder, "os.py"))) return folder;
  }
  return {};
}

}  // namespace

const ModuleSource* StandardLibrary::find(std::string_view name) {
  static const std::string kFolder = library_folder();
  const auto [entry, is_new] = files_.try_emplace(std::string(name));
  File& file = entry->second;
  if (is_new && !kFolder.empty()) {
    std::string relative(name);
    std::ranges::replace(relative, '.', '/');
    for (const bool is_package : {true, false}) {
      const disk::Content content =
          disk::read(disk::join(kFolder, relative + (is_package ? "/__init__.py" : ".py")));
      if (!content.error.empty()) continue;
      file.tree = parse(content.bytes);
      file.source = {std::string(name), is_package, file.tree.get()};
      break;
    }
  }
  return file.tree != nullptr ? &file.source : nullptr;
}

}  // namespace branchseed::solver
