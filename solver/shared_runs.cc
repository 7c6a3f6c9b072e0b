#include "solver/shared_runs.h"

#include <algorithm>
#include <utility>

#include "solver/tuning.h"

namespace branchseed::solver {

std::string identity_of(const Case& test, const Script& script) {
  std::string text = script.text();
  for (const auto& [key, value] : test.outside) {
    text.append("\n").append(key).append(to_source(value).value_or(""));
  }
  return text;
}

const SharedRun::Proposals& SharedRun::proposals(Strategies& strategies, const Move& move,
                                                 std::size_t& steps) {
  Proposed& known = proposed_[{move.event, move.type, move.outcome}];
  if (known.samples != factory_->remembered() || strategies.reads_goal(move.type)) {
    known = {.samples = factory_->remembered()};
    for (Edit& edit : strategies.propose({test_, run_, move}, known.steps)) {
      known.edits.push_back(std::make_shared<const Edit>(std::move(edit)));
    }
  }
  steps += known.steps;
  return known.edits;
}

std::shared_ptr<SharedRun> SharedRuns::run(InputFactory& factory, RecordedGuide& guide,
                                           const Case& test, const std::string& identity,
                                           const Manner& manner) {
  evaluator::Program& program = factory.program();
  const auto serves = [&](const Generation::value_type& entry) {
    const SharedRun& known = *entry.second;
    const bool is_spelled_so = known.as_spelled_ == manner.as_spelled ||
                               (manner.as_spelled && !known.run_.passes_defaults);
    return known.factory_ == &factory && known.arranges_ == manner.arranges && is_spelled_so &&
           known.test_.is_same(test) && guide.repeats(known.transcript_, manner.briefing);
  };
  // An import may change the globals of a module that an earlier run has read.
  const auto review = [&] {
    if (std::exchange(imports_, program.imports()) != imports_) clear();
  };
  review();
  const std::size_t key = std::hash<std::string>()(identity);
  for (Generation* generation : {&young_, &old_}) {
    const auto [first, last] = generation->equal_range(key);
    const auto found = std::find_if(first, last, serves);
    if (found == last) continue;
    std::shared_ptr<SharedRun> shared = found->second;
    if (generation == &old_) {
      old_.erase(found);
      keep(key, shared);
    }
    return shared;
  }

  auto shared = std::make_shared<SharedRun>();
  shared->factory_ = &factory;
  shared->test_ = test;
  shared->as_spelled_ = manner.as_spelled;
  shared->arranges_ = manner.arranges;
  guide.begin(shared->run_.trace, manner.briefing);
  run_case(program, test, guide, manner.as_spelled, shared->run_, manner.arranges);
  shared->transcript_ = guide.take_transcript();

  review();
  keep(key, shared);
  return shared;
}

void SharedRuns::keep(std::size_t key, const std::shared_ptr<SharedRun>& shared) {
  young_.emplace(key, shared);
  young_steps_ += shared->run_.steps;
  if (young_steps_ < kSharedSteps && young_.size() < kSharedRuns) return;
  old_ = std::exchange(young_, {});
  young_steps_ = 0;
}

void SharedRuns::clear() {
  young_.clear();
  old_.clear();
  young_steps_ = 0;
}

}  // namespace branchseed::solver
