#include "engine/solver/ration.h"

#include <algorithm>
#include <cstdint>

#include "extractor/capacity.h"

namespace branchseed::solver {
namespace {

Ration*& current() {
  thread_local Ration* ration = nullptr;
  return ration;
}

}  // namespace

Ration::Ration(std::size_t steps) : left_(steps), each_(steps), outer_(current()) {
  current() = this;
}

Ration::~Ration() { current() = outer_; }

std::size_t Ration::allowance() {
  const Ration* ration = current();
  return std::min(capacity::kSolverSteps, ration != nullptr ? ration->each_ : SIZE_MAX);
}

void Ration::spend(std::size_t steps) {
  if (Ration* ration = current()) ration->left_ -= std::min(steps, ration->left_);
}

}  // namespace branchseed::solver
