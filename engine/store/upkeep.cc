#include "engine/store/upkeep.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>

#include <algorithm>
#include <filesystem>
#include <span>
#include <utility>

#include "engine/store/damage.h"
#include "engine/store/logs.h"
#include "engine/store/needed_records.h"
#include "engine/store/store.h"
#include "engine/system/disk.h"
#include "value/printable.h"
#include "value/usage_error.h"

namespace branchseed {
namespace {

using namespace store;

constexpr std::size_t kContextsNamed = 8;

std::string in_quotes(const std::string& text) { return "'" + printable(text) + "'"; }

// Throws UsageError if the log is from a newer release.
pools::LogReport scan(const File& log, std::size_t offset,
                      const std::function<void(const pools::Record&)>& visit) {
  const pools::LogReport report = read_in_parts(
      log, offset, [&](std::string_view part) { return pools::scan_log(part, visit); });
  if (report.newer_version != 0) throw UsageError(refusal_of(log.path(), report.newer_version));
  return report;
}

class Rewrite {
 public:
  Rewrite(const std::string& store, Contexts forgotten)
      : store_(absolute_folder(store)), forgotten_(std::move(forgotten)) {}

  void take_in(const std::string& other);
  StoreReport finish();

 private:
  struct OldLog {
    std::string path;
    pools::LogReport report;
  };

  bool forgets(const pools::Record& record);
  std::optional<pools::LogReport> read(const std::string& path);
  void check_forgotten(const std::vector<OldLog>& logs) const;
  void keep(std::string_view record, Draft& draft);
  void retire(const OldLog& log);
  std::string set_aside(const File& file, std::size_t offset);
  void warn(const std::string& sentence) { report_.warnings.push_back(printable(sentence)); }

