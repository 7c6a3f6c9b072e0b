// The one entry point for the command line and the bindings: a source, its index, what runs have
// recorded, and the seeds that follow from them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/system/threads.h"
#include "solver/seed.h"
#include "value/value.h"

namespace branchseed {

class Analysis;

// The fields up to `observed` are those of `branches --json`. Lines and columns count from 1,
// columns in characters.
struct BranchInfo {
  std::string id;
  std::string file;  // Relative to the source folder, with forward slashes.
  std::string function;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::string kind;
  std::string text;
  std::string pool;
  std::size_t observed = 0;
  std::string reason;  // For the pool choice.
  std::uint32_t end_line = 0;
  std::uint32_t end_column = 0;  // Just past the last character.
  bool taken_true = false;       // Recorded, or reported as covered.
  bool taken_false = false;
  bool goal_true = false;  // Whether the outcome is a goal at all; see pools/exemptions.h.
  bool goal_false = false;
  bool stale_true = false;  // Not taken, except by code that has changed since.
  bool stale_false = false;
};

struct Goal {
  BranchInfo branch;
  bool outcome = true;
};

// Why a file or folder was skipped, or read in part.
struct FileProblem {
  std::string file;
  std::uint32_t line = 0;  // 0 if it concerns the whole file.
  std::string message;
};

struct IndexReport {
  std::size_t files = 0;
  std::size_t reused = 0;     // Files that had not changed since they were last indexed.
  std::size_t functions = 0;  // Methods and lambdas too.
  std::size_t decisions = 0;
  std::size_t branches = 0;
  std::size_t static_pools = 0;  // Branches by pool choice.
  std::size_t dynamic_pools = 0;
  std::size_t both_pools = 0;
  std::size_t no_pools = 0;
  std::vector<FileProblem> problems;
};

// Where the recorder taps a branch. Positions are those of Python's `ast`: lines from 1, columns
// from 0 in UTF-8 bytes. They span the atomic condition, the iterable, the pattern, or the
// handler's type (for a bare `except`, its keyword).
struct Probe {
  std::string id;
  std::string kind;  // The decision's, as in BranchInfo.
  std::string site;  // "condition", "for", "pattern", "except"; or "global", which is no branch.
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t end_line = 0;
  std::uint32_t end_column = 0;
  bool records_operands = false;
};

struct SeedRequest {
  std::string target;
  bool outcome = true;
  SeedQuery query;
  std::string entry;
};

struct SeedResult {
  SeedReply reply;
  std::exception_ptr failure;  // What Engine::seeds() would have thrown.
};

// Takes a request's position and its result. It is called from any thread, one at a time, and may
// throw to end the batch.
using SeedSink = std::function<void(std::size_t, SeedResult)>;

// A `file` is tried against the current folder, then the source folder; an empty one means all. A
// `target` is FILE:LINE, FILE:LINE:COLUMN or a branch id. A mistake in either throws UsageError.
//
// index(), branches(), files() and probes() always look at the disk. The calls of a generator's
// loop look again only now and then, unless refresh() comes first. Calls from several threads take
// turns, but none waits for the searches of a large batch.
class Engine {
 public:
  // Reads no source yet, and creates the store only when there is something to put in it. An empty
  // `store` means none: nothing is read from one, or written.
  Engine(const std::string& source, const std::string& store);
  Engine(Engine&&) noexcept;
  Engine& operator=(Engine&&) noexcept;
  ~Engine();

  // Absolute. The folder is the source itself, or the one that holds it if that is a file.
  std::string source() const;
  std::string source_folder() const;

  // Brings the index up to date.
  IndexReport index(const Progress& progress = {});
  // The Python files of the source, sorted, relative to the source folder.
  std::vector<std::string> files();
  // By file, then in source order.
  std::vector<BranchInfo> branches(std::string_view file = {});
  // The target's branch, or those of its decision.
  std::vector<BranchInfo> branches_at(std::string_view target);
  // Why the file, or any file, was skipped or read in part.
  std::vector<FileProblem> problems(std::string_view file = {});

  // `entry` says whose inputs, as entry_lookup.h reads it. By default they are the branch's own
  // function's or, where that cannot be called, those of the one around it.
  SeedReply seeds(std::string_view target, bool outcome, const SeedQuery& query,
                  const std::string& entry = {});
  // Answers each request, on every core unless they are few. The answers do not depend on the
  // number of cores.
  void seeds_batch(std::span<const SeedRequest> requests, const SeedSink& sink);
  // While this stays the same, seeds() answers a request as it did before. It never waits: 0 means
  // that the engine is busy, or due to look at the disk.
  std::uint64_t generation();
  // The functions and methods of the target's file from which it may be reached, nearest first.
  std::vector<std::string> entries(std::string_view target);
  // The baseline for a file. Each value has a to_source().
  std::vector<Value> global_pool(std::string_view file);
  // Of a target that names one branch: those of its values that hold no object.
  std::vector<Value> static_pool(std::string_view target);

  // The goals that are not taken yet, and that either no other goal controls, or one that is taken.
  std::vector<Goal> goals(std::string_view file = {});
  // Reports a goal as covered. The target must name one branch.
  void covered(std::string_view target, bool outcome);
  // Reports that a seed was run, so that later answers make way for others.
  void tried(std::string_view target, bool outcome, const Seed& seed);
  // Adds records in the log's format to the dynamic pools, in memory only. `start` is the test case
  // that made them; see SeedQuery::starts.
  void observe(std::string_view records, std::string_view start = {});

  // The branches' first, in source order. Nothing if the absolute path is not a file of the source.
  std::optional<std::vector<Probe>> probes(const std::string& path);

  // Notices edited, new and deleted files, and reads what was recorded since the last look.
  void refresh();
  // A sentence for each damaged or unreadable log that was met since the last call.
  std::vector<std::string> take_warnings();

  // From now on, answers only from recorded values that have passed the secrets filter.
  void withhold_secrets();

  // How a feature works: it gets the analysis to itself, on a stack that is deep enough to parse
  // and evaluate, until `work` returns.
  enum class Look : std::uint8_t { kNow, kIfDue, kNever };
  void read(Look look, const std::function<void(Analysis&)>& work);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace branchseed
