#include "engine/cli/destination.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "engine/project/disk.h"
#include "engine/seed.h"

namespace branchseed::cli {
namespace {

std::string resolved(const std::string& path) {
  return disk::real(path).value_or(disk::absolute(path));
}

bool is_stream(const std::string& path) { return disk::exists(path) && !disk::is_file(path); }

// Closes the file, and returns errno or 0.
int write_all(std::FILE* file, std::string_view bytes) {
  if (file == nullptr) return errno;
  const int error = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() ? 0 : errno;
  return std::fclose(file) != 0 && error == 0 ? errno : error;
}

int replace(const std::string& path, std::string_view bytes) {
  std::string draft = disk::join(disk::parent(path), ".branchseed-XXXXXX");
  const int descriptor = ::mkstemp(draft.data());
  if (descriptor < 0) return errno;
  int error = write_all(::fdopen(descriptor, "w"), bytes);
  if (error == 0 && std::rename(draft.c_str(), path.c_str()) != 0) error = errno;
  if (error != 0) ::unlink(draft.c_str());
  return error;
}

}  // namespace

void check_destination(const std::string& path) {
  if (disk::is_folder(path) || path.ends_with('/')) {
    throw UsageError("'" + path + "' is a folder; give -o a file's path.");
  }
  if (is_stream(path)) return;
  const std::string folder = disk::parent(resolved(path));
  if (!disk::is_folder(folder)) {
    throw UsageError("There is no folder " + folder + "; create it, or give -o another path.");
  }
  if (::access(folder.c_str(), W_OK) != 0) {
    throw UsageError("The folder " + folder + " cannot be written to; give -o another path.");
  }
}

void write_private(const std::string& path, std::string_view bytes) {
  const int error = is_stream(path) ? write_all(std::fopen(path.c_str(), "w"), bytes)
                                    : replace(resolved(path), bytes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "Cannot write " + path);
}

}  // namespace branchseed::cli
