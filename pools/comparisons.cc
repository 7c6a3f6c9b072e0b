#include "pools/comparisons.h"

#include <algorithm>

namespace branchseed::pools {
namespace {

using enum Relation;

struct Method {
  std::string_view name;
  Relation receiver;
  Relation argument;
};

constexpr Method kMethods[] = {
    {"startswith", kSearched, kPrefix},
    {"endswith", kSearched, kSuffix},
    {"find", kKeyed, kFound},
    {"index", kKeyed, kFound},
    {"count", kKeyed, kFragment},
    {"rfind", kSearched, kFragment},
    {"rindex", kSearched, kFragment},
    {"split", kSearched, kSeparator},
    {"rsplit", kSearched, kSeparator},
    {"partition", kSearched, kSeparator},
    {"rpartition", kSearched, kSeparator},
    {"replace", kSearched, kSeparator},
    {"removeprefix", kSearched, kSeparator},
    {"removesuffix", kSearched, kSeparator},
    {"strip", kSearched, kSeparator},
    {"lstrip", kSearched, kSeparator},
    {"rstrip", kSearched, kSeparator},
    {"get", kKeyed, kKey},
    {"pop", kKeyed, kKey},
    {"__getitem__", kKeyed, kKey},
    {"__contains__", kKeyed, kKey},
    {"intersection", kKeyed, kKey},
    {"issubset", kKeyed, kKey},
    {"issuperset", kKeyed, kKey},
    {"isdisjoint", kKeyed, kKey},
};

Comparison pair_of(const ir::Exprs& operands, Relation first, Relation second) {
  return {operands, {{0, 1, first}, {1, 0, second}}};
}

Comparison of_chain(const ir::Expr& expr, const ir::Compare& chain) {
  using Op = ir::CompareOp;
  Comparison found{ir::children(expr)};
  for (std::size_t i = 0; i < chain.rest.size(); ++i) {
    const Op op = chain.rest[i].first;
    const Relation left = op == Op::kEq || op == Op::kNe      ? kEqual
                          : op == Op::kIs || op == Op::kIsNot ? kSame
                          : op == Op::kIn || op == Op::kNotIn ? kInside
                                                              : kBound;
    found.sides.push_back({i, i + 1, left});
    found.sides.push_back({i + 1, i, left == kInside ? kTable : left});
  }
  return found;
}

Comparison of_call(const ir::Call& call) {
  const auto* access = call.callee->as<ir::Attribute>();
  const auto* function = call.callee->as<ir::Name>();
  if (call.args.empty() || (access == nullptr && function == nullptr)) return {};
  const std::string_view name = access != nullptr ? access->name : function->id;
  if (call.args.size() == 2 && name == "compare_digest") return pair_of(call.args, kEqual, kEqual);
  if (call.args.size() == 2 && (name == "isinstance" || name == "issubclass")) {
    return {call.args, {{1, 0, kType}}};
  }
  const Method* method = std::ranges::find(kMethods, name, &Method::name);
  if (access == nullptr || method == std::end(kMethods)) return {};
  Comparison found = pair_of({access->object, call.args[0]}, method->receiver, method->argument);
  // Any argument may be the affix, as in `str.startswith(text, "a")`.
  const bool is_affix = method->argument == kPrefix || method->argument == kSuffix;
  for (std::size_t i = 1; is_affix && i < call.args.size(); ++i) {
    found.operands.push_back(call.args[i]);
    found.sides.push_back({i + 1, 0, method->argument});
  }
  return found;
}

void read(const ir::Pattern& pattern, Comparison& found) {
  const auto add = [&](const ir::Expr* expr, Relation relation) {
    found.sides.push_back({found.operands.size(), found.operands.size(), relation});
    found.operands.push_back(expr);
  };
  ir::Patterns parts;
  if (const auto* value = pattern.as<ir::MatchValue>()) add(value->value, kEqual);
  if (const auto* sequence = pattern.as<ir::MatchSequence>()) parts = sequence->items;
  if (const auto* either = pattern.as<ir::MatchOr>()) parts = either->options;
  if (const auto* named = pattern.as<ir::MatchAs>()) parts = {named->pattern};
  if (const auto* mapping = pattern.as<ir::MatchMapping>()) {
    for (const ir::Expr* key : mapping->keys) add(key, kInside);
    parts = mapping->values;
  }
  if (const auto* instance = pattern.as<ir::MatchClass>()) {
    add(instance->type, kType);
    parts = instance->positional;
    for (const auto& keyword : instance->keywords) parts.push_back(keyword.second);
  }
  for (const ir::Pattern* part : parts) {
    if (part != nullptr) read(*part, found);
  }
}

}  // namespace

Comparison comparison_of(const ir::Expr& expr) {
  if (const auto* chain = expr.as<ir::Compare>()) return of_chain(expr, *chain);
  if (const auto* call = expr.as<ir::Call>()) return of_call(*call);
  const auto* item = expr.as<ir::Subscript>();
  return item != nullptr ? pair_of({item->object, item->index}, kKeyed, kKey) : Comparison();
}

Comparison comparison_of(const ir::Pattern& pattern) {
  Comparison found;
  read(pattern, found);
  return found;
}

bool is_narrow(const cfg::Branch& branch, bool outcome) {
  using Op = ir::CompareOp;
  if (branch.handler != nullptr) return !outcome;
  const auto* chain = branch.condition != nullptr ? branch.condition->as<ir::Compare>() : nullptr;
  if (chain == nullptr || chain->rest.size() > 1) return outcome;
  const Op op = chain->rest.front().first;
  if (op == Op::kEq || op == Op::kIn) return outcome;
  return (op != Op::kNe && op != Op::kNotIn) || !outcome;
}

}  // namespace branchseed::pools
