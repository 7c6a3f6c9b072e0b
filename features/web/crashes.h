// The goal "this operation raises", and its opposite: a request that is served.
//
// No branch marks either, so this roams (solver/roaming.h), and gives each field its awkward
// values.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "features/web/site.h"
#include "solver/runner.h"

namespace branchseed::web {

// 500 for an uncaught exception, and 0 if the evaluator cannot tell.
int status_of(const solver::Run& run);

class CrashSearch {
 public:
  using Runner = std::function<solver::Run(const solver::Case&)>;
  using Repair = std::function<solver::Case(const solver::Case&)>;

  CrashSearch(evaluator::Program& program, evaluator::Module& home, Runner run, Repair repair)
      : program_(program), home_(home), run_(std::move(run)), repair_(std::move(repair)) {}

  // In each result, every earlier request is one that the last needs.
  std::optional<solver::Case> served(const std::vector<solver::Case>& starts) const;
  std::vector<solver::Case> crashes(const std::vector<solver::Case>& starts) const;

 private:
  // Ends when `visit` returns true.
  void explore(const std::vector<solver::Case>& starts, bool provokes,
               const std::function<bool(const solver::Case&, const solver::Run&)>& visit) const;
  solver::Case shortened(solver::Case test, const solver::Run& run) const;

  evaluator::Program& program_;
  evaluator::Module& home_;
  Runner run_;
  Repair repair_;
};

}  // namespace branchseed::web
