#include "engine/store.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <system_error>

#include "engine/seed.h"
#include "pools/log.h"

namespace branchseed {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLogSuffix = ".log";

[[noreturn]] void fail(const std::string& path) {
  throw std::system_error(errno, std::generic_category(), path);
}

class File {
 public:
  File(int descriptor, const std::string& path) : descriptor_(descriptor), path_(path) {
    if (descriptor < 0) fail(path);
  }
  File(const std::string& path, int flags)
      : File(::open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR), path) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { ::close(descriptor_); }

  void write(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
      if (written < 0 && errno != EINTR) fail(path_);
      if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
  }

  std::string read_from(std::uintmax_t offset) const {
    std::string bytes;
    std::array<char, 1 << 16> block;
    while (true) {
      const auto at = static_cast<off_t>(offset + bytes.size());
      const ssize_t count = ::pread(descriptor_, block.data(), block.size(), at);
      if (count == 0) return bytes;
      if (count < 0 && errno != EINTR) fail(path_);
      if (count > 0) bytes.append(block.data(), static_cast<std::size_t>(count));
    }
  }

 private:
  int descriptor_;
  std::string path_;
};

std::string absolute_folder(const std::string& folder) {
  if (folder.empty()) return folder;
  std::string path = fs::absolute(folder).string();
  while (path.size() > 1 && path.back() == '/') path.pop_back();
  return path;
}

// A folder that already exists may hold the user's own files, so it is left as it is.
void make_private_folder(const std::string& path) {
  if (::mkdir(path.c_str(), S_IRWXU) == 0) {
    File(path + "/.gitignore", O_WRONLY | O_CREAT).write("*\n");
  } else if (errno != EEXIST) {
    fail(path);
  }
}

std::string make_subfolder(const std::string& store, const std::string& name) {
  std::error_code reported_below;
  fs::create_directories(fs::path(store).parent_path(), reported_below);
  make_private_folder(store);
  make_private_folder(store + "/" + name);
  return store + "/" + name;
}

// Makes a new private file whose name has a random part between the prefix and the suffix.
std::string make_unique_file(const std::string& prefix, std::string_view suffix) {
  std::string path = prefix + "-XXXXXX" + std::string(suffix);
  const File created(::mkostemps(path.data(), static_cast<int>(suffix.size()), O_CLOEXEC), path);
  return path;
}

std::map<std::string, std::uintmax_t> log_sizes(const std::string& folder, std::error_code& error) {
  std::map<std::string, std::uintmax_t> sizes;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code not_a_file;
    const std::uintmax_t size = entry->file_size(not_a_file);
    if (!not_a_file && entry->path().extension() == kLogSuffix) sizes[entry->path()] = size;
  }
  return sizes;
}

}  // namespace

Store::Store(const std::string& folder) : folder_(absolute_folder(folder)) {}

std::optional<std::string> Store::read_cache(std::string_view name) const {
  if (folder_.empty()) return std::nullopt;
  try {
    return File(folder_ + "/cache/" + std::string(name), O_RDONLY).read_from(0);
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

bool Store::write_cache(std::string_view name, std::string_view bytes) const {
  if (folder_.empty()) return false;
  std::string draft;
  try {
    const std::string path = make_subfolder(folder_, "cache") + "/" + std::string(name);
    draft = make_unique_file(path, ".tmp");
    File(draft, O_WRONLY).write(bytes);
    fs::rename(draft, path);
    return true;
  } catch (const std::system_error&) {
    if (!draft.empty()) ::unlink(draft.c_str());
    return false;
  }
}

std::vector<std::string> Store::read_logs(pools::DynamicPools& pools) {
  std::vector<std::string> problems;
  if (folder_.empty()) return problems;
  std::string refusal;
  std::error_code error;
  for (const auto& [path, size] : log_sizes(folder_ + "/logs", error)) {
    Progress& progress = logs_[path];
    if (size == progress.size) continue;
    if (size < progress.size) progress.consumed = 0;  // Another file has taken its name.
    progress.size = size;
    try {
      const pools::LogReport report =
          pools::read_log(File(path, O_RDONLY).read_from(progress.consumed), pools);
      progress.consumed += report.consumed;
      if (report.damaged > 0) {
        problems.push_back(path + " is damaged; its sound records were read.");
      }
      if (report.newer_version != 0) {
        logs_.erase(path);
        refusal = path + " has log format " + std::to_string(report.newer_version) +
                  " and this release reads up to " + std::to_string(pools::kLogVersion) +
                  "; upgrade branchseed, or move the file away.";
      }
    } catch (const std::system_error& failure) {
      problems.push_back(path + " cannot be read: " + failure.code().message() + ".");
    }
  }
  if (!refusal.empty()) throw UsageError(refusal);
  if (error && error != std::errc::no_such_file_or_directory) {
    problems.push_back(folder_ + "/logs cannot be read: " + error.message() + ".");
  }
  return problems;
}

LogWriter::LogWriter(const std::string& store) : store_(absolute_folder(store)) {}

void LogWriter::append(std::string_view records) {
  // The program may have deleted the store, as a test's clean-up does.
  if (process_ != ::getpid() || ::access(path_.c_str(), F_OK) != 0) {
    const std::string name = std::to_string(std::time(nullptr)) + "-" + std::to_string(::getpid());
    path_ = make_unique_file(make_subfolder(store_, "logs") + "/" + name, kLogSuffix);
    process_ = ::getpid();
  }
  File(path_, O_WRONLY | O_APPEND).write(records);
}

}  // namespace branchseed
