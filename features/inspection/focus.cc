#include "features/inspection/focus.h"

#include <algorithm>

#include "cfg/identity.h"
#include "engine/analysis.h"
#include "value/printable.h"

namespace branchseed::inspection {
namespace {

Focus lines_of(const ir::Module& module, const ir::Scope& scope) {
  const bool is_module = scope.parent == nullptr;
  const ir::Span first = scope.decorators.empty() ? scope.span : scope.decorators.front()->span;
  const auto end = is_module ? static_cast<std::uint32_t>(module.text.size()) : scope.span.end;
  return {.first_line = is_module ? 1 : module.position(first.begin).line,
          .last_line = end == 0 ? 0 : module.position(end - 1).line,
          .scope = scope.index};
}

// With the branches of the functions inside it.
Focus whole_scope(const SourceFile& file, const ir::Scope& scope) {
  Focus focus = lines_of(*file.source.module, scope);
  for (cfg::BranchIndex index = 0; index < file.graphs.branches.size(); ++index) {
    const std::uint32_t line =
        file.source.module->position(file.graphs.branches[index].span.begin).line;
    if (focus.first_line <= line && line <= focus.last_line) focus.branches.push_back(index);
  }
  return focus;
}

// A line also stands for the decisions that are nested in its outermost one.
Focus decision(const Target& target, std::uint32_t line) {
  const cfg::ModuleGraphs& graphs = target.file->graphs;
  const ir::Module& module = *target.file->source.module;
  const cfg::BranchIndex first =
      target.branch.value_or(graphs.decisions[target.decision].branches.front());
  Focus focus = lines_of(module, *graphs.branches[first].scope);
  focus.is_decision = true;
  for (cfg::BranchIndex index = 0; index < graphs.branches.size(); ++index) {
    const cfg::Branch& branch = graphs.branches[index];
    if (target.branch ? index == first
                      : branch.decision == target.decision ||
                            module.position(branch.span.begin).line == line) {
      focus.branches.push_back(index);
    }
  }
  return focus;
}

// Scopes are listed with a parent before its children.
const ir::Scope* scope_at(const ir::Module& module, std::uint32_t line, bool any_line) {
  const ir::Scope* found = nullptr;
  for (const ir::Scope& scope : module.scopes) {
    if (scope.type == ir::Scope::Type::kLambda || (scope.parent == nullptr && !any_line)) continue;
    const Focus lines = lines_of(module, scope);
    if (lines.first_line <= line && line <= lines.last_line) found = &scope;
  }
  return found;
}

const SourceFile& open(Analysis& analysis, const std::string& path) {
  return analysis.workspace_for(path).project.open(path);
}

Subject at_place(Analysis& analysis, const std::string& target, bool any_line) {
  const TargetName name = parse_target(target);
  try {
    const Aim& aim = analysis.aim(target);
    return {aim.file, decision(aim.target, name.line)};
  } catch (const UsageError&) {
    if (!name.id.empty() || name.column) throw;
    const std::string path = analysis.tree().named(name.file);
    const SourceFile& file = open(analysis, path);
    const ir::Scope* scope = scope_at(*file.source.module, name.line, any_line);
    if (scope == nullptr) throw;
    return {path, whole_scope(file, *scope)};
  }
}

// The last definition of that name wins, as in Python.
Subject at_function(Analysis& analysis, const std::string& given, const std::string& name) {
  const std::string path = analysis.tree().named(given);
  const SourceFile& file = open(analysis, path);
  const auto& scopes = file.source.module->scopes;
  const auto found = std::ranges::find(scopes.rbegin(), scopes.rend(), name, &ir::Scope::qualified);
  if (found != scopes.rend()) return {path, whole_scope(file, *found)};
  const auto near = std::ranges::find(scopes, name, &ir::Scope::name);
  throw UsageError(printable(given + " has no function or class '" + name + "'; " +
                             (near != scopes.end() ? "try " + near->qualified + "."
                                                   : "give a qualified name, or a line.")));
}

}  // namespace

Subject find_subject(Analysis& analysis, const std::string& target, bool any_line) {
  if (target.empty()) return {};
  const bool exists =
      disk::exists(target) || disk::exists(disk::join(analysis.tree().folder(), target));
  const std::size_t colon = target.rfind(':');
  const bool is_id = target.size() == cfg::kIdLength &&
                     target.find_first_not_of("0123456789abcdef") == std::string::npos;
  if (exists || (!is_id && (colon == std::string::npos || target.ends_with(".py")))) {
    return {analysis.tree().named(target)};
  }
  if (is_id || colon == 0 ||
      target.find_first_not_of("-0123456789", colon + 1) == std::string::npos) {
    return at_place(analysis, target, any_line);
  }
  return at_function(analysis, target.substr(0, colon), target.substr(colon + 1));
}

}  // namespace branchseed::inspection
