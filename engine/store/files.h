// Files and folders as the store makes them: private, ignored by git, and never half replaced.
#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace branchseed::store {

// Everything here throws this if the system refuses.
struct FileError : std::system_error {
  FileError(int number, const std::string& file)
      : std::system_error(number, std::generic_category(), file), path(file) {}
  bool is_missing() const { return code() == std::errc::no_such_file_or_directory; }

  std::string path;
};

class File {
 public:
  File(const std::string& path, int flags);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  const std::string& path() const { return path_; }
  struct stat status() const;
  std::size_t size() const { return static_cast<std::size_t>(status().st_size); }

  // Adds up to `most` bytes to `bytes`. Fewer means that the file has ended.
  std::size_t read(std::size_t offset, std::size_t most, std::string& bytes) const;
  // At the file's end.
  void write(std::string_view bytes) const;
  void sync() const;

  // As flock(), until the file is closed. Returns false if LOCK_NB is given and another has it.
  bool lock(int how);

 private:
  std::string path_;
  int descriptor_;
  bool locked_ = false;
};

std::string absolute_folder(const std::string& folder);
// Makes the store too, and returns the subfolder's path.
std::string make_subfolder(const std::string& store, const std::string& name);
// Makes an empty file whose name has a random part between the prefix and the suffix.
std::string make_unique_file(const std::string& prefix, std::string_view suffix);
// The paths of regular files, in no order. A folder that does not exist has none.
std::vector<std::string> list_files(const std::string& folder, std::string_view suffix);
void remove_file(const std::string& path);

// A file that gets its name only once all of it is on the disk. Until then readers pass it over.
class Draft {
 public:
  // Nothing is created until there is something to write.
  Draft(std::string store, std::string subfolder);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  void write(std::string_view bytes);
  // Names it PREFIX-HASH.SUFFIX, unless that file is there already with the same bytes. Never
  // replaces one. Returns the path, which is empty if nothing was written.
  std::string publish(const std::string& prefix, std::string_view suffix);

  // Removes those that killed processes have left. No other may be in use.
  static void sweep(const std::string& folder);

 private:
  void flush();

  std::string store_;
  std::string subfolder_;
  std::optional<File> file_;
  std::string pending_;
};

}  // namespace branchseed::store
