#include "engine/function_seeds.h"

#include "engine/entry_lookup.h"
#include "engine/reach.h"
#include "solver/crashes.h"
#include "solver/script.h"

namespace branchseed {
namespace {

constexpr std::size_t kSteps = 4'000'000;  // A test waits for them.
constexpr std::size_t kSeedsPerGoal = 3;
constexpr std::size_t kCrashes = 8;

// It would hang the test.
bool may_never_end(const Seed& seed) {
  return seed.why.find("may run for very long") != std::string::npos;
}

void add_starts(const std::vector<Seed>& seeds, SeedQuery& query) {
  if (!seeds.empty() && seeds.front().checked) {
    query.starts.push_back(Script::text_of(seeds.front().setup, seeds.front().call));
  }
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
    SeedQuery query{.k = kCrashes};
    for (const std::vector<Seed>& seeds : *result) add_starts(seeds, query);
    const solver::Callee& entry = reach.functions().front();
    Project& project = analysis.workspace_for(analysis.tree().named(file)).project;
    for (Seed& seed : solver::crash_seeds(project, {entry.file, entry.scope}, query).seeds) {
      result->push_back({std::move(seed)});
    }
  });
  return result;
}

SeedReply crash_seeds(Engine& engine, const std::string& function, SeedQuery query) {
  SeedReply reply;
  engine.read(Engine::Look::kIfDue, [&](Analysis& analysis) {
    const FoundEntry found = find_entry(analysis, function);
    if (query.starts.empty()) {
      for (const Solved& solved : Reach(analysis, function).solve(1, query.steps)) {
        add_starts(solved.seeds, query);
      }
    }
    reply = solver::crash_seeds(*found.project, found.entry, query);
  });
  return reply;
}

}  // namespace branchseed
