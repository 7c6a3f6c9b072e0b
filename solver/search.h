// The search for cases that take a goal.
//
// It runs a case in the evaluator, inverts the conditions that turned the run away, and runs the
// results, always going on with the most promising piece of work. See docs/seeds.md.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "solver/known_cases.h"
#include "solver/shared_runs.h"
#include "solver/spelling.h"
#include "value/capacity.h"

namespace branchseed::solver {

// How far a solution can be trusted, the best first.
enum class Standing : std::uint8_t {
  kChecked,    // The evaluator knew every step to the goal.
  kPredicted,  // It computed the goal's condition, but from recorded values or past opaque code.
  kAimed,      // It or an earlier one is unknown, or the call may never end.
  kReached,    // The condition is unknown, and the inputs only get there.
};

struct Solution {
  Case test;
  Script script;
  std::shared_ptr<const Run> run;
  std::size_t hit = 0;  // The event that takes the goal.
  Standing standing = Standing::kChecked;
  bool is_dynamic = false;
  std::string_view kind;  // Set where the goal's own rule chose the operand.
  Value operand;
  double cost = 0;
  std::string identity;  // Tells its case from the search's others.
};

// One call that a search has run. It lasts only while it is being reported.
struct RunReport {
  const Script& script;
  std::string_view strategy;
  const Solution* solution = nullptr;          // If it takes the goal.
  bool was_tried = false;                      // It does, but is not to be served again.
  const evaluator::Event* obstacle = nullptr;  // Else where it turned away, if that is known.
};

struct Problem {
  const GoalDistances& distances;
  InputFactory& factory;
  Speller& speller;
  RecordedGuide& guide;
  KnownCases& known_cases;
  SharedRuns& runs;
  std::vector<Beginning> beginnings;
  std::size_t wanted = 1;
  const std::set<std::string>& tried;  // Scripts that are no longer solutions.
  // Where only some inputs are allowed: the nearest such case to an edited one.
  std::function<Case(const Case&)> repair;
  std::size_t most_steps = capacity::kSolverSteps;
  bool arranges = false;  // The surroundings are inputs too.
  bool learns = false;    // It gives up early where the searches of `known_cases` have failed.
  std::size_t patience = SIZE_MAX;       // The steps that it may take without coming nearer.
  Standing enough = Standing::kChecked;  // It looks for no better solution than such a one.
  PoolSource static_pool;
  std::function<std::vector<Beginning>()> reserves;  // For when the beginnings do not lead there.
  std::function<void(const RunReport&)> report;
};

struct Findings {
  std::vector<Solution> solutions;           // The best first.
  std::optional<evaluator::Event> obstacle;  // Where the nearest run turned away. Has no condition.
  std::size_t runs = 0;
  std::size_t steps = 0;
};

Findings search(Problem problem);

}  // namespace branchseed::solver
