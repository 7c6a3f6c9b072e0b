#include "engine/output/destination.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <optional>
#include <system_error>
#include <utility>

#include "engine/store/files.h"
#include "engine/system/descriptor.h"
#include "engine/system/disk.h"
#include "value/characters.h"
#include "value/printable.h"
#include "value/repr.h"
#include "value/usage_error.h"

namespace branchseed::output {
namespace {

namespace fs = std::filesystem;

constexpr int kMostLinks = 40;
constexpr mode_t kPrivate = 0600;
constexpr mode_t kOrdinary = 0666;

[[noreturn]] void refuse(const std::string& message) { throw UsageError(printable(message)); }

[[noreturn]] void fail() { throw std::system_error(errno, std::generic_category()); }

// Its name leads to whatever the shell has opened, which may be a file that is being appended to.
std::optional<int> descriptor_named(const std::string& path) {
  const auto number = read_number<int>(disk::name(path));
  if (number && disk::parent(path) == disk::real("/dev/fd").value_or("/dev/fd")) return number;
  return std::nullopt;
}

// Unlike disk::real(), it follows a link to a file that is not there yet.
std::string past_links(std::string path) {
  for (int count = 0; count < kMostLinks; ++count) {
    const std::string folder = disk::real(disk::parent(path)).value_or(disk::parent(path));
    path = disk::join(folder, disk::name(path));
    std::error_code no_link;
    const fs::path next = fs::read_symlink(path, no_link);
    if (no_link || descriptor_named(path)) return path;
    path = disk::absolute((folder / next).string());
  }
  refuse("The links at " + path + " lead in a circle; give -o another path.");
}

bool is_stream(const std::string& target) {
  std::error_code missing;
  const fs::file_status status = fs::status(target, missing);
  return descriptor_named(target) || fs::is_character_file(status) || fs::is_fifo(status);
}

void write_stream(const std::string& target, std::string_view bytes) {
  const std::optional<int> given = descriptor_named(target);
  const disk::Descriptor stream(given ? ::dup(*given)
                                      : ::open(target.c_str(), O_WRONLY | O_NOCTTY));
  if (!stream || !disk::write_all(stream.get(), bytes)) fail();
}

// Not by mkstemp(), which would keep the umask and the folder's ACL from deciding the mode.
std::string make_draft(const std::string& folder, mode_t mode) {
  const std::string stem = disk::join(folder, ".branchseed-" + std::to_string(::getpid()) + '-');
  for (std::size_t attempt = 0;; ++attempt) {
    std::string path = stem + std::to_string(attempt);
    const disk::Descriptor file(
        ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (file) return path;
    if (errno != EEXIST) fail();
  }
}

void replace(const std::string& target, std::string_view bytes, bool is_shared,
             const std::function<void()>& last_check) {
  const std::string draft = make_draft(disk::parent(target), is_shared ? kOrdinary : kPrivate);
  try {
    const store::File file(draft, O_WRONLY);
    std::error_code missing;
    if (const fs::file_status old = fs::status(target, missing); is_shared && !missing) {
      fs::permissions(draft, old.permissions(), missing);  // Some file systems have no modes.
    }
    file.write(bytes);
    file.sync();
    last_check();
    if (std::rename(draft.c_str(), target.c_str()) != 0) fail();
  } catch (...) {
    ::unlink(draft.c_str());
    throw;
  }
}

void check_writable(const std::string& folder, const char* option) {
  if (::access(folder.c_str(), W_OK | X_OK) != 0) {
    refuse("The folder " + folder + " cannot be written to; give " + option + " another path.");
  }
}

std::string corpus_name(std::string_view input) {
  return hex_digits(XXH3_64bits(input.data(), input.size()), 16);
}

}  // namespace

Destination::Destination(const std::string& path, Kind kind, Options options)
    : name_(path),
      path_(path == "-" ? "/dev/fd/1" : disk::absolute(path)),
      kind_(kind),
      options_(std::move(options)) {
  for (std::string& module : options_.modules) module = disk::absolute(module);
  check();
}

void Destination::check() const {
  if (name_.empty() || name_.find('\0') != std::string::npos) refuse("Give -o a file's path.");
  if (disk::is_folder(path_) || name_.ends_with('/')) {
    refuse("'" + name_ + "' is a folder; give -o a file's path.");
  }
  const std::string target = past_links(path_);
  if (is_stream(target)) return;
  if (disk::exists(target) && !disk::is_file(target)) {
    refuse("'" + name_ + "' is not a regular file; give -o another path.");
  }
  for (const std::string& module : options_.modules) {
    std::error_code missing;
    if (fs::equivalent(module, target, missing)) {
      refuse("'" + name_ + "' is the module under test; choose another file.");
    }
  }
  const std::string folder = disk::parent(target);
  if (!disk::is_folder(folder)) {
    refuse("There is no folder " + folder + "; create it, or give -o another path.");
  }
  check_writable(folder, "-o");
  if (!options_.force) check_origin();
}

void Destination::check_origin() const {
  const std::string advice = "; choose another file, or add --force to replace it.";
  const disk::Content old = disk::exists(path_) ? disk::read(path_) : disk::Content();
  if (!old.error.empty()) refuse("'" + name_ + "' cannot be read (" + old.error + ")" + advice);
  if (old.bytes.empty()) {
    // An empty __init__.py is somebody's too.
    if (!is_test_file(kind_) && name_.ends_with(".py")) {
      refuse("'" + name_ + "' would be Python source; choose another name, or add --force.");
    }
    return;
  }
  if (kind_ == Kind::kCorpus && disk::name(path_) == corpus_name(old.bytes)) return;
  const std::string command = "`branchseed " + std::string(command_of(kind_)) + '`';
  switch (origin_of(kind_, old.bytes)) {
    case Origin::kOwn:
      return;
    case Origin::kEdited:
      refuse("'" + name_ + "' has been edited since " + command + " wrote it" + advice);
    case Origin::kForeign:
      refuse("'" + name_ + "' exists, and has no sign that " + command + " wrote it" + advice);
  }
}

void Destination::write(std::string_view text) const {
  const std::string bytes = sealed(kind_, text);
  try {
    const std::string target = past_links(path_);
    if (is_stream(target)) return write_stream(target, bytes);
    // Checked as late as can be: the file may have been made or edited during the work.
    replace(target, bytes, is_test_file(kind_), [this] { check(); });
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(),
                            "Cannot write " + (name_ == "-" ? "the result" : printable(name_)));
  }
}

void write_private(const std::string& path, std::string_view bytes) {
  try {
    const std::string target = past_links(disk::absolute(path));
    is_stream(target) ? write_stream(target, bytes) : replace(target, bytes, false, [] {});
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), "Cannot write " + printable(path));
  }
}

CorpusFolder::CorpusFolder(std::string folder, Options options)
    : folder_(std::move(folder)), options_(std::move(options)) {
  std::string nearest = disk::absolute(folder_);
  while (!disk::exists(nearest)) nearest = disk::parent(nearest);
  if (folder_.empty() || !disk::is_folder(nearest)) {
    refuse("'" + folder_ + "' is not a folder; give --corpus a folder's path.");
  }
  check_writable(nearest, "--corpus");
}

void CorpusFolder::write(const std::vector<std::string>& inputs) const {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) throw std::system_error(error, "Cannot create " + folder_);
  std::vector<Destination> files;  // One refusal then stops them all.
  files.reserve(inputs.size());
  for (const std::string& input : inputs) {
    files.emplace_back(disk::join(folder_, corpus_name(input)), Kind::kCorpus, options_);
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) files[i].write(inputs[i]);
}

}  // namespace branchseed::output
