// A search for what no branch marks, such as an operation that raises.
//
// It follows whatever is new. From each run that shows a new fork it turns the other forks, and it
// may also provoke each step and try the caller's awkward cases.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "solver/input_factory.h"
#include "solver/runner.h"

namespace branchseed::solver {

struct Roaming {
  std::function<Run(const Case&)> run;
  std::function<std::string(const Case&)> identity;
  // Where only some inputs are allowed: the nearest such case to an edited one.
  std::function<Case(const Case&)> repair = std::identity();
  // How a run ended. Each way to end is provoked once behind each branch.
  std::function<int(const Run&)> outcome;
  // Cases like that one which may go wrong. Without this nothing is provoked.
  std::function<std::vector<Case>(const Case&, const Run&)> awkward;
  std::size_t most_runs = 0;
  std::size_t most_steps = SIZE_MAX;
};

// Ends when `visit` returns true. Returns the steps that it took.
std::size_t roam(InputFactory& factory, const Roaming& how, const std::vector<Case>& starts,
                 const std::function<bool(const Case&, const Run&)>& visit);

// The case with a condition of its run turned the other way.
std::vector<Case> flipped(InputFactory& factory, const Case& test, const Run& run,
                          const evaluator::Event& event);

// Those of the case's last statement.
std::span<const evaluator::Event> own_events(const Run& run);
// Tells apart the places where runs end.
std::size_t ending_of(const Run& run);
// None, and values of the same type that code tends to overlook.
std::vector<Value> awkward_values(const Value& value);

}  // namespace branchseed::solver
