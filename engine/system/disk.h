// Paths and files. A path is a string of bytes: absolute and normal, unless it is said otherwise.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace branchseed::disk {

std::string join(std::string_view folder, std::string_view name);
std::string parent(std::string_view path);  // The root is its own.
std::string_view name(std::string_view path);
bool within(std::string_view path, std::string_view folder);  // A folder is within itself.
std::string relative(std::string_view path, std::string_view folder);
std::vector<std::string_view> split(std::string_view text, char separator);  // No empty parts.

// These two take any path. The first keeps links, unless a ".." makes it necessary to follow them.
std::string absolute(const std::string& path);
std::optional<std::string> real(const std::string& path);

// Links are followed. A file is a regular one.
bool exists(const std::string& path);
bool is_file(const std::string& path);
bool is_folder(const std::string& path);

// Changes when the file does, unless both happen within one tick of the file system's clock.
struct Stamp {
  std::uint64_t inode = 0;
  std::int64_t size = 0;
  std::int64_t changed = 0;  // Seconds since 1970.
  bool operator==(const Stamp&) const = default;
};
// Nothing if there is no such file, or it changed so lately that it could do so again unnoticed.
std::optional<Stamp> settled_stamp(const std::string& path);

struct Content {
  std::string bytes;
  std::string error;
};
// Stops a little past capacity::kFileBytes, and never waits for a pipe.
Content read(const std::string& path);

// These two go on after a signal. The first stops a little past `most` bytes; the second leaves
// errno set if it fails.
Content read_all(int descriptor, std::size_t most = SIZE_MAX);
bool write_all(int descriptor, std::string_view bytes);

struct Entry {
  std::string name;
  bool is_link = false;
  bool is_folder = false;  // Or a link to one.
};
struct Listing {
  std::vector<Entry> entries;  // By name.
  std::string error;
};
Listing list(const std::string& folder);

}  // namespace branchseed::disk
