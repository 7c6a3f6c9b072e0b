#include "engine/store/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>
#include <xxhash.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <tuple>
#include <utility>

#include "engine/system/disk.h"
#include "value/repr.h"

namespace branchseed::store {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBlockBytes = std::size_t{1} << 20;
constexpr std::string_view kDraftSuffix = ".branchseed-draft";

[[noreturn]] void fail(const std::string& path) { throw FileError(errno, path); }

// Returns whether it is new.
bool make_private_folder(const std::string& path) {
  if (::mkdir(path.c_str(), S_IRWXU) == 0) return true;
  if (errno != EEXIST) fail(path);
  return false;
}

void hide_from_git(const std::string& folder) {
  File(folder + "/.gitignore", O_WRONLY | O_CREAT).write("*\n");
}

// A kill or a full disk can come between making a folder and hiding it.
bool is_half_made(const std::string& folder) {
  std::error_code missing;
  const std::uintmax_t size = fs::file_size(folder + "/.gitignore", missing);
  return missing ? fs::is_empty(folder, missing) : size == 0;
}

std::uint64_t digest(const std::string& path) {
  const File file(path, O_RDONLY);
  std::uint64_t hash = 0;
  std::string block;
  for (std::size_t at = 0; file.read(at, kBlockBytes, block) > 0; at += kBlockBytes) {
    hash = XXH3_64bits_withSeed(block.data(), block.size(), hash);
    block.clear();
  }
  return hash;
}

// After `sudo branchseed compact`, the store's owner must still be able to read it.
void give_to_owner(const std::string& path, const std::string& store) {
  struct stat about{};
  if (::geteuid() != 0 || ::stat(store.c_str(), &about) != 0) return;
  std::ignore = ::lchown(path.c_str(), about.st_uid, about.st_gid);
}

}  // namespace

// Without O_NONBLOCK, a pipe in a file's place would stop the program for good.
File::File(const std::string& path, int flags)
    : path_(path),
      descriptor_(::open(path.c_str(), flags | O_CLOEXEC | O_NONBLOCK, S_IRUSR | S_IWUSR)) {
  if (descriptor_ < 0) fail(path);
}

File::~File() {
  if (locked_) ::flock(descriptor_, LOCK_UN);  // A fork may have copied the descriptor.
  ::close(descriptor_);
}

struct stat File::status() const {
  struct stat about{};
  if (::fstat(descriptor_, &about) != 0) fail(path_);
  return about;
}

std::size_t File::read(std::size_t offset, std::size_t most, std::string& bytes) const {
  const std::size_t before = bytes.size();
  const std::size_t end = size();
  const std::size_t wanted = std::min(most, end - std::min(offset, end));
  bytes.resize(before + wanted);
  std::size_t done = 0;
  while (done < wanted) {
    const auto at = static_cast<off_t>(offset + done);
    const ssize_t count = ::pread(descriptor_, &bytes[before + done], wanted - done, at);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail(path_);
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  bytes.resize(before + done);
  return done;
}

void File::write(std::string_view bytes) const {
  // Going past `ulimit -f` raises a signal that ends the process, which may be the user's program.
  rlimit limit{};
  if (::getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
      size() + bytes.size() > limit.rlim_cur) {
    throw FileError(EFBIG, path_);
  }
  if (!disk::write_all(descriptor_, bytes)) fail(path_);
}

// Some file systems cannot sync a folder.
void File::sync() const {
  if (::fsync(descriptor_) != 0 && errno != EINVAL) fail(path_);
}

bool File::lock(int how) {
  while (::flock(descriptor_, how) != 0) {
    if (errno == EWOULDBLOCK) return false;
    // Where there are no locks, whoever would wait for one fails, so the others need none.
    if (errno != EINTR && (how & LOCK_NB) != 0) return true;
    if (errno != EINTR) fail(path_);
  }
  return locked_ = true;
}

std::string absolute_folder(const std::string& folder) {
  if (folder.empty()) return folder;
  std::string path = fs::absolute(folder).string();
  while (path.size() > 1 && path.back() == '/') path.pop_back();
  return path;
}

// A folder that already exists may hold the user's own files, so it is left as it is.
std::string make_subfolder(const std::string& store, const std::string& name) {
  std::error_code reported_below;
  fs::create_directories(fs::path(store).parent_path(), reported_below);
  if (make_private_folder(store)) hide_from_git(store);
  std::string folder = store + "/" + name;
  if (make_private_folder(folder) || is_half_made(folder)) hide_from_git(folder);
  return folder;
}

std::string make_unique_file(const std::string& prefix, std::string_view suffix) {
  std::string path = prefix + "-XXXXXX" + std::string(suffix);
  const int descriptor = ::mkostemps(path.data(), static_cast<int>(suffix.size()), O_CLOEXEC);
  if (descriptor < 0) fail(disk::parent(path));
  ::close(descriptor);
  return path;
}

std::vector<std::string> list_files(const std::string& folder, std::string_view suffix) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string& path = entry->path().native();
    std::error_code not_a_file;
    if (path.ends_with(suffix) && entry->is_regular_file(not_a_file)) paths.push_back(path);
  }
  if (error && error.value() != ENOENT) throw FileError(error.value(), folder);
  return paths;
}

void remove_file(const std::string& path) {
  if (::unlink(path.c_str()) != 0 && errno != ENOENT) fail(path);
}

Draft::Draft(std::string store, std::string subfolder)
    : store_(std::move(store)), subfolder_(std::move(subfolder)) {}

Draft::~Draft() {
  if (file_) ::unlink(file_->path().c_str());
}

void Draft::write(std::string_view bytes) {
  pending_ += bytes;
  if (pending_.size() >= kBlockBytes) flush();
}

void Draft::flush() {
  if (pending_.empty()) return;
  if (!file_) {
    const std::string folder = make_subfolder(store_, subfolder_);
    file_.emplace(make_unique_file(folder + "/new", kDraftSuffix), O_WRONLY);
    give_to_owner(folder, store_);
    give_to_owner(file_->path(), store_);
  }
  file_->write(pending_);
  pending_.clear();
}

std::string Draft::publish(const std::string& prefix, std::string_view suffix) {
  flush();
  if (!file_) return {};
  const std::string folder = disk::parent(file_->path());
  const std::uint64_t hash = digest(file_->path());
  for (std::uint64_t number = hash;; ++number) {
    std::string path = disk::join(folder, prefix + '-' + hex_digits(number, 16)).append(suffix);
    if (!disk::exists(path)) {
      file_->sync();
      if (::rename(file_->path().c_str(), path.c_str()) != 0) fail(path);
      file_.reset();
    } else if (digest(path) != hash) {
      continue;
    }
    File(folder, O_RDONLY | O_DIRECTORY).sync();
    return path;
  }
}

void Draft::sweep(const std::string& folder) {
  for (const std::string& path : list_files(folder, kDraftSuffix)) remove_file(path);
}

}  // namespace branchseed::store
