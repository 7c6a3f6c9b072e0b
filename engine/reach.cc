#include "engine/reach.h"

#include <algorithm>

#include "engine/project/goals.h"
#include "value/printable.h"

namespace branchseed {
namespace {

constexpr std::size_t kNamedRivals = 3;
// Most searches that succeed need few steps, so it pays to give up early and try other goals.
constexpr std::size_t kLeastOwnGoals = 16;
constexpr std::size_t kStepsPerFarGoal = 60'000;

struct Candidate {
  std::string file;
  std::string module;
  std::uint32_t scope = 0;
};

// The last definition of that name wins, as in Python.
const ir::Scope* function_named(const ir::Module& module, const std::string& name) {
  for (const char* suffix : {"", ".__init__", ".__new__", ".__post_init__"}) {
    const auto found =
        std::find_if(module.scopes.rbegin(), module.scopes.rend(), [&](const ir::Scope& scope) {
          return scope.type == ir::Scope::Type::kFunction && scope.qualified == name + suffix;
        });
    if (found != module.scopes.rend()) return &*found;
  }
  return nullptr;
}

// The ways to read the entry as a module and a function in it. No module means any.
std::vector<std::pair<std::string, std::string>> readings(const std::string& entry) {
  if (const std::size_t colon = entry.rfind(':'); colon != std::string::npos) {
    return {{entry.substr(0, colon), entry.substr(colon + 1)}};
  }
  std::vector<std::pair<std::string, std::string>> found{{"", entry}};
  for (std::size_t dot = entry.find('.'); dot != std::string::npos;
       dot = entry.find('.', dot + 1)) {
    found.emplace_back(entry.substr(0, dot), entry.substr(dot + 1));
  }
  return found;
}

std::vector<Candidate> candidates(Analysis& analysis, const std::string& place,
                                  const std::string& function) {
  const bool is_path = place.ends_with(".py") || place.find('/') != std::string::npos;
  const std::string word = function.substr(0, function.find('.'));
  std::vector<Candidate> exact;
  std::vector<Candidate> partial;
  for (const std::string& file :
       is_path ? std::vector{analysis.tree().named(place)} : analysis.files()) {
    const std::string module = module_name(file, import_root(disk::parent(file)));
    // A package exports its modules' functions, and a namespace package's name may have more parts
    // than its folders show.
    const bool is_near = module.starts_with(place + '.') || module.ends_with('.' + place) ||
                         place.ends_with('.' + module);
    if (!is_path && !place.empty() && module != place && !is_near) continue;
    // Reading a file is far cheaper than parsing it.
    if (place.empty() && disk::read(file).bytes.find(word) == std::string::npos) continue;
    const Parsed parsed = analysis.parsed(file);
    const ir::Scope* scope = parsed.module ? function_named(*parsed.module, function) : nullptr;
    if (scope != nullptr) (is_near ? partial : exact).push_back({file, module, scope->index});
  }
  return exact.empty() ? partial : exact;
}

Candidate find_entry(Analysis& analysis, const std::string& entry) {
  for (const auto& [place, function] : readings(entry)) {
    const std::vector<Candidate> found = candidates(analysis, place, function);
    if (found.size() == 1) return found.front();
    if (found.empty()) continue;
    std::string names;
    for (std::size_t i = 0; i < std::min(found.size(), kNamedRivals); ++i) {
      names += (i == 0 ? "" : " or ") + analysis.tree().relative(found[i].file) + ':' + function;
    }
    throw UsageError(printable(std::to_string(found.size()) + " files define " + function +
                               "; name one, as in " + names + "."));
  }
  throw UsageError(printable("There is no function " + entry + " in " + analysis.tree().source() +
                             "; name one as FUNCTION, CLASS.METHOD or PACKAGE.MODULE:FUNCTION."));
}

SeedReply reply_or_none(Seeder& seeder, const Target& goal, const SeedQuery& query) {
  try {
    return seeder.serve(goal, query);
  } catch (const UsageError&) {
    return {};  // No import finds the entry's file, which a package of its name hides.
  }
}

}  // namespace

Reach::Reach(Analysis& analysis, std::string_view entry) : recorded_(analysis.recorded()) {
  const Candidate found = find_entry(analysis, std::string(entry));
  project_ = &analysis.workspace_for(found.file).project;
  const SourceFile& file = project_->open(found.file);
  begin(file, file.source.module->scopes.at(found.scope));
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
  std::size_t spent = 0;
  const solver::Callee& entry = functions_.front();
  Goals goals(*project_);
  std::vector<Solved> solved;
  for (const solver::Callee& function : functions_) {
    // Only a name from another file needs its module.
    const std::string module = function.file == entry.file ? "" : entry.file->source.name + ':';
    SeedQuery query{.k = k, .entry = module + entry.scope->qualified};
    const cfg::ModuleGraphs& graphs = function.file->graphs;
    bool is_entered = &function == &entry;
    query.steps = std::min(query.steps, is_entered ? steps / kLeastOwnGoals : kStepsPerFarGoal);
    for (const cfg::BranchIndex index : graphs.graph(*function.scope).branches()) {
      const std::vector<bool> outcomes = goals.at(*function.file, index);
      for (const bool outcome : outcomes) {
        if (spent >= steps) return solved;
        const Target goal{function.file, graphs.branches[index].decision, index, outcome};
        SeedReply reply = reply_or_none(seeder, goal, query);
        spent += reply.steps;
        solved.push_back({goal, std::move(reply.seeds)});
        is_entered |= !solved.back().seeds.empty();
      }
      // A search that fails costs the most, and the later branches lie behind this one.
      if (!is_entered && !outcomes.empty()) break;
    }
  }
  return solved;
}

}  // namespace branchseed
