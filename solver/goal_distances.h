// How far each event of a run is from the goal, by the control-flow graphs.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "evaluator/trace.h"
#include "solver/seeder.h"

namespace branchseed::solver {

inline constexpr std::uint32_t kFar = cfg::kUnreachable;

class GoalDistances {
 public:
  // `callers` are the files in which to follow calls back from the target.
  GoalDistances(const Target& target, const std::vector<const SourceFile*>& callers);

  const Target& target() const { return target_; }
  const std::vector<cfg::Outcome>& goals() const { return goals_; }
  bool is_goal(const evaluator::Place& place, bool outcome) const;

  // The branches still to pass after that outcome: 0 for the goal itself, kFar if it leads away.
  std::uint32_t after(const evaluator::Place& place, bool outcome) const;
  std::uint32_t on_entry(const ir::Scope& scope) const;

  // The scopes from which the goal may be reached, nearest first.
  const std::vector<const ir::Scope*>& scopes() const { return order_; }

 private:
  struct Map {
    const SourceFile* file;
    std::uint32_t offset;
    std::vector<std::uint32_t> distances;
  };
  static std::uint32_t at(const Map& map, cfg::Vertex vertex);

  Target target_;
  std::vector<cfg::Outcome> goals_;
  std::map<const ir::Scope*, Map> maps_;
  std::vector<const ir::Scope*> order_;
};

}  // namespace branchseed::solver
