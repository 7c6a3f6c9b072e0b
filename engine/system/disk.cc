#include "engine/system/disk.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <ctime>
#include <filesystem>

#include "engine/system/descriptor.h"
#include "value/capacity.h"

namespace branchseed::disk {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kCoarsestTickSeconds = 2;  // FAT's.

std::optional<struct stat> status(const std::string& path) {
  struct stat result{};
  // The system would stop reading the path at a null.
  if (path.find('\0') != std::string::npos || ::stat(path.c_str(), &result) != 0) return {};
  return result;
}

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

std::string join(std::string_view folder, std::string_view name) {
  std::string path(folder);
  if (!path.ends_with('/')) path += '/';
  return path += name;
}

std::string parent(std::string_view path) {
  return std::string(path.substr(0, std::max<std::size_t>(path.rfind('/'), 1)));
}

std::string_view name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || folder == "/" || path[folder.size()] == '/');
}

std::string relative(std::string_view path, std::string_view folder) {
  if (!within(path, folder)) return "../" + relative(path, parent(folder));
  path.remove_prefix(folder.size());
  return std::string(path.substr(path.starts_with('/') ? 1 : 0));
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find(separator, at), text.size());
    if (end > at) parts.push_back(text.substr(at, end - at));
    at = end + 1;
  }
  return parts;
}

std::string absolute(const std::string& path) {
  std::string result = path.starts_with('/') ? "/" : fs::current_path().string();
  for (const std::string_view part : split(path, '/')) {
    if (part == "..") {
      result = parent(real(result).value_or(result));
    } else if (part != ".") {
      result = join(result, part);
    }
  }
  return result;
}

std::optional<std::string> real(const std::string& path) {
  std::error_code error;
  const fs::path resolved = fs::canonical(path, error);
  if (error) return std::nullopt;
  return resolved.string();
}

bool exists(const std::string& path) { return status(path).has_value(); }

bool is_file(const std::string& path) {
  const auto about = status(path);
  return about && S_ISREG(about->st_mode);
}

bool is_folder(const std::string& path) {
  const auto about = status(path);
  return about && S_ISDIR(about->st_mode);
}

std::optional<Stamp> settled_stamp(const std::string& path) {
  const auto about = status(path);
  if (!about) return std::nullopt;
  // Unlike the time of modification, that of the last change of status cannot be set back.
  const std::int64_t changed = std::max(about->st_ctime, about->st_mtime);
  if (std::time(nullptr) <= changed + kCoarsestTickSeconds) return std::nullopt;
  return Stamp{.inode = about->st_ino, .size = about->st_size, .changed = changed};
}

Content read(const std::string& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat about{};
  if (!file || ::fstat(file.get(), &about) != 0) return {.error = last_error()};
  if (!S_ISREG(about.st_mode)) return {.error = "Not a regular file"};
  return read_all(file.get(), capacity::kFileBytes);
}

Content read_all(int descriptor, std::size_t most) {
  Content content;
  std::array<char, 16384> block;
  while (content.bytes.size() <= most) {
    const ssize_t count = ::read(descriptor, block.data(), block.size());
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return {.error = last_error()};
    if (count > 0) content.bytes.append(block.data(), static_cast<std::size_t>(count));
  }
  return content;
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

Listing list(const std::string& folder) {
  Listing listing;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code counts_as_file;
    listing.entries.push_back({.name = std::string(name(entry->path().native())),
                               .is_link = entry->is_symlink(counts_as_file),
                               .is_folder = entry->is_directory(counts_as_file)});
  }
  if (error) listing.error = error.message();
  std::ranges::sort(listing.entries, {}, &Entry::name);
  return listing;
}

}  // namespace branchseed::disk
