// Computes a run's conditions again with other inputs, along the steps that the run took.
//
// That is far cheaper than a run, and right as long as control would go the same way.
#pragma once

#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "evaluator/trace.h"

namespace branchseed::solver {

using Trial = std::vector<std::pair<const Term*, Value>>;  // New values for step::kInput terms.

class Replay {
 public:
  struct Spent {};  // Thrown past capacity::kProbingSteps.

  struct Answer {
    bool outcome = false;
    std::optional<double> difference;  // The last numbers compared: the left less the right.
  };

  void begin(const Trial& trial);
  std::optional<Answer> condition(const Value& condition);  // Nothing if a step raises.
  std::size_t work() const { return work_; }

 private:
  Value replay(const Value& value, std::size_t depth);
  Value replay(const Term& term, std::size_t depth);
  Value replay_items(const Value& value, std::size_t depth);

  std::unordered_map<const Term*, Value> known_;
  std::optional<double> difference_;
  std::size_t work_ = 0;
};

}  // namespace branchseed::solver
