#include "engine/store/store.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <ctime>
#include <utility>

#include "engine/store/logs.h"
#include "engine/store/repeats.h"
#include "value/usage_error.h"

namespace branchseed {
namespace {

using store::File;
using store::FileError;

// Only a compaction at that very moment takes a new log away.
constexpr int kAttemptsToAppend = 8;

}  // namespace

Store::Store(const std::string& folder) : folder_(store::absolute_folder(folder)) {}

std::optional<std::string> Store::read_cache(std::string_view name) const {
  if (folder_.empty()) return std::nullopt;
  try {
    std::string bytes;
    File(folder_ + "/cache/" + std::string(name), O_RDONLY).read(0, SIZE_MAX, bytes);
    return bytes;
  } catch (const FileError&) {
    return std::nullopt;
  }
}

bool Store::write_cache(std::string_view name, std::string_view bytes) const {
  if (folder_.empty() || !refusal().empty()) return false;
  std::string draft;
  try {
    const std::string path = store::make_subfolder(folder_, "cache") + "/" + std::string(name);
    draft = store::make_unique_file(path, ".tmp");
    File(draft, O_WRONLY).write(bytes);
    if (::rename(draft.c_str(), path.c_str()) != 0) throw FileError(errno, path);
    return true;
  } catch (const FileError&) {
    if (!draft.empty()) ::unlink(draft.c_str());
    return false;
  }
}

std::string Store::refusal() const {
  const std::lock_guard lock(refusal_mutex_);
  if (!refusal_) refusal_ = folder_.empty() ? "" : store::find_refusal(folder_);
  return *refusal_;
}

void Store::refuse_if_newer() const {
  const std::string sentence = refusal();
  if (sentence.empty()) return;
  const std::lock_guard lock(refusal_mutex_);
  refusal_.reset();  // The user may now move the file away.
  throw UsageError(sentence);
}

// Returns false if a log that was read is gone, or another file has taken its name.
bool Store::mark_grown_logs() {
  for (auto& [path, progress] : logs_) {
    struct stat about{};
    if (::stat(path.c_str(), &about) != 0) return false;
    const auto size = static_cast<std::size_t>(about.st_size);
    if (about.st_ino != progress.inode || size < progress.size) return false;
    progress.due = progress.due || size != progress.size;
  }
  return true;
}

std::vector<std::string> Store::read_logs(pools::DynamicPools& pools,
                                          const std::function<void()>& start_over,
                                          const pools::Judge& judge) {
  std::vector<std::string> problems;
  if (folder_.empty()) return problems;
  if (std::exchange(is_rewound_, false) || !mark_grown_logs()) {
    logs_.clear();
    if (start_over) start_over();
  }

  std::string newer;
  store::RepeatFilter filter(pools, judge);
  const auto unreadable = [&](const FileError& error) {
    problems.push_back(error.path + " cannot be read: " + error.code().message() + ".");
  };
  const auto read = [&](const std::string& path) {
    const auto known = logs_.find(path);
    if (known != logs_.end() && !known->second.due) return;
    struct stat about{};
    if (::stat(path.c_str(), &about) != 0) throw FileError(errno, path);
    Progress& progress = logs_.try_emplace(path, Progress{.inode = about.st_ino}).first->second;
    progress.size = static_cast<std::size_t>(about.st_size);
    progress.due = false;
    const pools::LogReport report =
        store::read_in_parts(File(path, O_RDONLY), progress.consumed,
                             [&](std::string_view part) { return filter.read(part); });
    progress.consumed = report.consumed;
    if (report.newer_version != 0) {
      progress.due = true;
      newer = store::refusal_of(path, report.newer_version);
    } else if (report.damaged > 0 && !store::is_foreign(path, report)) {
      problems.push_back(path + " is damaged; its sound records were read.");
    }
  };
  try {
    store::for_each_log(folder_, [&](const std::string& path) {
      try {
        read(path);
      } catch (const FileError& error) {
        if (error.is_missing()) throw;
        unreadable(error);
      }
    });
  } catch (const FileError& error) {
    unreadable(error);
  }

  const std::lock_guard lock(refusal_mutex_);
  refusal_ = newer;
  if (!newer.empty()) throw UsageError(newer);
  return problems;
}

LogWriter::LogWriter(const std::string& store) : store_(store::absolute_folder(store)) {}

// Whoever removes a log takes its lock first and saves what it holds. So if the log still has its
// name while this writer has the lock, these records are safe.
bool LogWriter::try_append(std::string_view records) const {
  try {
    File log(path_, O_WRONLY | O_APPEND);
    if (!log.lock(LOCK_EX | LOCK_NB) || ::access(path_.c_str(), F_OK) != 0) return false;
    log.write(records);
    return true;
  } catch (const FileError& error) {
    if (!error.is_missing()) throw;
    return false;  // It was compacted, or the program has deleted the store, as clean-ups do.
  }
}

void LogWriter::append(std::string_view records) {
  if (process_ == ::getpid()) {
    if (try_append(records)) return;
    lost_ = true;
  }
  for (int attempt = 0; attempt < kAttemptsToAppend; ++attempt) {
    const std::string name = std::to_string(std::time(nullptr)) + "-" + std::to_string(::getpid());
    const std::string folder = store::make_subfolder(store_, "logs");
    path_ = store::make_unique_file(folder + "/" + name, store::kLogSuffix);
    process_ = ::getpid();
    if (try_append(records)) return;
  }
  throw FileError(EAGAIN, path_);
}

bool LogWriter::has_lost_log() {
  if (process_ != 0 && ::access(path_.c_str(), F_OK) != 0) {
    process_ = 0;
    lost_ = true;
  }
  return std::exchange(lost_, false);
}

}  // namespace branchseed
