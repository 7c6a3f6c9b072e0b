#include "engine/index/auditor.h"

#include <algorithm>
#include <utility>

namespace branchseed {
namespace {

// Of the branch, or of the global's first use. 0 if the file has neither.
std::uint32_t line_of(const FileSummary& summary, std::string_view id) {
  const auto branch = std::ranges::find(summary.branches, id, &BranchSummary::id);
  if (branch != summary.branches.end()) return branch->begin.line;
  const auto global = std::ranges::find(summary.globals, id, &GlobalSummary::id);
  return global != summary.globals.end() ? global->begin.line : 0;
}

}  // namespace

// Most files are found without a walk of the source.
std::string Auditor::find_near(const std::string& id_path) {
  const std::string& folder = tree_.folder();
  for (const std::string& root : {import_root(folder), folder, disk::join(folder, "src")}) {
    std::string path = disk::join(root, id_path.substr(id_path.starts_with("./") ? 2 : 0));
    if (disk::is_file(path) && tree_.id_path(path) == id_path) return path;
  }
  return {};
}

std::string Auditor::find(const std::string& id_path) {
  if (std::string path = find_near(id_path); !path.empty()) return path;
  if (scanned_.empty()) {
    for (const std::string& path : tree_.scan().files) scanned_[tree_.id_path(path)] = path;
  }
  return scanned_[id_path];
}

bool Auditor::has_code(const File& file, std::uint64_t code) {
  return !file.path.empty() && stamps_.has(file.path, code);
}

bool Auditor::holds(std::string_view id, const pools::Stamp& stamp) {
  auto known = files_.find(stamp.file);
  if (known == files_.end()) {
    known = files_.emplace(stamp.file, File{find(std::string(stamp.file))}).first;
  }
  File& file = known->second;
  const auto [verdict, is_new] = file.verdicts.try_emplace(stamp.code);
  if (is_new) verdict->second = has_code(file, stamp.code);
  if (verdict->second) held_[std::string(id)] = {&file, stamp.code};
  return verdict->second;
}

bool Auditor::holds_in_log(const pools::Event& event) {
  const std::string_view file = event.stamp.file;
  if (file.empty()) {
    std::string id(event.branch);
    if (superseded_.contains(id)) return false;
    presumed_.insert(std::move(id));
    return true;
  }
  if (!logged_.contains(file)) newly_logged_.push_back(*logged_.emplace(file).first);
  return holds(event.branch, event.stamp);
}

bool Auditor::holds_as_reported(const pools::Event& event) {
  if (!event.stamp.file.empty()) return holds(event.branch, event.stamp);
  const std::string id(event.branch);
  const Index::Entry* entry = held_.contains(id) ? nullptr : index_.last_with(id);
  if (!entry) return true;
  const std::uint32_t line = line_of(index_.of(entry->file).summary, id);
  if (line == 0) return false;
  const pools::Stamp stamp = stamps_.of(entry->file).at(line);
  files_.try_emplace(std::string(stamp.file), File{entry->file});
  return holds(id, stamp);
}

Auditor::Review Auditor::review() {
  stamps_.refresh();
  scanned_.clear();
  const bool is_edited = std::exchange(generation_, stamps_.generation()) != stamps_.generation();
  Review result;
  for (auto& [id_path, file] : files_) {
    if (!is_edited && !file.path.empty()) continue;
    file.path = is_edited ? find(id_path) : find_near(id_path);
    for (auto& [code, verdict] : file.verdicts) {
      const bool now = has_code(file, code);
      result.has_changed |= std::exchange(verdict, now) != now;
    }
  }
  if (!result.has_changed) return result;
  std::erase_if(held_, [&](const auto& entry) {
    if (entry.second.file->verdicts.at(entry.second.code)) return false;
    result.outdated.push_back(entry.first);
    return true;
  });
  return result;
}

bool Auditor::supersede() {
  if (presumed_.empty()) return false;
  std::vector<std::string> paths;
  for (const std::string& id_path : std::exchange(newly_logged_, {})) {
    if (const std::string& path = files_.at(id_path).path; !path.empty()) paths.push_back(path);
  }
  const std::size_t before = presumed_.size();
  const auto withdraw = [&](const std::string& id) {
    superseded_.insert(id);
    presumed_.erase(id);
  };
  for (const Index::Entry* entry : index_.of(paths)) {
    for (const BranchSummary& branch : entry->summary.branches) withdraw(branch.id);
    for (const GlobalSummary& global : entry->summary.globals) withdraw(global.id);
  }
  return presumed_.size() != before;
}

void Auditor::forget_logs() {
  logged_.clear();
  newly_logged_.clear();
  superseded_.clear();
  presumed_.clear();
}

}  // namespace branchseed
