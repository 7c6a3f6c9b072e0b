// Serves ranked seeds for a goal, from the branch's static and dynamic pools.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "cfg/source_set.h"
#include "pools/dynamic_pool.h"
#include "solver/seed.h"

namespace branchseed {

// A function whose inputs are wanted.
struct Entry {
  const SourceFile* file = nullptr;
  const ir::Scope* scope = nullptr;
};

// A decision or one of its branches, with an outcome.
struct Target {
  const SourceFile* file = nullptr;
  cfg::DecisionIndex decision = 0;
  std::optional<cfg::BranchIndex> branch;
  bool outcome = true;
  // By default the branch's own function or, where that cannot be called, the one around it.
  Entry entry;

  const ir::Scope& scope() const {
    return *file->graphs.branches[file->graphs.decisions[decision].branches.front()].scope;
  }
};

// It remembers evaluated modules and its answers, so make a new one when the source changes.
class Seeder {
 public:
  // The texts of the seeds that were tried, by a goal's file, decision, branch and outcome.
  using Tried =
      std::map<std::tuple<std::string, cfg::DecisionIndex, std::optional<cfg::BranchIndex>, bool>,
               std::set<std::string>>;

  Seeder(SourceSet& sources, const pools::DynamicPools& recorded);
  ~Seeder();

  SeedReply serve(const Target& target, const SeedQuery& query);

  // The seed with that setup and call was run: later answers for the target make way for others.
  void tried(const Target& target, const Seed& seed);
  const Tried& tried() const;
  void take_over(Tried tried);  // From another seeder of the same source, before any request.

  // The recorded pools were replaced: drops all that was derived from them.
  void forget_recorded();

  // The functions and methods of the target's file from which it may be reached, nearest first.
  std::vector<std::string> entries(const Target& target);

  // The baseline: every constant of the file, folded and imported ones too, then every operand
  // recorded in it. Each has a to_source().
  std::vector<Value> global_pool(const SourceFile& file);
  std::vector<Value> static_pool(const SourceFile& file, cfg::BranchIndex branch);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace branchseed
