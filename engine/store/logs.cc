#include "engine/store/logs.h"

#include <fcntl.h>
#include <fnmatch.h>

#include <set>

#include "engine/system/disk.h"
#include "pools/log_frame.h"
#include "value/printable.h"

namespace branchseed::store {
namespace {

constexpr std::size_t kPartBytes = std::size_t{1} << 20;

}  // namespace

void for_each_log(const std::string& store, const std::function<void(const std::string&)>& visit) {
  std::set<std::string> visited;
  for (bool again = true; again;) {
    // A listing is not atomic, so one can miss both a log and what replaces it meanwhile.
    std::set<std::string, std::greater<>> paths;
    for (int listing = 0; listing < 2; ++listing) {
      for (std::string& path : list_files(store + "/logs", kLogSuffix)) {
        paths.insert(std::move(path));
      }
    }
    again = false;
    for (const std::string& path : paths) {
      if (visited.contains(path)) continue;
      try {
        visit(path);
        visited.insert(path);
      } catch (const FileError& error) {
        if (!error.is_missing() || error.path != path) throw;
        again = true;
      }
    }
  }
}

pools::LogReport read_in_parts(const File& file, std::size_t offset,
                               const std::function<pools::LogReport(std::string_view)>& read) {
  pools::LogReport sum{.consumed = offset};
  const std::size_t end = file.size();  // A busy writer must not keep its reader for ever.
  std::string bytes;
  for (bool last = false; !last && sum.newer_version == 0;) {
    const std::size_t from = offset + bytes.size();
    // At least as much as is held over, or each part would move all of that again.
    const std::size_t part = std::max(kPartBytes, bytes.size());
    last = file.read(from, std::min(part, end - std::min(from, end)), bytes) < part;
    const std::size_t cut = last ? bytes.size() : pools::clean_cut(bytes);
    if (cut == 0) continue;

    const pools::LogReport report = read(std::string_view(bytes).substr(0, cut));
    const std::string_view rest = std::string_view(bytes).substr(0, cut).substr(report.consumed);
    const bool pending = last && pools::is_unfinished(rest);
    sum.records += report.records;
    sum.damaged += report.damaged + (pending || rest.empty() || report.newer_version != 0 ? 0 : 1);
    sum.newer_version = report.newer_version;
    if (report.consumed > 0) sum.consumed = offset + report.consumed;
    bytes.erase(0, cut);
    offset += cut;
  }
  return sum;
}

bool is_foreign(const std::string& path, const pools::LogReport& report) {
  const std::string name(disk::name(path));
  const auto fits = [&](const std::string& form) {
    return ::fnmatch(form.c_str(), name.c_str(), 0) == 0;
  };
  return report.consumed == 0 &&
         !fits("[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]*-[0-9]*-??????.log") &&
         !fits(std::string(kCompactPrefix) + "-????????????????.log");
}

std::string refusal_of(const std::string& path, int version) {
  return printable(path) + " has log format " + std::to_string(version) +
         " and this release reads up to " + std::to_string(pools::kLogVersion) +
         "; upgrade branchseed, or move the file away.";
}

std::string find_refusal(const std::string& store) {
  const auto skim = [](std::string_view part) {
    return pools::may_be_newer(part) ? pools::scan_log(part, [](const pools::Record&) {})
                                     : pools::LogReport{.consumed = part.size()};
  };
  std::string refusal;
  try {
    for_each_log(store, [&](const std::string& path) {
      if (!refusal.empty()) return;
      try {
        const int version = read_in_parts(File(path, O_RDONLY), 0, skim).newer_version;
        if (version != 0) refusal = refusal_of(path, version);
      } catch (const FileError& error) {
        if (error.is_missing()) throw;
      }
    });
  } catch (const FileError&) {
    return {};
  }
  return refusal;
}

}  // namespace branchseed::store
