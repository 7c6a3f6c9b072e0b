#include "features/contexts/contexts.h"

#include <algorithm>
#include <set>

#include "engine/analysis.h"
#include "engine/secrets/notice.h"
#include "features/contexts/compared.h"
#include "features/contexts/lines.h"

namespace branchseed {
namespace {

// Absolute paths. Only these need to be read or indexed for an answer about the context.
std::vector<std::string> files_of(Analysis& analysis, std::string_view context) {
  const pools::LinesByFile& executed = analysis.recorded().lines(context);
  std::vector<std::string> files = analysis.files();
  // Logs from before lines were recorded name no file.
  if (executed.empty() && analysis.recorded().has_context(context)) return files;
  std::erase_if(files,
                [&](const auto& file) { return !executed.contains(analysis.id_path(file)); });
  return files;
}

std::vector<strings::Pair> literals_in(const std::string& file,
                                       const std::vector<std::uint32_t>& lines) {
  strings::Lines source(disk::read(file).bytes);
  std::vector<strings::Pair> found;
  for (const std::uint32_t line : lines)
    std::ranges::move(source.at(line).pairs, std::back_inserter(found));
  return found;
}

std::vector<Goal> missed_by(Analysis& analysis, std::string_view context) {
  const pools::DynamicPools& recorded = analysis.recorded();
  std::vector<Goal> goals;
  for (const Index::Entry* entry : analysis.entries(files_of(analysis, context))) {
    for (const BranchSummary& branch : entry->summary.branches) {
      for (const bool outcome : {true, false}) {
        if (branch.choice.pool != pools::Pool::kNone && branch.is_goal(outcome) &&
            recorded.taken(branch.id, !outcome, context) &&
            !recorded.taken(branch.id, outcome, context)) {
          goals.push_back({analysis.describe(*entry, branch), outcome});
        }
      }
    }
  }
  std::ranges::stable_partition(
      goals, [&](const Goal& goal) { return !recorded.taken(goal.branch.id, goal.outcome); });
  return goals;
}

}  // namespace

bool has_context(Engine& engine, std::string_view context) {
  bool found = false;
  engine.read(Engine::Look::kNow,
              [&](Analysis& analysis) { found = analysis.recorded().has_context(context); });
  return found;
}

std::vector<ContextInfo> list_contexts(Engine& engine) {
  std::vector<ContextInfo> result;
  engine.read(Engine::Look::kNow, [&](Analysis& analysis) {
    const pools::DynamicPools& recorded = analysis.recorded();
    std::map<std::string, ContextInfo> by_name;
    std::map<std::string, std::vector<std::string>> by_file;
    for (const std::string& name : recorded.contexts()) {
      by_name[name].name = name;
      for (const auto& [file, keys] : recorded.lines(name)) by_file[file].push_back(name);
    }
    by_name.erase("");
    if (by_name.empty()) return;
    for (const Index::Entry* entry : analysis.entries_of({})) {
      if (const auto names = by_file.find(entry->id_path); names != by_file.end()) {
        const FileKeys keys = file_keys(analysis, entry->file);
        for (const std::string& name : names->second) {
          by_name[name].lines += executed_lines(analysis, keys, name).size();
        }
      }
      for (const BranchSummary& branch : entry->summary.branches) {
        std::set<std::string> names;
        for (const bool outcome : {true, false}) {
          std::ranges::move(recorded.contexts_that_took(branch.id, outcome),
                            std::inserter(names, names.end()));
        }
        for (const std::string& name : names) {
          ++by_name[name].branches;
          by_name[name].observations += recorded.of(branch.id, name).size();
        }
      }
    }
    by_name.erase("");
    for (auto& [name, info] : by_name) result.push_back(std::move(info));
  });
  return result;
}

std::vector<ExecutedFile> context_lines(Engine& engine, std::string_view context) {
  std::vector<ExecutedFile> result;
  engine.read(Engine::Look::kNow, [&](Analysis& analysis) {
    for (const std::string& file : files_of(analysis, context)) {
      std::vector<std::uint32_t> lines =
          executed_lines(analysis, file_keys(analysis, file), context);
      if (!lines.empty()) result.push_back({analysis.tree().relative(file), std::move(lines)});
    }
  });
  return result;
}

std::vector<ContextString> context_strings(Engine& engine, std::string_view context) {
  std::vector<strings::Pair> literals;
  Compared compared;
  engine.read(Engine::Look::kNow, [&](Analysis& analysis) {
    std::map<Workspace*, evaluator::Program> programs;
    for (const Index::Entry* entry : analysis.entries(files_of(analysis, context))) {
      const auto lines = executed_lines(analysis, file_keys(analysis, entry->file), context);
      std::ranges::move(literals_in(entry->file, lines), std::back_inserter(literals));
      Workspace& workspace = analysis.workspace_for(entry->file);
      evaluator::Program& program =
          programs.try_emplace(&workspace, workspace.project).first->second;
      find_compared(
          {program, workspace.project.open(entry->file), analysis.recorded(), context, lines},
          compared);
    }
  });
  std::ranges::move(compared.named, std::back_inserter(literals));
  const std::set<strings::Pair> in_source(literals.begin(), literals.end());
  std::ranges::move(compared.recorded, std::back_inserter(literals));
  std::vector<ContextString> result;
  for (const strings::Pair& pair : strings::collapse(std::move(literals))) {
    result.push_back(
        {std::string(name(pair.kind)), pair.text, in_source.contains(pair) ? "static" : "dynamic"});
  }
  return result;
}

std::vector<ContextGoal> context_seeds(Engine& engine, std::string_view context,
                                       const ContextQuery& query) {
  std::vector<ContextGoal> result;
  engine.read(Engine::Look::kNow, [&](Analysis& analysis) {
    const pools::DynamicPools own = analysis.recorded().only(context);
    std::map<Workspace*, Seeder> seeders;
    for (Goal& goal : missed_by(analysis, context)) {
      if (result.size() == query.most_goals) break;
      const Aim& aim = analysis.aim(goal.branch.id);
      Seeder& seeder =
          seeders.try_emplace(aim.workspace, aim.workspace->project, own).first->second;
      SeedReply reply = seeder.serve(aim.towards(goal.outcome), {.k = query.k});
      secrets::mention_withheld(aim.target, own, reply);
      result.push_back({std::move(goal), std::move(reply)});
    }
  });
  return result;
}

}  // namespace branchseed
