#include "cfg/call_graph.h"

#include <unordered_map>

namespace branchseed::cfg {

bool is_constructor(std::string_view name) {
  return name == "__init__" || name == "__new__" || name == "__post_init__";
}

CallGraph::CallGraph(const ModuleGraphs& graphs) : from_(graphs.graphs.size()) {
  for (const Graph& graph : graphs.graphs) {
    ++definitions_[graph.scope().name];
    std::unordered_map<const ir::Expr*, const ir::Call*> calls;
    for (const ir::Expr* expr : graph.expressions()) {
      if (const auto* call = expr->as<ir::Call>()) calls[call->callee] = call;
    }
    std::vector<Reference>& references = from_[graph.scope().index];
    for (const ir::Expr* expr : graph.expressions()) {
      if (!expr->as<ir::Name>() && !expr->as<ir::Attribute>() && !expr->as<ir::Lambda>()) continue;
      const auto call = calls.find(expr);
      references.push_back({&graph.scope(), expr, graph.vertex_of(expr->id),
                            call != calls.end() ? call->second : nullptr});
    }
    for (const Reference& reference : references) {
      if (!reference.vertex) continue;
      const ir::Expr& expr = *reference.expr;
      if (const auto* name = expr.as<ir::Name>()) by_name_[name->id].push_back(&reference);
      if (const auto* access = expr.as<ir::Attribute>())
        by_name_[access->name].push_back(&reference);
      if (const auto* lambda = expr.as<ir::Lambda>()) lambdas_.emplace(lambda->scope, &reference);
    }
  }
}

std::vector<const Reference*> CallGraph::to(const ir::Scope& scope) const {
  if (const auto lambda = lambdas_.find(&scope); lambda != lambdas_.end()) return {lambda->second};
  if (scope.parent == nullptr) return {};
  std::vector<const Reference*> references;
  const auto add = [&](std::string_view name) {
    const auto found = by_name_.find(name);
    if (found == by_name_.end()) return;
    references.insert(references.end(), found->second.begin(), found->second.end());
  };
  if (is_constructor(scope.name) && scope.parent->type == ir::Scope::Type::kClass) {
    add(scope.parent->name);
  }
  add(scope.name);
  if (scope.name.starts_with("__")) add("_" + scope.parent->name + scope.name);
  return references;
}

std::vector<const Reference*> CallGraph::calls_of(const ir::Scope& scope) const {
  if (scope.type != ir::Scope::Type::kFunction || definitions_.at(scope.name) > 1) return {};
  const bool is_method = scope.parent->type == ir::Scope::Type::kClass;
  std::vector<const Reference*> references = to(scope);
  std::erase_if(references, [&](const Reference* reference) {
    const auto* access = reference->expr->as<ir::Attribute>();
    if (reference->call == nullptr || is_method != (access != nullptr)) return true;
    const auto* owner = is_method ? access->object->as<ir::Name>() : nullptr;
    return is_method && (owner == nullptr || (owner->id != "self" && owner->id != "cls"));
  });
  return references;
}

}  // namespace branchseed::cfg
