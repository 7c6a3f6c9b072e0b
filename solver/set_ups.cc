#include "solver/set_ups.h"

#include <algorithm>
#include <span>

#include "solver/tuning.h"

namespace branchseed::solver {
namespace {

bool has_same_steps(const Case& a, const Case& b) {
  const auto name = [](const Value& step) { return step.as<Recipe>()->name; };
  return std::ranges::equal(std::span(a.statements).subspan(1, a.setup_steps()),
                            std::span(b.statements).subspan(1, b.setup_steps()), {}, name, name);
}

}  // namespace

void SetUps::note(const Case& test) {
  const evaluator::Class* type = class_made_by(test.subject());
  if (type == nullptr || test.setup_steps() == 0 || !test.outside.empty()) return;
  std::deque<Case>& kept = by_class_[type];
  std::erase_if(kept, [&](const Case& other) { return has_same_steps(test, other); });
  kept.push_front(test);
  if (kept.size() > kSetUps) kept.pop_back();
}

std::vector<Beginning> SetUps::before(const Case& plain) const {
  std::vector<Beginning> found;
  const auto kept = by_class_.find(class_made_by(plain.subject()));
  if (kept == by_class_.end()) return found;
  for (Case test : kept->second) {
    test.statements.back() = plain.statements.back();
    found.push_back({std::move(test), "earlier set-up", kSharedCost});
  }
  return found;
}

}  // namespace branchseed::solver
