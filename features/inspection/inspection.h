// All that `show` and `report` say of a source: for each outcome, whether it was taken, why not,
// what was recorded there, and how to take it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "cfg/reach.h"
#include "engine/engine.h"
#include "features/inspection/drawing.h"
#include "features/inspection/highlight.h"
#include "pools/exemptions.h"

namespace branchseed::inspection {

enum class Status : std::uint8_t {
  kTaken,
  kMissed,       // The branch was reached, and always went the other way.
  kBlocked,      // Runs turned away at an earlier branch, or at one before its function's call.
  kInterrupted,  // No branch turned them away, and yet none got here.
  kUnreached,    // No run came to any branch of its function.
  kImpossible,
  kExempt,  // No goal, whether it was taken or not.
};
std::string_view name(Status status);

// How near the recorded runs came to a branch.
struct Approach {
  Status status = Status::kUnreached;   // kMissed if they reached it.
  std::optional<cfg::Outcome> blocker;  // For kBlocked: the outcome that they never took.
  bool is_next = true;                  // No outcome that was never taken has to come first.
};

using NamedValues = std::vector<std::pair<std::string, std::string>>;

// One recorded evaluation, as text.
struct Record {
  NamedValues operands;  // By their source. Empty if a later branch recorded the call.
  NamedValues arguments;
  std::string context;
  bool operator==(const Record&) const = default;
};

struct Suggestion {
  Seed seed;
  std::string import;  // Brings in the names that the seed takes from its module. May be empty.

  std::vector<std::string> statements(bool standalone) const;
  std::vector<std::string> script() const;  // Standalone, and it ends with the seed's `call`.
};

// What to send a web application, for a branch that its handlers reach.
struct WebRequest {
  std::vector<std::string> commands;
  std::string caption;
  bool checked = false;
};

struct OutcomeView {
  pools::Exemption exemption = pools::Exemption::kNone;
  bool possible = false;  // It counts: as a goal, or as a run took what seemed impossible.
  bool taken = false;
  bool stale = false;      // Not taken, except by code that has changed since.
  bool presumed = false;   // Taken, by a record that does not say which code made it.
  std::size_t behind = 0;  // Outcomes of unreached branches whose nearest way leads through this.
  std::vector<std::uint32_t> contexts;  // Those that took it, in Inspection::contexts.
  std::vector<Record> records;
  bool is_cut = false;  // Some context's records may all be missing.
  bool searched = false;
  std::vector<Suggestion> suggestions;
  std::string reason;  // Why a search found none.
  std::optional<WebRequest> request;

  bool is_open() const { return possible && !taken; }
};

struct BranchView {
  BranchInfo info;
  cfg::Gate gate;
  std::vector<cfg::Outcome> call_gate;  // If `gate` is open: what leads to its function's calls.
  std::uint32_t scope = 0;
  Approach approach;
  std::array<OutcomeView, 2> outcomes;
  std::vector<std::string> static_pool;
  std::vector<std::string> withheld;  // Names whose values were not recorded, as secrets.

  Status status(bool outcome) const;
};

struct Tally {
  std::size_t taken = 0;
  std::size_t possible = 0;
  std::size_t stale = 0;
  std::size_t presumed = 0;

  void add(const BranchView& branch);
};

// The part of a file that was asked for.
struct Focus {
  std::uint32_t first_line = 1;  // Of its function, or of the file.
  std::uint32_t last_line = 0;
  std::vector<cfg::BranchIndex> branches;
  std::optional<std::uint32_t> scope;  // Unless it is the whole file.
  bool is_decision = false;
};

struct FileView {
  std::string file;                  // Relative to the source folder.
  std::vector<BranchView> branches;  // By cfg::BranchIndex.
  std::vector<FileProblem> problems;
  Focus focus;
  std::vector<SourceLine> lines;
  std::vector<Drawing> drawings;  // Of the focus's scope, or of each that has branches.
  std::vector<std::string> global_pool;

  Tally tally() const;  // Of the focus.
};

struct Inspection {
  std::vector<FileView> files;
  std::vector<std::string> contexts;         // Sorted. The empty one is what had no label.
  std::vector<std::string> masked_contexts;  // The same, without their secrets.
  std::optional<std::string> context;        // The only one that counts, if there is one.
  bool is_recorded = false;    // Some outcome of these files was taken, in any context.
  std::size_t unsearched = 0;  // Outcomes never taken that the budget did not cover.

  Tally tally() const;
};

// Each level adds to the one before it.
enum class Depth : std::uint8_t {
  kOutcomes,  // Which are possible, and which are taken.
  kGraphs,    // The source, the drawings, and how near runs came.
  kPools,     // The pools, and seeds for outcomes that were never taken.
  kAll,       // Seeds for some taken outcomes too.
};

struct Request {
  // FILE, FILE:FUNCTION, or a line, column or id as for seeds. Empty for the whole source.
  std::string target;
  std::optional<std::string> context;
  Depth depth = Depth::kAll;
  bool any_line = false;       // A line outside every function means the module's body.
  bool values = true;          // Without, nothing comes from a recorded value.
  bool every_context = false;  // Records of each context, for a reader that filters by itself.
  std::optional<std::size_t> seeds;   // For an outcome. By default 3 for a decision, else 1.
  std::optional<std::size_t> budget;  // The most outcomes to search seeds for.
  Progress reading;
  Progress searching;
};

// Works on all cores, and gives the same answer on any number. Throws UsageError.
Inspection inspect(Engine& engine, const Request& request);

}  // namespace branchseed::inspection
