#include "engine/reach.h"

#include <algorithm>

#include "engine/entry_lookup.h"
#include "engine/project/goals.h"
#include "solver/scheduler.h"

namespace branchseed {
namespace {

// Most searches that succeed need few steps, so it pays to give up early and try other goals.
constexpr std::size_t kLeastOwnGoals = 16;
constexpr std::size_t kStepsPerFarGoal = 60'000;

}  // namespace

Reach::Reach(Analysis& analysis, std::string_view entry) : recorded_(analysis.recorded()) {
  const FoundEntry found = find_entry(analysis, std::string(entry));
  project_ = found.project;
  begin(*found.entry.file, *found.entry.scope);
}

Reach::Reach(Analysis& analysis, const std::string& file, std::string_view name, std::uint32_t line)
    : recorded_(analysis.recorded()) {
  const std::string path = analysis.tree().named(file);
  project_ = &analysis.workspace_for(path).project;
  const SourceFile& opened = project_->open(path);
  const ir::Module& module = *opened.source.module;
  // A code object's first line is its first decorator's.
  for (const ir::Scope& scope : module.scopes) {
    const ir::Span first = scope.decorators.empty() ? scope.span : scope.decorators.front()->span;
    if (scope.name == name && module.position(first.begin).line <= line &&
        line <= module.position(scope.span.end).line) {
      begin(opened, scope);
      return;
    }
  }
}

void Reach::begin(const SourceFile& file, const ir::Scope& scope) {
  program_ = std::make_unique<evaluator::Program>(*project_);
  functions_ = solver::callees(*program_, *project_, file, scope);
}

std::vector<Solved> Reach::solve(std::size_t k, std::size_t steps) {
  // One of its own, so the answers do not depend on what else the engine was asked.
  Seeder seeder(*project_, recorded_);
  const solver::Callee& entry = functions_.front();
  // A seed for another file imports the entry, and a package of its module's name may hide that.
  const ModuleSource* imported = project_->find(entry.file->source.name);
  const bool is_hidden = imported == nullptr || imported->module != entry.file->source.module;
  Goals goals(*project_);
  std::vector<Solved> solved;
  std::size_t spent = 0;
  for (const solver::Callee& function : functions_) {
    if (spent >= steps) break;
    if (is_hidden && function.file != entry.file) continue;
    bool is_entered = &function == &entry;
    SeedQuery query{.k = k, .arranges = false};  // Its users pass only arguments.
    query.steps = std::min(query.steps, is_entered ? steps / kLeastOwnGoals : kStepsPerFarGoal);
    // A search that fails costs the most, and a function's later branches lie behind its first.
    const Scheduler::Policy policy{.work = steps - spent, .patience = 1};
    spent += work_through(goals.in(*function.file, *function.scope), policy, [&](Target goal) {
      goal.entry = {entry.file, entry.scope};
      SeedReply reply = seeder.serve(goal, query);
      is_entered |= !reply.seeds.empty();
      solved.push_back({goal, std::move(reply.seeds)});
      return Effort{is_entered, reply.steps};
    });
  }
  return solved;
}

}  // namespace branchseed
