// What the jobs of one inspection share. Each opens its file in a project of its own, since a
// project serves one thread.
#pragma once

#include <algorithm>
#include <mutex>
#include <stdexcept>

#include "engine/analysis.h"

namespace branchseed::inspection {

inline SearchPath search_path_of(const Analysis& analysis, const Index::Entry& entry) {
  return search_path(entry.file, entry.summary.hints, analysis.tree().folder());
}

// The file, with the branches that its entry lists.
inline const SourceFile& open_indexed(Project& project, const Index::Entry& entry) {
  const SourceFile& file = project.open(entry.file);
  if (!std::ranges::equal(file.graphs.branches, entry.summary.branches, {}, &cfg::Branch::id,
                          &BranchSummary::id)) {
    throw std::runtime_error("it changed while it was read");
  }
  return file;
}

// Why `work` broke off, or nothing. One odd file or goal must not cost the user all the others.
template <class Work>
std::string failure_of(const Work& work) {
  try {
    work();
    return "";
  } catch (const std::exception& error) {
    return error.what();
  } catch (const Unsupported& unsupported) {
    return "the analysis failed at " + unsupported.what;
  } catch (const Raised& raised) {
    return "the analysis failed with " + raised.type;
  }
}

class Counter {
 public:
  Counter(const Progress& progress, std::size_t total) : progress_(progress), total_(total) {}

  void step() {
    const std::lock_guard lock(mutex_);
    if (progress_) progress_(++done_, total_);
  }

 private:
  const Progress& progress_;
  std::size_t total_;
  std::size_t done_ = 0;
  std::mutex mutex_;
};

}  // namespace branchseed::inspection
