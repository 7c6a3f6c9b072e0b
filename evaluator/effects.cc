#include "evaluator/effects.h"

#include <algorithm>
#include <array>

#include "extractor/walk.h"

namespace branchseed::evaluator {
namespace {

bool is_mutator(std::string_view method) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"add", "append", "appendleft", "clear", "discard", "extend", "insert", "pop", "popitem",
       "popleft", "remove", "reverse", "setdefault", "sort", "update", "write"});
  return std::ranges::find(kNames, method) != kNames.end();
}

bool is_global(const ir::Scope& scope, std::string_view name) {
  for (const ir::Scope* outer = &scope; outer->parent != nullptr; outer = outer->parent) {
    if (outer->globals.contains(name)) return true;
    if (outer->type != ir::Scope::Type::kClass && outer->locals.contains(name)) return false;
  }
  return true;
}

}  // namespace

void each_change(const ir::Block& block, const std::function<void(const ir::Expr&)>& visit) {
  const std::function<void(const ir::Expr&)> target = [&](const ir::Expr& expr) {
    if (const auto* item = expr.as<ir::Subscript>()) {
      target(*item->object);
    } else if (const auto* several = expr.as<ir::Display>()) {
      for (const ir::Expr* part : several->items) target(*part);
    } else {
      visit(expr);
    }
  };
  ir::each_statement(block, [&](const ir::Stmt& statement) {
    if (const auto* assign = statement.as<ir::Assign>()) {
      for (const ir::Expr* each : assign->targets) target(*each);
    } else if (const auto* update = statement.as<ir::AugAssign>()) {
      target(*update->target);
    } else if (const auto* removal = statement.as<ir::Delete>()) {
      for (const ir::Expr* each : removal->targets) target(*each);
    }
  });
  ir::each_expression(block, [&](const ir::Expr& expr) {
    const auto* call = expr.as<ir::Call>();
    const auto* method = call != nullptr ? call->callee->as<ir::Attribute>() : nullptr;
    if (method != nullptr && is_mutator(method->name)) target(*method->object);
  });
}

ir::Names changing_names(const ir::Module& module) {
  ir::Names names;
  for (const ir::Scope& scope : module.scopes) {
    // These two run when a class is defined, which the import has done.
    if (scope.parent == nullptr || scope.type == ir::Scope::Type::kClass ||
        scope.name == "__init_subclass__" || scope.name == "__set_name__") {
      continue;
    }
    each_change(scope.body, [&](const ir::Expr& changed) {
      if (const auto* name = changed.as<ir::Name>()) {
        if (is_global(scope, name->id)) names.insert(name->id);
      } else if (const auto* attribute = changed.as<ir::Attribute>()) {
        const auto* owner = attribute->object->as<ir::Name>();
        if (owner != nullptr && (owner->id == "cls" || is_global(scope, owner->id))) {
          names.insert(attribute->name);
        }
      }
    });
  }
  return names;
}

ReceiverUse receiver_use(const ir::Scope& method) {
  ReceiverUse use;
  if (method.parameters.empty()) return use;
  const auto on_receiver = [&](const ir::Expr& expr) -> const ir::Attribute* {
    const auto* attribute = expr.as<ir::Attribute>();
    const auto* owner = attribute != nullptr ? attribute->object->as<ir::Name>() : nullptr;
    return owner != nullptr && owner->id == method.parameters.front().name ? attribute : nullptr;
  };
  each_change(method.body, [&](const ir::Expr& changed) {
    if (const ir::Attribute* attribute = on_receiver(changed)) use.changed.insert(attribute->name);
  });
  ir::each_expression(method.body, [&](const ir::Expr& expr) {
    const auto* call = expr.as<ir::Call>();
    const ir::Attribute* callee = call != nullptr ? on_receiver(*call->callee) : nullptr;
    if (callee != nullptr) use.called.insert(callee->name);
  });
  return use;
}

}  // namespace branchseed::evaluator
