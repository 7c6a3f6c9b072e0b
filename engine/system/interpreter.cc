#include "engine/system/interpreter.h"

#include <charconv>

#include "engine/system/disk.h"

namespace branchseed {
namespace {

constexpr std::string_view kPrefix = "python3.";

std::string find_library() {
  const std::optional<std::string> self = disk::real("/proc/self/exe");
  if (!self) return {};
  for (const std::string& program : {*self, disk::join(disk::parent(*self), "python3")}) {
    const std::optional<std::string> python = disk::real(program);
    if (!python || !disk::name(*python).starts_with(kPrefix)) continue;
    const std::string libraries = disk::join(disk::parent(disk::parent(*python)), "lib");
    std::string folder = disk::join(libraries, disk::name(*python));
    if (disk::is_file(disk::join(folder, "os.py"))) return folder;
  }
  return {};
}

}  // namespace

const std::string& standard_library_folder() {
  static const std::string kFolder = find_library();
  return kFolder;
}

std::optional<int> python_minor() {
  if (standard_library_folder().empty()) return std::nullopt;
  const std::string_view digits = disk::name(standard_library_folder()).substr(kPrefix.size());
  int minor = 0;
  const bool read =
      std::from_chars(digits.data(), digits.data() + digits.size(), minor).ec == std::errc();
  return read ? std::optional(minor) : std::nullopt;
}

}  // namespace branchseed
