#include "features/inspection/suggestions.h"

#include <algorithm>
#include <set>

#include "engine/jobs.h"
#include "evaluator/program.h"
#include "features/inspection/diagnosis.h"
#include "features/inspection/jobs.h"
#include "solver/scheduler.h"
#include "solver/script.h"

namespace branchseed::inspection {
namespace {

// Without a budget: the most open goals, and the total up to which taken ones are added.
constexpr std::size_t kSearches = 10'000;
constexpr std::size_t kSearchesWithTaken = 2'000;
constexpr std::size_t kSeedsForDecision = 3;
constexpr std::size_t kThoroughSearches = 200;  // With more, each is brief.

std::vector<GoalRef> affordable_goals(const Request& request, Inspection& inspection) {
  std::vector<GoalRef> goals = open_goals(inspection);
  const std::size_t budget =
      request.budget.value_or(std::clamp(goals.size(), kSearchesWithTaken, kSearches));
  inspection.unsearched = goals.size() - std::min(goals.size(), budget);
  for (std::size_t file = 0; request.depth == Depth::kAll && file < inspection.files.size();
       ++file) {
    const FileView& view = inspection.files[file];
    for (const cfg::BranchIndex branch : view.focus.branches) {
      for (const bool value : {true, false}) {
        if (view.branches[branch].outcomes[value].taken) goals.push_back({file, branch, value});
      }
    }
  }
  goals.resize(std::min(goals.size(), budget));
  return goals;
}

// The names that the module binds when it runs: not those that are for type checkers only.
ir::Names globals_of(Project& project, const SourceFile& file) {
  ir::Names names;
  evaluator::Program program(project);
  for (const auto& [name, value] : program.load(file.source).frame->locals.entries()) {
    names.insert(name);
  }
  return names;
}

std::string import_for(const Seed& seed, const std::string& module, const ir::Names& globals) {
  std::set<std::string> used;
  seed.data->script.each_node([&](const Node& node) {
    const std::string name = node.text.substr(0, node.text.find('.'));
    if (node.form == Node::Form::kName && node.import.empty() && globals.contains(name)) {
      used.insert(name);
    }
  });
  if (used.empty()) return "";
  if (!is_dotted_name(module)) {
    // Such as a migration, 0001_first.py.
    const std::string loaded =
        "importlib.import_module(" + *to_source(Value::str(std::string_view(module))) + ")";
    std::string import = "import importlib";
    for (const std::string& name : used)
      import.append("; ").append(name).append(" = ").append(loaded).append(".").append(name);
    return import;
  }
  std::string import = "from " + module + " import ";
  for (const std::string& name : used) import += (name == *used.begin() ? "" : ", ") + name;
  return import;
}

}  // namespace

void add_suggestions(Analysis& analysis, const std::vector<const Index::Entry*>& entries,
                     const pools::DynamicPools& recorded, const Request& request,
                     Inspection& inspection) {
  const std::vector<GoalRef> goals = affordable_goals(request, inspection);
  std::vector<IndexedGoal> indexed;
  indexed.reserve(goals.size());
  for (const GoalRef& goal : goals)
    indexed.push_back({entries[goal.file], goal.branch, goal.outcome});
  const std::vector<Job> jobs = split_into_jobs(analysis.tree(), indexed);
  Counter searched(request.searching, goals.size());
  in_parallel(jobs.size(), [&](std::size_t i) {
    const std::size_t own = goals[jobs[i].goals.front()].file;
    const Index::Entry& entry = *entries[own];
    FileView& view = inspection.files[own];
    Workspace workspace = analysis.new_workspace(jobs[i].path, recorded);
    const SourceFile* file = nullptr;
    ir::Names globals;
    const std::string unopened = failure_of([&] {
      file = &open_indexed(workspace.project, entry);
      globals = globals_of(workspace.project, *file);
    });
    const bool in_detail = view.focus.is_decision;
    const std::size_t wanted = request.seeds.value_or(in_detail ? kSeedsForDecision : 1);
    const auto finish = [&](OutcomeView& outcome, const std::string& failure) {
      if (!failure.empty()) outcome.reason = failure;
      outcome.searched = true;
      searched.step();
    };
    std::vector<Target> targets;
    for (const std::size_t at : jobs[i].goals) {
      const cfg::BranchIndex branch = goals[at].branch;
      const bool outcome = goals[at].outcome;
      if (unopened.empty()) {
        targets.push_back({file, file->graphs.branches[branch].decision, branch, outcome});
      } else {
        finish(view.branches[branch].outcomes[outcome], unopened);
      }
    }
    work_through(targets, {}, [&](const Target& goal) {
      OutcomeView& outcome = view.branches[*goal.branch].outcomes[goal.outcome];
      SeedQuery query{.k = outcome.taken && !in_detail ? 1 : wanted,
                      .is_brief = goals.size() > kThoroughSearches};
      query.is_example = query.is_brief && outcome.taken;
      if (query.is_example) query.steps = kQuickSteps;
      SeedReply reply;
      finish(outcome, failure_of([&] {
               reply = workspace.seeder.serve(goal, query);
               outcome.reason = reply.reason;
             }));
      for (Seed& seed : reply.seeds) {
        Suggestion& added = outcome.suggestions.emplace_back(Suggestion{std::move(seed)});
        added.import = import_for(added.seed, file->source.name, globals);
        added.seed.data.reset();  // An inspection may hold thousands.
      }
      return Effort{!reply.seeds.empty(), reply.steps};
    });
  });
}

}  // namespace branchseed::inspection
