// Serves ranked seeds for a goal, from the branch's static and dynamic pools.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cfg/source_set.h"
#include "pools/dynamic_pool.h"
#include "solver/seed.h"

namespace branchseed {

// A decision or one of its branches, with an outcome.
struct Target {
  const SourceFile* file = nullptr;
  cfg::DecisionIndex decision = 0;
  std::optional<cfg::BranchIndex> branch;
  bool outcome = true;
};

// It remembers evaluated modules and its answers, so make a new one when the source changes.
class Seeder {
 public:
  Seeder(SourceSet& sources, const pools::DynamicPools& recorded);
  ~Seeder();

  // Throws UsageError for an entry that does not exist.
  SeedReply serve(const Target& target, const SeedQuery& query);

  // The seed with that setup and call was run: later answers for the target make way for others.
  void tried(const Target& target, const Seed& seed);

  // The recorded pools were replaced: drops all that was derived from them.
  void forget_recorded();

  // The functions and methods of the target's file from which it may be reached, nearest first.
  std::vector<std::string> entries(const Target& target);

  // The baseline: every constant of the file, folded and imported ones too, then every operand
  // recorded in it, as Python expressions.
  std::vector<std::string> global_pool(const SourceFile& file);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace branchseed
