// One function of the source, what it reaches, and its inputs for the goals there.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/analysis.h"
#include "solver/callees.h"

namespace branchseed {

struct Solved {
  Target goal;
  std::vector<Seed> seeds;  // The best first. There may be none.
};

// Use it inside Engine::read().
class Reach {
 public:
  // See entry_lookup.h.
  Reach(Analysis& analysis, std::string_view entry);
  // The function of that file whose definition spans the line and has that name. If there is none,
  // it reaches nothing.
  Reach(Analysis& analysis, const std::string& file, std::string_view name, std::uint32_t line);

  // The entry first, then the nearest.
  const std::vector<solver::Callee>& functions() const { return functions_; }
  evaluator::Program& program() { return *program_; }

  // Calls of the entry for both outcomes of each branch of those functions, the nearest first,
  // until the evaluator has taken about that many steps.
  std::vector<Solved> solve(std::size_t k, std::size_t steps);

 private:
  void begin(const SourceFile& file, const ir::Scope& scope);

  const pools::DynamicPools& recorded_;
  Project* project_ = nullptr;
  std::unique_ptr<evaluator::Program> program_;
  std::vector<solver::Callee> functions_;
};

}  // namespace branchseed
