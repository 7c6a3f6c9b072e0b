#include "solver/shrinking.h"

#include "solver/moves.h"
#include "solver/staging.h"
#include "solver/tuning.h"

namespace branchseed::solver {
namespace {

// The case run again, if it still takes the goal with certainty.
std::optional<Solution> rerun(const Problem& problem, const Solution& solution, Case test,
                              bool as_spelled) {
  std::optional<Script> script = problem.speller.script(test);
  if (!script) return std::nullopt;
  const std::shared_ptr<const SharedRun> shared =
      problem.runs.run(problem.factory, problem.guide, test, identity_of(test, *script),
                       {.as_spelled = as_spelled, .arranges = problem.arranges});
  std::shared_ptr<const Run> run(shared, &shared->run());
  const std::optional<std::size_t> hit = assess(problem.distances, *run).hit;
  if (!hit || !run->trace.events[*hit].certain) return std::nullopt;
  script->set_stage(stage_for(test, *run, problem.speller));
  Solution again = solution;
  again.test = std::move(test);
  again.script = std::move(*script);
  again.run = std::move(run);
  again.hit = *hit;
  return again;
}

// The cases with one step or one edited argument less. What feeds the goal's condition stays.
std::vector<Case> reductions(const Solution& solution) {
  std::vector<Case> smaller;
  const Case& test = solution.test;
  for (std::size_t step = test.setup_steps(); step >= 1; --step) {
    std::vector<Value>& statements = smaller.emplace_back(test).statements;
    statements.erase(statements.begin() + static_cast<std::ptrdiff_t>(step));
  }
  std::set<Path> needed;
  for (const Term* leaf : sources_of(solution.run->trace.events[solution.hit].condition)) {
    const Path& path = solution.run->leaves[leaf->tag].path;
    if (path.size() >= 2) needed.insert({path[0], path[1]});
  }
  for (std::uint32_t at = 0; at < test.statements.size(); ++at) {
    const auto* recipe = test.statements[at].as<Recipe>();
    for (std::uint32_t slot = 0; recipe != nullptr && slot < recipe->slots.size(); ++slot) {
      if (recipe->slots[slot].is_edited() && !needed.contains({at, slot})) {
        smaller.push_back(test.with({at, slot}, recipe->slots[slot].initial));
      }
    }
  }
  for (const Leaf& leaf : solution.run->leaves) {
    if (test.outside.contains(leaf.key) && !needed.contains(leaf.path)) {
      smaller.emplace_back(test).outside.erase(leaf.key);
    }
  }
  return smaller;
}

bool ends_as_well(const Run& run, const Run& before) {
  return run.ending <= before.ending && (before.crashes() || !run.crashes());
}

// What the search left alone must be arranged after all, if the run is then less sure.
void check_idle_inputs(const Problem& problem, Solution& solution) {
  if (solution.test.left_alone.empty()) return;
  std::optional<Solution> again = rerun(problem, solution, solution.test, false);
  if (!again || (solution.run->is_certain && !again->run->is_certain)) {
    Case whole = solution.test;
    whole.left_alone.clear();
    again = rerun(problem, solution, std::move(whole), false);
  }
  if (again) solution = std::move(*again);
}

}  // namespace

bool confirm(const Problem& problem, Solution& solution) {
  if (solution.standing != Standing::kChecked) return true;
  // It has run as it is spelt, and a smaller case would need all its orders run again.
  if (solution.test.set_order) return true;
  check_idle_inputs(problem, solution);
  std::size_t next = 0;
  std::vector<Case> smaller = reductions(solution);
  for (std::size_t runs = 0; runs < kShrinkingRuns && next < smaller.size(); ++runs) {
    std::optional<Solution> again = rerun(problem, solution, std::move(smaller[next]), false);
    if (again && ends_as_well(*again->run, *solution.run) &&
        !problem.tried.contains(again->script.text())) {
      solution = std::move(*again);
      smaller = reductions(solution);
    } else {
      ++next;
    }
  }
  return rerun(problem, solution, solution.test, true).has_value();
}

}  // namespace branchseed::solver
