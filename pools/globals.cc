#include "pools/globals.h"

#include "evaluator/interpreter.h"

namespace branchseed::pools {
namespace {

bool is_outer_variable(const ir::Scope& scope, const std::string& name) {
  for (const ir::Scope* outer = scope.parent; outer != nullptr && outer->parent != nullptr;
       outer = outer->parent) {
    if (outer->type != ir::Scope::Type::kClass && outer->locals.contains(name)) {
      return !outer->globals.contains(name);
    }
  }
  return false;
}

// What an expression compares, indexes, or calls a method of.
ir::Exprs consulted_by(const ir::Expr& expr) {
  if (expr.as<ir::Compare>() != nullptr) return ir::children(expr);
  if (const auto* item = expr.as<ir::Subscript>()) return {item->object};
  const auto* call = expr.as<ir::Call>();
  const auto* method = call != nullptr ? call->callee->as<ir::Attribute>() : nullptr;
  return method != nullptr ? ir::Exprs{method->object} : ir::Exprs();
}

}  // namespace

bool is_dotted(const ir::Expr& expr) { return root_of(expr).as<ir::Name>() != nullptr; }

const ir::Expr& root_of(const ir::Expr& dotted) {
  const ir::Expr* root = &dotted;
  while (const auto* attribute = root->as<ir::Attribute>()) root = attribute->object;
  return *root;
}

bool is_global(const cfg::Graph& graph, const ir::Expr& dotted) {
  const ir::Expr& root = root_of(dotted);
  const ir::Scope& scope = graph.scope();
  if (scope.parent == nullptr) return true;
  const std::string& name = root.as<ir::Name>()->id;
  return !scope.locals.contains(name) && !is_outer_variable(scope, name) &&
         graph.reaching(root).empty();
}

bool is_fixed(const evaluator::Program& program, const Value& value) {
  return !evaluator::is_mystery(value) && !evaluator::is_doubtful(value) &&
         !program.distrusts(value);
}

std::string global_id(const ModuleSource& source, const ir::Expr& dotted) {
  return source.name + ":" + std::string(source.module->source(dotted.span));
}

ir::Exprs runtime_globals(evaluator::Program& program, const ModuleSource& source,
                          const cfg::ModuleGraphs& graphs) {
  ir::Exprs found;
  for (const cfg::Graph& graph : graphs.graphs) {
    const ir::Scope::Type type = graph.scope().type;
    if (type == ir::Scope::Type::kModule || type == ir::Scope::Type::kClass) continue;
    for (const ir::Expr* expr : graph.expressions()) {
      if (graphs.branch_at(expr->id)) continue;
      for (const ir::Expr* used : consulted_by(*expr)) {
        if (!is_dotted(*used) || !is_global(graph, *used)) continue;
        // What belongs to other code, such as os.environ, is none of our business.
        const Value value = program.resolve(program.load(source), *used);
        if (!value.is(Kind::kObject) && !is_fixed(program, value)) found.push_back(used);
      }
    }
  }
  return found;
}

}  // namespace branchseed::pools
