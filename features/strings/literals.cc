#include "features/strings/literals.h"

#include <algorithm>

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

struct Collector {
  void add(Kind kind, const ir::Expr& expr) {
    if (const Value* value = string_in(expr)) {
      found.push_back({expr.span.begin, {kind, to_utf8(value->text())}});
    }
  }

  void comparison(const ir::Expr& left, ir::CompareOp op, const ir::Expr& right) {
    using enum ir::CompareOp;
    if (op == kEq || op == kNe) {
      if (!string_in(right)) add(Kind::kFull, left);
      if (!string_in(left)) add(Kind::kFull, right);
    } else if (op == kIn || op == kNotIn) {
      if (string_in(left)) return add(Kind::kFragment, left);
      for (const ir::Expr* member : members(right)) add(Kind::kFull, *member);
    }
  }

  // Any argument may be the affix, as in `str.startswith(text, "a")`.
  void affixes(Kind kind, const ir::Exprs& arguments) {
    for (const ir::Expr* argument : arguments) {
      add(kind, *argument);
      const auto* tuple = argument->as<ir::Display>();
      if (tuple == nullptr || tuple->kind != branchseed::Kind::kTuple) continue;
      for (const ir::Expr* item : tuple->items) add(kind, *item);
    }
  }

  void method(const std::string& name, const ir::Exprs& arguments) {
    if (name == "startswith") affixes(Kind::kPrefix, arguments);
    if (name == "endswith") affixes(Kind::kSuffix, arguments);
    if ((name == "find" || name == "index") && !arguments.empty()) {
      add(Kind::kFragment, *arguments.front());
    }
  }

  void look_at(const ir::Expr& expr) {
    if (const auto* chain = expr.as<ir::Compare>()) {
      const ir::Expr* left = chain->first;
      for (const auto& [op, right] : chain->rest) {
        comparison(*left, op, *right);
        left = right;
      }
    } else if (const auto* call = expr.as<ir::Call>()) {
      if (const auto* callee = call->callee->as<ir::Attribute>()) method(callee->name, call->args);
    }
  }

  std::vector<Literal> found;
};

}  // namespace

std::vector<Literal> tested_literals(const ir::Module& module) {
  Collector collector;
  for (const ir::Expr& expr : module.exprs) collector.look_at(expr);
  for (const ir::Pattern& pattern : module.patterns) {
    if (const auto* match = pattern.as<ir::MatchValue>()) collector.add(Kind::kFull, *match->value);
  }
  std::ranges::stable_sort(collector.found, {}, &Literal::offset);
  return std::move(collector.found);
}

}  // namespace branchseed::strings
