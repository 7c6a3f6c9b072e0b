#include "engine/jobs.h"

#include <algorithm>
#include <map>

namespace branchseed {
namespace {

// A job pays for its file's graphs and constants again, so only large files are split.
constexpr std::size_t kGoalsPerJob = 100;
constexpr std::size_t kJobsPerFile = 8;
constexpr std::size_t kMostStretch = 3;  // Of a job, to get to the end of a function.

}  // namespace

std::vector<Job> split_into_jobs(const SourceTree& tree, std::span<const IndexedGoal> goals) {
  std::map<std::string_view, std::vector<std::size_t>> by_file;
  for (std::size_t i = 0; i < goals.size(); ++i) by_file[goals[i].entry->file].push_back(i);
  std::vector<Job> jobs;
  for (auto& [file, all] : by_file) {
    std::ranges::stable_sort(
        all, {}, [&](std::size_t i) { return std::pair(goals[i].branch, !goals[i].outcome); });
    const Index::Entry& entry = *goals[all.front()].entry;
    const auto function_of = [&](std::size_t i) -> const std::string& {
      return entry.summary.branches[goals[i].branch].function;
    };
    const std::size_t size = std::max(kGoalsPerJob, all.size() / kJobsPerFile + 1);
    const auto ends_before = [&](const Job& job, std::size_t next) {
      return job.goals.size() >= kMostStretch * size ||
             (job.goals.size() >= size && function_of(job.goals.back()) != function_of(next));
    };
    for (const std::size_t i : all) {
      if (i == all.front() || ends_before(jobs.back(), i)) {
        jobs.push_back({entry.file, search_path(entry.file, entry.summary.hints, tree.folder())});
      }
      jobs.back().goals.push_back(i);
    }
  }
  std::ranges::stable_sort(jobs, std::greater(), [](const Job& job) { return job.goals.size(); });
  return jobs;
}

}  // namespace branchseed
