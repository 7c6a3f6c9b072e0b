// What the index knows of one file: enough to list its branches, probes and goals without parsing.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cfg/reach.h"
#include "engine/project/project.h"
#include "pools/choice.h"
#include "pools/exemptions.h"

namespace branchseed {

struct Location {
  std::uint32_t line = 0;    // From 1.
  std::uint32_t column = 0;  // From 1, in characters.
  std::uint32_t offset = 0;  // In its line: from 0, in UTF-8 bytes.
};

struct BranchSummary {
  std::string id;
  std::string function;
  std::string kind;
  std::string site;  // As in Probe.
  std::string text;
  Location begin;
  Location end;
  pools::Choice choice;
  pools::Exemptions exemptions{};
  cfg::Gate gate;

  bool is_goal(bool outcome) const { return exemptions[outcome] == pools::Exemption::kNone; }
};

// A use of a global that has a dynamic pool; see pools/globals.h.
struct GlobalSummary {
  std::string id;
  Location begin;
  Location end;
};

struct FileSummary {
  // All that the rest was derived from.
  std::uint64_t hash = 0;
  std::string module;
  ImportHints hints;
  std::vector<Lookup> lookups;

  std::uint32_t functions = 0;
  std::uint32_t decisions = 0;
  std::vector<BranchSummary> branches;  // By cfg::BranchIndex.
  std::vector<GlobalSummary> globals;
  std::vector<ir::Problem> problems;
  bool failed = false;  // The analysis broke off, say for want of memory. Not worth caching.
};

// Does not throw for anything in the file: that becomes one of its problems.
FileSummary summarise(SourceTree& tree, Contents& contents, const std::string& file);

// Whether summarise() would give the same again.
bool is_current(const FileSummary& summary, SourceTree& tree, Contents& contents,
                const std::string& file);

}  // namespace branchseed
