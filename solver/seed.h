// What is asked of the solver, and what it serves.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "value/capacity.h"
#include "value/usage_error.h"

namespace branchseed {

struct SeedData;

struct SeedQuery {
  std::size_t k = 5;
  bool global = false;  // Draw from the module's global pool, the baseline.
  // Inputs to extend, such as a generator's tests that came nearest. Each is Python source in the
  // form of a seed's `setup` lines followed by its `call`, and brings its own entry.
  std::vector<std::string> starts;
  std::size_t steps = capacity::kSolverSteps;  // After which the search gives up.
  bool arranges = true;     // False for a client that cannot arrange a seed's surroundings.
  bool is_brief = false;    // For one of very many goals: give up soon after coming no nearer.
  bool is_example = false;  // For a goal that runs have taken: a likely seed is as good as any.
  bool foresees = false;    // Fill in SeedData::outcomes.
  bool explains = false;    // Fill in SeedReply::explanation.

  auto operator<=>(const SeedQuery&) const = default;
};

// Most searches that succeed need fewer steps than this, and most time goes to those that fail.
inline constexpr std::size_t kQuickSteps = capacity::kSolverSteps / 16;

// One thing outside the call that a seed arranges. docs/seeds.md lists the kinds.
struct Surrounding {
  using Data = std::variant<std::nullptr_t, std::string, std::vector<std::string>, std::int64_t>;
  std::string kind;
  std::string name;
  Data value;
};

// The fields up to `ending` are those of `seeds --json`.
struct Seed {
  std::string value;
  std::string kind;
  std::vector<std::pair<std::string, std::string>> inputs;
  std::string call;
  std::vector<std::string> imports;
  std::vector<std::string> setup;
  std::string origin;
  bool checked = false;
  double score = 0;
  std::string why;
  std::vector<Surrounding> surroundings;
  std::vector<std::string> steps;  // The set-up and the call, for whoever arranges those itself.
  std::string ending = "unknown";  // Or "returns", "raises" on purpose, or "crashes".
  std::vector<std::string> code;   // What to show of `setup` and `call`, a line each.
  std::shared_ptr<const SeedData> data;  // See script.h.
};

struct SeedReply {
  std::vector<Seed> seeds;               // Best first.
  std::string reason;                    // Why there are none.
  std::size_t steps = 0;                 // That the search took.
  std::vector<std::string> explanation;  // A line for each call that was tried.
};

}  // namespace branchseed
