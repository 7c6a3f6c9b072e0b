// A bound on the work of many searches together, for a caller that asks for every goal.
#pragma once

#include <cstddef>

namespace branchseed::solver {

// While it lives, this thread's searches draw their steps from it.
class Ration {
 public:
  explicit Ration(std::size_t steps);
  Ration(const Ration&) = delete;
  Ration& operator=(const Ration&) = delete;
  ~Ration();

  void limit_each_search(std::size_t steps) { each_ = steps; }
  bool is_used_up() const { return left_ == 0; }

  // For a search. Without a ration, it gets capacity::kSolverSteps.
  static std::size_t allowance();
  static void spend(std::size_t steps);

 private:
  std::size_t left_;
  std::size_t each_;
  Ration* outer_;
};

}  // namespace branchseed::solver
