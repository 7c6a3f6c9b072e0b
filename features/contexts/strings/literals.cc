#include "features/contexts/strings/literals.h"

#include <algorithm>

#include "pools/comparisons.h"

namespace branchseed::strings {
namespace {

const Value* string_in(const ir::Expr& expr) {
  const auto* constant = expr.as<ir::Constant>();
  return constant && constant->value.is(branchseed::Kind::kStr) ? &constant->value : nullptr;
}

// What `in` finds in a collection that is written out.
ir::Exprs members(const ir::Expr& expr) {
  if (const auto* display = expr.as<ir::Display>()) return display->items;
  if (const auto* dict = expr.as<ir::DictDisplay>()) {
    ir::Exprs keys;
    for (const auto& [key, value] : dict->entries) {
      if (key != nullptr) keys.push_back(key);
    }
    return keys;
  }
  const auto* call = expr.as<ir::Call>();
  const auto* type = call && call->args.size() == 1 ? call->callee->as<ir::Name>() : nullptr;
  for (const std::string_view collection : {"frozenset", "list", "set", "tuple"}) {
    if (type != nullptr && type->id == collection) return members(*call->args.front());
  }
  return {};
}

// Only these relations count, since the original knows no others.
void collect(const pools::Comparison& comparison, bool is_call, std::vector<Literal>& found) {
  using Relation = pools::Relation;
  const auto add = [&](Kind kind, const ir::Exprs& exprs) {
    for (const ir::Expr* expr : exprs) {
      const Value* value = string_in(*expr);
      if (value != nullptr) found.push_back({expr->span.begin, {kind, to_utf8(value->text())}});
    }
  };
  for (const auto& [at, against, relation] : comparison.sides) {
    const ir::Expr* held = comparison.operands[at];
    const bool is_pattern = at == against;
    const bool is_open = is_pattern || string_in(*comparison.operands[against]) == nullptr;
    if (relation == Relation::kEqual && is_open && !is_call) add(Kind::kFull, {held});
    if (relation == Relation::kTable && is_open) add(Kind::kFull, members(*held));
    if (relation == Relation::kFound || (relation == Relation::kInside && !is_pattern)) {
      add(Kind::kFragment, {held});
    }
    if (relation == Relation::kPrefix || relation == Relation::kSuffix) {
      const auto* tuple = held->as<ir::Display>();
      const bool is_several = tuple != nullptr && tuple->kind == branchseed::Kind::kTuple;
      add(relation == Relation::kPrefix ? Kind::kPrefix : Kind::kSuffix,
          is_several ? tuple->items : ir::Exprs{held});
    }
  }
}

}  // namespace

std::vector<Literal> tested_literals(const ir::Module& module) {
  std::vector<Literal> found;
  for (const ir::Expr& expr : module.exprs) {
    collect(pools::comparison_of(expr), expr.as<ir::Call>() != nullptr, found);
  }
  for (const ir::Pattern& pattern : module.patterns) {
    if (pattern.as<ir::MatchValue>() != nullptr)
      collect(pools::comparison_of(pattern), false, found);
  }
  std::ranges::stable_sort(found, {}, &Literal::offset);
  return found;
}

}  // namespace branchseed::strings
