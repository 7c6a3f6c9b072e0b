// What an Engine knows of its source and its store, as the features read it; see Engine::read().
#pragma once

#include <chrono>
#include <map>

#include "engine/engine.h"
#include "engine/index/auditor.h"
#include "engine/index/index.h"
#include "engine/index/stamps.h"
#include "solver/seeder.h"
#include "solver/target.h"

namespace branchseed {

namespace secrets {
class Screen;
}

// What serves the files that share a search path. It is for one thread at a time.
struct Workspace {
  Workspace(SourceTree& tree, Contents& contents, const SearchPath& path,
            const pools::DynamicPools& recorded)
      : project(tree, contents, path), seeder(project, recorded) {}

  Project project;
  Seeder seeder;
  std::uint64_t look = 0;  // When it was last found to be current.
};

struct Aim {
  std::string file;
  Workspace* workspace = nullptr;
  Target target;

  Target towards(bool outcome) const {
    Target result = target;
    result.outcome = outcome;
    return result;
  }
};

// Paths are absolute, except those that a user gives. Everything is read when it is first needed,
// and then holds until the next look at the disk.
class Analysis {
 public:
  Analysis(const std::string& source, const std::string& store);
  ~Analysis();

  // The source.
  const SourceTree& tree() const { return tree_; }
  const std::vector<std::string>& files() { return scanned().files; }
  Parsed parsed(const std::string& file) { return contents_.parsed(file); }
  std::uint64_t hash(const std::string& file) { return contents_.hash(file); }
  std::string id_path(const std::string& file) { return tree_.id_path(file); }
  // Counts the looks, for what a caller keeps until the next.
  std::uint64_t look() const { return look_; }

  // The index.
  const Index::Entry& entry(const std::string& file) { return index_.of(file); }
  std::vector<const Index::Entry*> entries(const std::vector<std::string>& files) {
    return index_.of(files);
  }
  // Of the file that a user names, or of all if it is empty.
  std::vector<const Index::Entry*> entries_of(std::string_view file, const Progress& progress = {});
  BranchInfo describe(const Index::Entry& entry, const BranchSummary& branch) const;
  const FileStamps& stamps(const std::string& file) { return stamps_.of(file); }
  void refresh_stamps() { stamps_.refresh(); }

  // What was recorded, with the outcomes of code that has changed since set aside.
  const pools::DynamicPools& recorded();
  const Auditor& auditor() const { return auditor_; }
  // That the target, which must name one branch, had the outcome in the code as it is now.
  pools::Event event_at(std::string_view target, bool outcome);
  // The secrets filter. After withhold_secrets(), all of recorded() has passed it.
  secrets::Screen& screen();
  void withhold_secrets();

  // The engine's own workspaces, which remember their answers.
  Workspace& workspace_for(const std::string& file);
  std::string file_named(const TargetName& name);  // Throws UsageError.
  const Aim& aim(std::string_view target);
  // Ones for the caller to keep, or to use on another thread. These three are safe to call there.
  SearchPath search_path_of(const std::string& file);
  Project new_project(const SearchPath& path) { return {tree_, contents_, path}; }
  Workspace new_workspace(const SearchPath& path, const pools::DynamicPools& recorded) {
    return {tree_, contents_, path, recorded};
  }

 private:
  friend class Batch;
  friend class Engine;
  using Clock = std::chrono::steady_clock;

  bool is_look_due() const;
  // Reads nothing by itself. It only makes each thing be checked when it is next needed.
  void look_again();
  // Sets aside what edits have outdated.
  void review();
  // Adds records that are in no log.
  pools::LogReport report(std::string_view records, std::string_view start);
  const SourceTree::Scan& scanned();
  std::vector<FileProblem> problems(std::string_view file);
  bool within_reach(const FileSummary& summary, const BranchSummary& branch) const;

  SourceTree tree_;
  Contents contents_;
  Store store_;
  Index index_;
  Stamps stamps_;
  Auditor auditor_;
  pools::DynamicPools recorded_;
  // What covered() and observe() have added to `recorded_`, for when the logs must be read anew.
  pools::DynamicPools reported_;
  std::unique_ptr<secrets::Screen> screen_;
  bool withholds_secrets_ = false;
  std::vector<std::string> warnings_;
  std::map<SearchPath, std::unique_ptr<Workspace>> workspaces_;

  std::uint64_t look_ = 1;
  std::uint64_t logs_look_ = 0;
  std::uint64_t review_look_ = 0;
  Clock::time_point looked_ = Clock::now();
  // These three last for one look.
  std::optional<SourceTree::Scan> scan_;
  std::map<std::string, Workspace*> workspace_by_file_;
  std::map<std::string, Aim, std::less<>> aims_;
};

}  // namespace branchseed
