#include "engine/index/summary.h"

#include <exception>

#include "engine/project/goals.h"
#include "evaluator/skimmer.h"
#include "pools/globals.h"

namespace branchseed {
namespace {

Location location(const ir::Module& module, std::uint32_t offset) {
  const ir::Position position = module.position(offset);
  return {position.line, position.column, offset - module.line_starts[position.line - 1]};
}

const char* site_of(const cfg::Branch& branch) {
  if (branch.condition) return "condition";
  if (branch.pattern) return "pattern";
  return branch.handler ? "except" : "for";
}

void list_branches(Goals goals, const SourceFile& file, FileSummary& summary) {
  const ir::Module& module = *file.source.module;
  const cfg::ModuleGraphs& graphs = file.graphs;
  summary.decisions = static_cast<std::uint32_t>(graphs.decisions.size());
  for (const ir::Scope& scope : module.scopes) {
    if (scope.type == ir::Scope::Type::kFunction || scope.type == ir::Scope::Type::kLambda) {
      ++summary.functions;
    }
  }
  summary.branches.reserve(graphs.branches.size());
  for (cfg::BranchIndex index = 0; index < graphs.branches.size(); ++index) {
    const cfg::Branch& branch = graphs.branches[index];
    summary.branches.push_back({
        .id = branch.id,
        .function = branch.scope->qualified,
        .kind = std::string(name(graphs.decisions[branch.decision].kind)),
        .site = site_of(branch),
        .text = branch.text,
        .begin = location(module, branch.span.begin),
        .end = location(module, branch.span.end),
        .choice = {pools::Pool::kBoth, "the file could not be analysed"},
        .exemptions = goals.exemptions(file, index),
        .gate = cfg::gate_of(graphs.graph(*branch.scope), branch.vertex),
    });
  }
}

void analyse(SourceTree& tree, Contents& contents, const std::string& path, FileSummary& summary) {
  const Parsed parsed = contents.parsed(path);
  summary.hash = parsed.hash;
  summary.hints = import_hints(*parsed.module);
  summary.problems = parsed.module->problems;

  Project project(tree, contents, search_path(path, summary.hints, tree.folder()));
  const SourceFile& file = project.open(path);
  summary.module = file.source.name;
  list_branches(Goals(project), file, summary);
  evaluator::Skimmer skimmer(project, file.source);
  evaluator::Program program(skimmer);
  std::vector<pools::Choice> choices = pools::choose_pools(program, file.source, file.graphs);
  for (std::size_t i = 0; i < summary.branches.size(); ++i) {
    summary.branches[i].choice = std::move(choices.at(i));
  }
  for (const ir::Expr* use : pools::runtime_globals(program, file.source, file.graphs)) {
    summary.globals.push_back({pools::global_id(file.source, *use),
                               location(*parsed.module, use->span.begin),
                               location(*parsed.module, use->span.end)});
  }
  summary.lookups = project.lookups();
}

}  // namespace

FileSummary summarise(SourceTree& tree, Contents& contents, const std::string& file) {
  FileSummary summary;
  std::string failure;
  try {
    analyse(tree, contents, file, summary);
    return summary;
  } catch (const std::exception& error) {
    failure = error.what();
  } catch (const Unsupported& unsupported) {
    failure = unsupported.what;
  } catch (const Raised& raised) {
    failure = raised.type;
  }
  summary.failed = true;
  summary.problems.push_back({0, "It could not be analysed in full: " + failure + '.'});
  return summary;
}

bool is_current(const FileSummary& summary, SourceTree& tree, Contents& contents,
                const std::string& file) {
  if (summary.hash != contents.hash(file)) return false;
  const SearchPath path = search_path(file, summary.hints, tree.folder());
  return summary.module == module_name(file, path.front()) &&
         still_hold(summary.lookups, path, contents);
}

}  // namespace branchseed
