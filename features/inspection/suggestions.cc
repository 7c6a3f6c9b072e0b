#include "features/inspection/suggestions.h"

#include <algorithm>
#include <set>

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
// A job pays for its file's graphs and constants again, so only large files are split.
constexpr std::size_t kGoalsPerJob = 200;
constexpr std::size_t kJobsPerFile = 8;

using Job = std::vector<GoalRef>;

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

// A search builds on the earlier ones of its job. So a job is in source order, and the split
// depends on neither the cores nor the timing.
std::vector<Job> split(const std::vector<GoalRef>& goals, std::size_t files) {
  std::vector<Job> by_file(files);
  for (const GoalRef& goal : goals) by_file[goal.file].push_back(goal);
  std::vector<Job> jobs;
  for (Job& all : by_file) {
    std::ranges::sort(all, {},
                      [](const GoalRef& goal) { return std::pair(goal.branch, !goal.outcome); });
    const std::size_t size = std::max(kGoalsPerJob, all.size() / kJobsPerFile + 1);
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (i % size == 0) jobs.emplace_back();
      jobs.back().push_back(all[i]);
    }
  }
  std::ranges::stable_sort(jobs, std::greater(), [](const Job& job) { return job.size(); });
  return jobs;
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
  const std::vector<Job> jobs = split(goals, entries.size());
  Counter searched(request.searching, goals.size());
  in_parallel(jobs.size(), [&](std::size_t i) {
    const Index::Entry& entry = *entries[jobs[i].front().file];
    FileView& view = inspection.files[jobs[i].front().file];
    Workspace workspace = analysis.new_workspace(search_path_of(analysis, entry), recorded);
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
    for (const auto& [at, branch, outcome] : jobs[i]) {
      if (unopened.empty()) {
        targets.push_back({file, file->graphs.branches[branch].decision, branch, outcome});
      } else {
        finish(view.branches[branch].outcomes[outcome], unopened);
      }
    }
    work_through(targets, {}, [&](const Target& goal) {
      OutcomeView& outcome = view.branches[*goal.branch].outcomes[goal.outcome];
      SeedReply reply;
      finish(outcome, failure_of([&] {
               reply =
                   workspace.seeder.serve(goal, {.k = outcome.taken && !in_detail ? 1 : wanted});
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
