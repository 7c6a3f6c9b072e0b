#include "solver/ranking.h"

#include <algorithm>

#include "solver/shrinking.h"

namespace branchseed::solver {
namespace {

bool is_plain(const Solution& solution) {
  return solution.script.objects().empty() && solution.script.steps().size() == 1 &&
         solution.script.surroundings().empty() && solution.script.imports().empty();
}

std::tuple<Standing, bool, double> rank_of(const Solution& solution) {
  const Run& run = *solution.run;
  double cost = solution.cost;
  if (run.ending == Run::Ending::kHalted) cost += 4;
  if (solution.hit < run.call_event) cost += 2;  // It takes the goal before the call itself begins.
  if (!is_plain(solution)) cost += 2;
  return {solution.standing, run.crashes(), cost};
}

}  // namespace

std::vector<Solution> best_of(const Problem& problem, std::vector<Solution> all) {
  std::ranges::stable_sort(all, {}, rank_of);
  std::vector<Solution> kept;
  std::set<std::string> texts;
  for (Solution& solution : all) {
    if (kept.size() == problem.wanted) break;
    // Inputs that only get there add nothing beside ones that are aimed.
    if (solution.standing == Standing::kReached && !kept.empty()) break;
    if (!confirm(problem, solution)) continue;
    // Whoever reads only a seed's inputs cannot use one that needs more. It is served once the
    // plain ones have been tried.
    if (!kept.empty() && is_plain(kept.front()) && !is_plain(solution)) continue;
    const std::string& text = solution.script.text();
    if (!problem.tried.contains(text) && texts.insert(text).second) {
      kept.push_back(std::move(solution));
    }
  }
  std::ranges::stable_sort(kept, {}, &Solution::standing);
  return kept;
}

}  // namespace branchseed::solver
