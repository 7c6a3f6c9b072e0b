#include "engine/index/index.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "engine/index/cache.h"
#include "engine/system/threads.h"

namespace branchseed {
namespace {

bool holds(const FileSummary& summary, std::string_view id) {
  return std::ranges::find(summary.branches, id, &BranchSummary::id) != summary.branches.end();
}

}  // namespace

Index::Index(SourceTree& tree, Contents& contents, const Store& store)
    : tree_(tree), contents_(contents), store_(store) {}

void Index::update(Entry& entry) {
  const std::string id_path = tree_.id_path(entry.file);
  const auto fits = [&](const FileSummary& summary) {
    return !summary.failed && is_current(summary, tree_, contents_, entry.file);
  };
  entry.reused = true;
  if (entry.id_path != id_path || !fits(entry.summary)) {
    std::optional<FileSummary> stored = read_summary(store_, id_path);
    entry.is_listed = false;
    entry.reused = stored && fits(*stored);
    entry.summary = entry.reused ? std::move(*stored) : summarise(tree_, contents_, entry.file);
    if (!entry.reused && !entry.summary.failed) write_summary(store_, id_path, entry.summary);
  }
  entry.id_path = id_path;
  entry.look = look_;
}

std::vector<const Index::Entry*> Index::of(const std::vector<std::string>& files,
                                           const Progress& progress) {
  std::vector<const Entry*> result;
  std::vector<Entry*> due;
  for (const std::string& file : files) {
    Entry& entry = entries_[file];
    result.push_back(&entry);
    if (entry.look == look_) continue;
    entry.file = file;
    due.push_back(&entry);
  }
  if (due.empty()) return result;

  std::mutex reporting;
  std::size_t done = 0;
  in_parallel(due.size(), [&](std::size_t i) {
    update(*due[i]);
    const std::lock_guard lock(reporting);
    if (progress) progress(++done, due.size());
  });
  for (Entry* entry : due) {
    if (!std::exchange(entry->is_listed, true)) unlisted_.insert(entry);
  }
  return result;
}

const Index::Entry* Index::last_with(const std::string& id) {
  for (Entry* entry : std::exchange(unlisted_, {})) {
    for (const BranchSummary& branch : entry->summary.branches) by_id_[branch.id] = entry;
    for (const GlobalSummary& global : entry->summary.globals) by_id_[global.id] = entry;
  }
  const auto seen = by_id_.find(id);
  return seen != by_id_.end() ? seen->second : nullptr;
}

std::optional<std::string> Index::file_with(std::string_view id) {
  const auto has_it = [&](const std::string& file) { return holds(of(file).summary, id); };
  if (const Entry* seen = last_with(std::string(id)); seen && has_it(seen->file)) return seen->file;

  const std::vector<std::string> files = tree_.scan().files;
  for (const std::string& file : files) {
    const std::optional<FileSummary> stored = read_summary(store_, tree_.id_path(file));
    if (stored && holds(*stored, id) && has_it(file)) return file;
  }
  for (const Entry* entry : of(files)) {
    if (holds(entry->summary, id)) return entry->file;
  }
  return std::nullopt;
}

}  // namespace branchseed
