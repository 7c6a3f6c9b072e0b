#include "solver/set_orders.h"

#include "solver/tuning.h"

namespace branchseed::solver {
namespace {

// Counts on like an odometer, whose wheels are those of the last run. False after the last order.
bool advance(std::vector<std::size_t>& order, const std::vector<std::size_t>& choices) {
  order.resize(choices.size());
  while (!order.empty() && ++order.back() == choices[order.size() - 1]) order.pop_back();
  return !order.empty();
}

}  // namespace

bool rests_on_set_order(const Solution& solution) {
  const Run& run = *solution.run;
  const evaluator::Event& event = run.trace.events[solution.hit];
  std::size_t orders = 1;
  for (const std::size_t choices : run.set_choices)
    orders = std::min(orders * choices, kSetOrders + 1);
  return !event.certain && !event.guessed && orders > 1 && orders <= kSetOrders &&
         run.arranged.empty() && run.ending != Run::Ending::kHalted;
}

void settle_set_orders(const Problem& problem, Solution& solution, std::size_t& steps) {
  Case test = solution.test;
  std::vector<std::size_t>& order = test.set_order.emplace();
  std::shared_ptr<Run> worst;
  std::size_t worst_hit = 0;
  bool ends_alike = true;
  for (std::size_t runs = 0; runs < kSetOrders; ++runs) {
    const auto run = std::make_shared<Run>();
    problem.guide.begin(run->trace);
    run_case(problem.factory.program(), test, problem.guide, true, *run, problem.arranges);
    steps += run->steps;
    const std::optional<std::size_t> hit = assess(problem.distances, *run).hit;
    if (!hit || !run->trace.events[*hit].certain || !run->arranged.empty() ||
        run->ending == Run::Ending::kHalted) {
      return;
    }
    ends_alike &= run->is_certain &&
                  (!worst || (run->ending == worst->ending && run->crashes() == worst->crashes()));
    if (!worst || run->crashes() > worst->crashes()) {
      worst = run;
      worst_hit = *hit;
    }
    if (advance(order, run->set_choices)) continue;
    worst->is_certain = ends_alike;
    solution.test = std::move(test);
    solution.run = std::move(worst);
    solution.hit = worst_hit;
    return;
  }
}

}  // namespace branchseed::solver
