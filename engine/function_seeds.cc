#include "engine/function_seeds.h"

#include "engine/reach.h"

namespace branchseed {
namespace {

constexpr std::size_t kSteps = 4'000'000;  // A test waits for them.
constexpr std::size_t kSeedsPerGoal = 3;

// It would hang the test.
bool may_never_end(const Seed& seed) {
  return seed.why.find("may run for very long") != std::string::npos;
}

}  // namespace

std::optional<std::vector<std::vector<Seed>>> function_seeds(Engine& engine,
                                                             const std::string& file,
                                                             const std::string& name,
                                                             std::uint32_t line) {
  std::optional<std::vector<std::vector<Seed>>> result;
  engine.read(Engine::Look::kIfDue, [&](Analysis& analysis) {
    Reach reach(analysis, file, name, line);
    if (reach.functions().empty()) return;
    result.emplace();
    for (Solved& solved : reach.solve(kSeedsPerGoal, kSteps)) {
      std::erase_if(result->emplace_back(std::move(solved.seeds)), may_never_end);
    }
  });
  return result;
}

}  // namespace branchseed
