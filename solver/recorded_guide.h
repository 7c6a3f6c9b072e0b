// Steers a run past what the evaluator cannot work out, with the dynamic pools' help.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "solver/goal_distances.h"

namespace branchseed::solver {

// What an edit is expected to make of an operand that the evaluator cannot compute.
struct Prediction {
  std::uint32_t operand;  // A step::kAssumed term's tag.
  Value value;
};

// What a guide is told before a run.
struct Briefing {
  std::string_view start;  // The text under which this very case was observed, if it was.
  std::span<const Prediction> predictions;
};

// All that a run has asked its guide, with the answers. A run depends on nothing else but its case.
struct Transcript {
  struct Decision {
    evaluator::Place place;
    bool outcome = false;
  };
  struct Global {
    std::string id;
    Value value;  // Unknown if none was recorded.
  };
  // What an answer needs to know of the operand and of the running call, which do not last.
  struct Operand {
    evaluator::Place place;
    const cfg::Branch* branch = nullptr;
    std::size_t index = 0;
    std::uint32_t tag = 0;
    std::size_t fingerprint = 0;
    bool is_movable = false;
    const ir::Call* on_module = nullptr;
    std::vector<bool> same_arguments;  // For each observation in the branch's pool,
    std::uint64_t version = 0;         // as it was at this version.
    std::optional<Value> answer;
  };

  std::vector<Decision> decisions;
  std::vector<Global> globals;
  std::vector<Operand> operands;
  std::size_t first_assumption = SIZE_MAX;  // The event from which it rests on a recorded value.
};

// It lasts for one search, since what it learns about opaque values holds for all its runs.
class RecordedGuide final : public evaluator::Guide {
 public:
  RecordedGuide(SourceSet& sources, const pools::DynamicPools& recorded,
                const GoalDistances& distances)
      : sources_(sources), recorded_(recorded), distances_(distances) {}

  void begin(evaluator::Trace& trace, const Briefing& briefing = {});
  Transcript take_transcript();  // Of the run that has just ended.
  // Whether it would give the same answers. If so, it is left as if it had just guided that run.
  bool repeats(const Transcript& transcript, const Briefing& briefing);

  bool decide(const evaluator::Place& place, std::span<const Value> arguments) override;
  Value assume(const evaluator::Place& place, std::size_t index, const Value& operand,
               std::span<const Value> arguments) override;

  Value recall(const ModuleSource& source, const ir::Expr& dotted, const Value& value) override;

  // The dynamic pools that it has looked into.
  const std::set<std::string>& consulted() const { return consulted_; }
  SourceSet& sources() const { return sources_; }

 private:
  using Known = std::map<std::pair<std::uint32_t, std::size_t>, Value>;  // By tag and fingerprint.

  void brief(const Briefing& briefing);
  const cfg::Branch* branch_at(const evaluator::Place& place);
  std::span<const pools::Observation> pool(const std::string& id);
  Value recorded_global(const std::string& id);
  std::optional<Value> recorded_operand(const Transcript::Operand& operand);
  std::optional<Value> value_for(const Transcript::Operand& operand);
  bool outcome_at(const evaluator::Place& place);
  bool preference(const evaluator::Place& place);

  SourceSet& sources_;
  const pools::DynamicPools& recorded_;
  const GoalDistances& distances_;
  Known known_;
  std::map<const ir::Scope*, std::vector<std::uint32_t>> to_exit_;
  std::set<std::string> consulted_;
  std::set<const cfg::Branch*> without_receiver_;

  evaluator::Trace* trace_ = nullptr;
  Transcript transcript_;
  Known learnt_;                          // In this run.
  std::map<std::string, Value> globals_;  // This run's copies, which it may change.
  std::string start_;
  std::vector<Prediction> predictions_;
  std::map<std::pair<const void*, ir::NodeId>, int> visits_;
};

}  // namespace branchseed::solver
