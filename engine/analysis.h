// What an Engine holds. Nothing outside engine/ includes this, nor does cli/console/.
#pragma once

#include <chrono>
#include <map>
#include <mutex>

#include "engine/engine.h"
#include "engine/index/auditor.h"
#include "engine/index/index.h"
#include "engine/index/stamps.h"
#include "engine/system/threads.h"
#include "solver/seeder.h"
#include "solver/target.h"

namespace branchseed {

namespace secrets {
class Screen;
}

// What serves the files that share a search path.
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

// A look reads nothing by itself. It only makes each thing be checked when it is next needed.
struct Engine::State {
  using Clock = std::chrono::steady_clock;

  // How long a generator's loop goes on without a look at the disk.
  static constexpr auto kLookInterval = std::chrono::seconds(1);

  State(const std::string& source, const std::string& store_folder);

  void look_again();

  // Runs one call of a generator's loop.
  template <class Work>
  void in_loop(const Work& work) {
    const std::lock_guard lock(mutex);
    if (Clock::now() - looked > kLookInterval) look_again();
    with_deep_stack(std::cref(work));
  }

  // Sets aside what edits have outdated. read_logs() begins with it.
  void review();
  void read_logs();
  // Adds records that are in no log.
  pools::LogReport report(std::string_view records, std::string_view start);
  const SourceTree::Scan& scanned();
  // Of the file, or of all if it is empty.
  std::vector<const Index::Entry*> entries(std::string_view file, const Progress& progress = {});
  std::vector<FileProblem> problems(std::string_view file);
  Workspace& workspace_for(const std::string& file);
  const Aim& aim(std::string_view target);
  // That the target, which must name one branch, had the outcome in the code as it is now.
  pools::Event event_at(std::string_view target, bool outcome);
  BranchInfo describe(const Index::Entry& entry, const BranchSummary& branch) const;
  bool within_reach(const FileSummary& summary, const BranchSummary& branch) const;

  std::mutex mutex;
  SourceTree tree;
  Contents contents;
  Store store;
  Index index;
  Stamps stamps;
  Auditor auditor;
  pools::DynamicPools recorded;
  // What covered() and observe() have added to `recorded`, for when the logs must be read anew.
  pools::DynamicPools reported;
  std::shared_ptr<secrets::Screen> screen;
  bool screens_recorded = false;  // All that is added to `recorded` passes the screen.
  std::vector<std::string> warnings;
  std::map<SearchPath, std::unique_ptr<Workspace>> workspaces;

  std::uint64_t feedback = 0;  // Counts what callers have told that can change a seed.
  std::uint64_t look = 1;
  std::uint64_t logs_look = 0;
  std::uint64_t review_look = 0;
  Clock::time_point looked = Clock::now();
  // These three last for one look.
  std::optional<SourceTree::Scan> scan;
  std::map<std::string, Workspace*> workspace_by_file;
  std::map<std::string, Aim, std::less<>> aims;
};

}  // namespace branchseed
