// Each branch's static and dynamic pool, spelled out for other tools.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/engine.h"

namespace branchseed::dump {

// Values are spelled by pools::recorded_text().
struct Observation {
  bool outcome = false;
  std::string context;
  std::string time;  // ISO 8601, in UTC.
  std::vector<std::string> operands;
  std::vector<std::pair<std::string, std::string>> arguments;
  bool stale = false;
};

// For a global, and for what the source has no branch for, `branch` has only an id.
struct Pools {
  BranchInfo branch;
  std::vector<std::string> constants;
  std::vector<Observation> observations;  // By context, then as the context's pool ranks them.
  std::vector<std::string> withheld;
};

struct Dump {
  std::vector<Pools> branches;
  std::vector<Pools> globals;
  std::vector<Pools> unmatched;
};

// An empty `file` means all. With a context, only the branches that it reached, and only its
// values. Throws UsageError for a file or a context that does not exist.
Dump collect(Engine& engine, const std::string& file, const std::optional<std::string>& context);

std::string as_json(const Dump& dump);
// A row for each value. No cell can be taken for a formula.
std::string as_csv(const Dump& dump);

}  // namespace branchseed::dump
