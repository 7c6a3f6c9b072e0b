// Objects that earlier searches have brought into some state, for the other methods of their class.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "solver/known_cases.h"

namespace branchseed::solver {

class SetUps {
 public:
  // Keeps the case of a solution, if it takes steps on an object before its call.
  void note(const Case& test);
  // The case's call after each of the latest set-ups of its subject's class.
  std::vector<Beginning> before(const Case& plain) const;

 private:
  std::map<const evaluator::Class*, std::deque<Case>> by_class_;  // The latest first.
};

}  // namespace branchseed::solver
