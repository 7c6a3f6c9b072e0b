#include "cli/launch/python.h"

#include <unistd.h>

#include <cerrno>
#include <optional>
#include <stdexcept>
#include <system_error>

#include "engine/system/disk.h"
#include "engine/system/process.h"

namespace branchseed::cli {
namespace {

using Strings = std::vector<std::string>;

// As `-m`, but without the current folder on sys.path, where a user's token.py would hide Python's.
constexpr const char* kRunModule =
    "import sys; sys.path[:] = filter(None, sys.path); import runpy; "
    "runpy.run_module(sys.argv.pop(1), run_name='__main__', alter_sys=True)";

Strings path_folders() {
  const std::string path = environment("PATH");
  const std::vector<std::string_view> folders = disk::split(path, ':');
  return {folders.begin(), folders.end()};
}

std::optional<std::string> find_program(const Strings& folders, const Strings& names) {
  for (const std::string& folder : folders) {
    for (const std::string& name : names) {
      std::string path = disk::join(folder, name);
      if (disk::is_file(path) && ::access(path.c_str(), X_OK) == 0) return path;
    }
  }
  return std::nullopt;
}

// Past any link, such as the one that pipx puts on PATH.
std::string own_folder(const std::string& program) {
  if (const auto self = disk::real("/proc/self/exe")) return disk::parent(*self);
  const bool has_folder = program.find('/') != std::string::npos;
  const std::string path =
      has_folder ? program : find_program(path_folders(), {program}).value_or("");
  return disk::parent(disk::real(path).value_or("/"));
}

// "python3.12", for each version that has the package under this prefix.
Strings versions_with_package(const std::string& prefix) {
  Strings versions;
  for (const char* lib : {"lib", "lib64"}) {
    for (const disk::Entry& entry : disk::list(disk::join(prefix, lib)).entries) {
      const std::string folder = disk::join(disk::join(prefix, lib), entry.name);
      if (disk::is_folder(folder + "/site-packages/branchseed") ||
          disk::is_folder(folder + "/dist-packages/branchseed")) {
        versions.push_back(entry.name);
      }
    }
  }
  return versions;
}

// The result is not resolved: a virtual environment's Python is a link, and works only as one.
std::optional<std::string> find_python(const std::string& program) {
  if (std::string told = environment("BRANCHSEED_PYTHON"); !told.empty()) return told;
  const std::string folder = own_folder(program);
  const std::string prefix = disk::parent(folder);
  const Strings versions = versions_with_package(prefix);
  if (versions.empty() || disk::is_file(disk::join(prefix, "pyvenv.cfg"))) {
    return find_program({folder}, {"python3", "python"});
  }
  // After `pip install --user`, the interpreter is elsewhere and only its version is known. A
  // virtual environment's would not see the user's packages.
  Strings folders = path_folders();
  std::erase_if(folders,
                [](const std::string& bin) { return disk::exists(bin + "/../pyvenv.cfg"); });
  folders.insert(folders.begin(), folder);
  folders.insert(folders.end(), {"/usr/local/bin", "/usr/bin"});
  return find_program(folders, versions);
}

}  // namespace

void run_python_module(const std::string& program, const std::string& module,
                       const Strings& arguments) {
  const std::optional<std::string> python = find_python(program);
  if (!python) {
    throw std::runtime_error(
        "Cannot find the Python that branchseed was installed with; run the command as "
        "`python -m branchseed ...` with that Python.");
  }
  Strings words{*python, "-c", kRunModule, module};
  words.insert(words.end(), arguments.begin(), arguments.end());
  ::execvp(python->c_str(), pointers_to(words).data());
  throw std::system_error(errno, std::generic_category(), "Cannot start " + *python);
}

}  // namespace branchseed::cli