  std::string store_;
  Contexts forgotten_;
  Contexts met_;
  NeededRecords needed_;
  StoreReport report_;
};

bool Rewrite::forgets(const pools::Record& record) {
  const std::string_view context = record.event.context;
  // A later release's type that has no context at all must not pass for unlabelled.
  if (context.empty() && record.type == pools::RecordType::kOther) return false;
  if (!met_.contains(context)) met_.emplace(context);
  if (!forgotten_.contains(context)) return false;
  ++report_.records_forgotten;
  return true;
}

// Nothing if the file is no log of ours.
std::optional<pools::LogReport> Rewrite::read(const std::string& path) {
  const File file(path, O_RDONLY);
  std::size_t senseless = 0;
  const auto sift = [&](const pools::Record& record) {
    if (!forgets(record) && !needed_.add(record)) ++senseless;
  };
  pools::LogReport report = scan(file, 0, sift);
  if (is_foreign(path, report)) {
    warn(path + " holds no records, and was left alone.");
    return std::nullopt;
  }
  report.damaged += senseless;
  ++report_.logs_read;
  report_.records_read += report.records - senseless;
  report_.bytes_read += file.size();
  return report;
}

void Rewrite::take_in(const std::string& other) {
  std::error_code differ;
  if (std::filesystem::equivalent(other + "/logs", store_ + "/logs", differ)) return;
  const std::size_t before = report_.logs_read;
  for_each_log(other, [&](const std::string& path) {
    const std::optional<pools::LogReport> report = read(path);
    if (report && report->damaged > 0) warn(path + " is damaged; its sound records were merged.");
  });
  if (report_.logs_read == before) warn("Nothing was recorded in " + other + ".");
}

void Rewrite::check_forgotten(const std::vector<OldLog>& logs) const {
  for (const std::string& context : forgotten_) {
    if (met_.contains(context)) continue;
    std::vector<std::string> files = damaged_files(store_);
    for (const OldLog& log : logs) files.push_back(log.path);
    const auto names_it = [&](const std::string& path) {
      return damage_names(File(path, O_RDONLY), context);
    };
    if (std::ranges::none_of(files, names_it)) {
      throw UsageError(no_such_context(context, {met_.begin(), met_.end()}));
    }
  }
}

void Rewrite::keep(std::string_view record, Draft& draft) {
  draft.write(record);
  ++report_.records_kept;
  report_.bytes_kept += record.size();
}

std::string Rewrite::set_aside(const File& file, std::size_t offset) {
  const SetAside result = set_damage_aside(store_, file, offset, forgotten_);
  if (result.dropped > 0) {
    warn(fmt::format("{} damaged bytes of {} named a forgotten context, and were removed.",
                     result.dropped, file.path()));
  }
  if (result.kept > 0 && file.path().ends_with(kLogSuffix)) {
    warn(fmt::format("{} bytes of {} were no sound records, and were moved to {}.", result.kept,
                     file.path(), result.path));
  }
  return result.path;
}

// Once the lock is held, the log's writer has finished its record and will write no more here.
void Rewrite::retire(const OldLog& log) {
  File file(log.path, O_RDONLY);
  file.lock(LOCK_SH);
  Draft late(store_, "logs");
  const auto save = [&](const pools::Record& record) {
    ++report_.records_read;
    report_.bytes_read += record.bytes.size();
    if (!forgets(record)) keep(record.bytes, late);
  };
  scan(file, log.report.consumed, save);
  set_aside(file, log.report.damaged > 0 ? 0 : log.report.consumed);
  late.publish(std::string(kCompactPrefix), kLogSuffix);
  remove_file(log.path);
}

StoreReport Rewrite::finish() {
  const std::string folder = store_ + "/logs";
  std::optional<File> turn;
  if (report_.records_read > 0) make_subfolder(store_, "logs");
  if (disk::exists(folder)) turn.emplace(folder, O_RDONLY | O_DIRECTORY).lock(LOCK_EX);

  std::vector<OldLog> logs;
  if (turn) {
    for_each_log(store_, [&](const std::string& path) {
      if (const std::optional<pools::LogReport> report = read(path))
        logs.push_back({path, *report});
    });
    Draft::sweep(folder);
    Draft::sweep(store_ + "/damaged");
  }
  check_forgotten(logs);

  Draft draft(store_, "logs");
  needed_.for_each([&](std::string_view record) { keep(record, draft); });
  const std::string fresh = draft.publish(std::string(kCompactPrefix), kLogSuffix);
  if (!forgotten_.empty()) {
    for (const std::string& path : damaged_files(store_)) {
      if (set_aside(File(path, O_RDONLY), 0) != path) remove_file(path);
    }
  }
  for (const OldLog& log : logs) {
    if (log.path != fresh) retire(log);
  }
  if (turn) turn->sync();
  if (!forgotten_.empty() && !damaged_files(store_).empty()) {
    warn(store_ + "/damaged holds bytes whose context cannot be told for certain; delete that " +
         "folder to be sure that no value is left.");
  }
  return std::move(report_);
}

void check_folder(const std::string& store, bool must_exist) {
  if (store.empty()) throw UsageError("There is no store; name one with --store.");
  if (!disk::exists(store) && must_exist) {
    throw UsageError("There is no store at " + in_quotes(store) + "; check the path.");
  }
  if (disk::exists(store) && !disk::is_folder(store)) {
    throw UsageError(in_quotes(store) + " is not a folder; give a store's folder.");
  }
}

// A shard that recorded nothing leaves only a cache, or an empty folder.
void check_source(const std::string& other) {
  if (other.empty()) throw UsageError("A store's name is empty; give a store's folder.");
  check_folder(other, true);
  const auto has = [&](std::string_view name) { return disk::exists(disk::join(other, name)); };
  if (has(".branchseed")) {
    throw UsageError(in_quotes(other) + " holds a store but is none; give " +
                     in_quotes(disk::join(other, ".branchseed")) + ".");
  }
  if (!has("logs") && !has("cache") && !disk::list(other).entries.empty()) {
    throw UsageError(in_quotes(other) + " is not a store; give the folder that holds logs/.");
  }
}

StoreReport rewrite(const std::string& store, const std::vector<std::string>& others,
                    const std::vector<std::string>& forgotten) {
  check_folder(store, others.empty());
  std::ranges::for_each(others, check_source);
  refuse_newer_store(store);
  try {
    Rewrite work(store, {forgotten.begin(), forgotten.end()});
    for (const std::string& other : others) work.take_in(absolute_folder(other));
    return work.finish();
  } catch (const FileError& error) {
    throw std::system_error(error.code(), "Stopped with nothing lost, at " + printable(error.path));
  }
}

}  // namespace

StoreReport compact_store(const std::string& store) { return rewrite(store, {}, {}); }

StoreReport merge_stores(const std::string& store, const std::vector<std::string>& others) {
  if (others.empty()) throw UsageError("Name the stores to merge, as in shards/*/.branchseed.");
  return rewrite(store, others, {});
}

StoreReport forget_contexts(const std::string& store, const std::vector<std::string>& contexts) {
  if (contexts.empty()) throw UsageError("Name a context to forget.");
  return rewrite(store, {}, contexts);
}

std::string no_such_context(const std::string& context, const std::vector<std::string>& known) {
  std::vector<std::string> names;
  for (const std::string& name : known) {
    if (!name.empty()) names.push_back(in_quotes(name));
  }
  const std::size_t shown = std::min(names.size(), kContextsNamed);
  return fmt::format(
      "Nothing was recorded {}; the store has {}{}.",
      context.empty() ? "without a context" : "under the context " + in_quotes(context),
      names.empty() ? "no contexts"
                    : fmt::to_string(fmt::join(std::span(names).first(shown), ", ")),
      names.size() > shown ? fmt::format(" and {} more", names.size() - shown) : "");
}

void refuse_newer_store(const std::string& store) { Store(store).refuse_if_newer(); }

}  // namespace branchseed
