// Steers a run past what the evaluator cannot work out, with the dynamic pools' help.
#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "solver/goal_distances.h"

namespace branchseed::solver {

// What an edit is expected to make of an operand that the evaluator cannot compute.
struct Prediction {
  std::uint32_t operand;  // A step::kAssumed term's tag.
  Value value;
};

// It lasts for one search, since what it learns about opaque values holds for all its runs.
class RecordedGuide final : public evaluator::Guide {
 public:
  RecordedGuide(SourceSet& sources, const pools::DynamicPools& recorded,
                const GoalDistances& distances)
      : sources_(sources), recorded_(recorded), distances_(distances) {}

  // `start` is the text under which this very case was observed, if it was.
  void begin(evaluator::Trace& trace, std::string_view start, std::vector<Prediction> predictions);

  bool decide(const evaluator::Place& place, std::span<const Value> arguments) override;
  Value assume(const evaluator::Place& place, std::size_t index, const Value& operand,
               std::span<const Value> arguments) override;

  Value recall(const ModuleSource& source, const ir::Expr& dotted, const Value& value) override;

  // The dynamic pools that it has looked into.
  const std::set<std::string>& consulted() const { return consulted_; }
  SourceSet& sources() const { return sources_; }

  // The position in the trace from which the run rests on a recorded value.
  std::size_t first_assumption() const { return first_assumption_; }

 private:
  const cfg::Branch* branch_at(const evaluator::Place& place);
  std::span<const pools::Observation> pool(const std::string& id);
  std::optional<Value> recorded_operand(const evaluator::Place& place, std::size_t index,
                                        const Value& operand, std::span<const Value> arguments);
  bool preference(const evaluator::Place& place);

  SourceSet& sources_;
  const pools::DynamicPools& recorded_;
  const GoalDistances& distances_;
  std::map<std::tuple<const void*, ir::NodeId, std::size_t>, std::uint32_t> operands_;
  std::map<std::pair<std::uint32_t, std::size_t>, Value> known_;  // By operand and what fed it.
  std::map<const ir::Scope*, std::vector<std::uint32_t>> to_exit_;
  std::set<std::string> consulted_;
  std::set<const cfg::Branch*> without_receiver_;

  evaluator::Trace* trace_ = nullptr;
  std::map<std::string, Value> globals_;  // This run's copies, which it may change.
  std::string start_;
  std::vector<Prediction> predictions_;
  std::map<std::pair<const void*, ir::NodeId>, int> visits_;
  std::size_t first_assumption_ = SIZE_MAX;
};

}  // namespace branchseed::solver
