// The methods of dict, set and frozenset.
#include <algorithm>

#include "evaluator/library/arguments.h"
#include "evaluator/library/comparison.h"
#include "evaluator/library/objects.h"
#include "evaluator/library/operators.h"
#include "evaluator/library/registry.h"

namespace branchseed::library {
namespace {

Value or_none(const Value& value) { return value.known() ? value : Value::none(); }

void put(const Value& table, const Value& key, Value value) {
  check_length(table.table().size());
  table.table().set(key, std::move(value));
}

Value get(const Arguments& arguments) {
  const auto [self, key, fallback] = positional<2, 3>(arguments);
  const Value* value = self.table().find(key);
  return value != nullptr ? *value : or_none(fallback);
}

Value set_default(const Arguments& arguments) {
  const auto [self, key, fallback] = positional<2, 3>(arguments);
  if (const Value* value = self.table().find(key)) return *value;
  put(self, key, or_none(fallback));
  return or_none(fallback);
}

Value pop_key(const Arguments& arguments) {
  const auto [self, key, fallback] = positional<2, 3>(arguments);
  // An empty dict does not hash the key.
  const Value* held = truth(self) ? self.table().find(key) : nullptr;
  if (held == nullptr && !fallback.known()) fail("KeyError", "no such key");
  if (held == nullptr) return fallback;
  Value value = *held;
  self.table().erase(key);
  return value;
}

Value pop_last(const Value& self) {
  if (!truth(self)) fail("KeyError", "there is nothing to pop");
  const bool unordered = is_unordered(self);
  const auto [key, value] = self.table().entries().back();
  self.table().erase(key);
  return self.is_set() ? guessed(key, unordered) : Value::tuple({key, value});
}

Value clear(const Value& self) {
  self.table().clear();
  return Value::none();
}

void fill(const Value& dict, std::span<const Value> sources, std::span<const Keyword> keywords) {
  if (sources.size() > 1) fail("TypeError", "too many arguments");
  for (const Value& source : sources) update_dict(dict, source);
  for (const Keyword& keyword : keywords) put(dict, Value::str(keyword.name), keyword.value);
}

Value make_dict(const Arguments& arguments) {
  Value dict = Value::dict();
  fill(dict, arguments.positional, arguments.keywords);
  return dict;
}

Value update(const Arguments& arguments) {
  fill(arguments.positional[0], arguments.positional.subspan(1), arguments.keywords);
  return Value::none();
}

Value from_keys(const Arguments& arguments) {
  const auto [keys, value] = positional<1, 2>(arguments);
  Value dict = Value::dict();
  for (const Value& key : consume(keys)) put(dict, key, or_none(value));
  return guessed(dict, is_unordered(keys));
}

template <DictView::Part Part>
Value view(const Value& self) {
  return make<DictView>(self, Part);
}

Value add_item(const Value& self, const Value& item) {
  put(self, item, Value::none());
  return Value::none();
}

template <bool Required>
Value remove(const Value& self, const Value& item) {
  if (!self.table().erase(set_key(item)) && Required) fail("KeyError", "no such item");
  return Value::none();
}

template <SetOperation Operation>
std::span<const Value> operands(const Arguments& arguments) {
  if (Operation == SetOperation::kSymmetric) positional<2>(arguments);
  return variadic(arguments, 1).subspan(1);
}

template <SetOperation Operation>
Value combine(const Arguments& arguments) {
  const Value& self = arguments.positional[0];
  Value result = Value::collection(self.kind(), elements(self));
  for (const Value& other : operands<Operation>(arguments)) update_set(Operation, result, other);
  return result;
}

template <SetOperation Operation>
Value combine_in_place(const Arguments& arguments) {
  const Value& self = arguments.positional[0];
  if (Operation == SetOperation::kIntersection) {
    self.table() = combine<Operation>(arguments).table();
    return Value::none();
  }
  for (const Value& other : operands<Operation>(arguments)) update_set(Operation, self, other);
  return Value::none();
}

// CPython may stop reading the iterable before it meets an item that cannot be hashed.
Value set_read_lazily(const Value& iterable) {
  if (iterable.is_set()) return iterable;
  std::vector<Value> items = consume(iterable);
  try {
    return Value::collection(Kind::kSet, std::move(items));
  } catch (const Raised&) {
    unsupported("a set operation on an item that cannot be hashed");
  }
}

Value is_subset(const Value& self, const Value& other) {
  return Value::boolean(std::is_lteq(order(self, set_read_lazily(other))));
}

Value is_superset(const Value& self, const Value& other) {
  return Value::boolean(std::is_gteq(order(self, set_read_lazily(other))));
}

Value is_disjoint(const Value& self, const Value& other) {
  return Value::boolean(std::ranges::none_of(
      consume(other), [&](const Value& item) { return self.table().find(item) != nullptr; }));
}

Value keys_are_disjoint(const Value& self, const Value& other) {
  const auto& keys = receiver<DictView>(self);
  if (keys.part != DictView::Part::kKeys) wrong_type(self, "dict_keys");
  return is_disjoint(keys.dict, set_read_lazily(other));
}

// Of two equal items that differ, such as 1 and True, which one stays depends on the sets' sizes.
void intersect(const Value& set, const Value& other) {
  Table common;
  for (const Value& item : elements(other)) {
    if (set.table().find(item) != nullptr) common.set(item, item);
  }
  Table kept;
  for (const Value& item : elements(set)) {
    const Value* twin = common.find(item);
    if (twin == nullptr) continue;
    if (twin->identity() != item.identity() || twin->identity() == nullptr) {
      if (!same(*twin, item)) unsupported("which of two equal items a set keeps");
    }
    kept.set(item, Value::none());
  }
  set.table() = std::move(kept);
}

// In one pass, since erasing from a table takes time in proportion to its size.
void subtract(const Value& set, const Value& other) {
  Table kept;
  for (const Value& item : elements(set)) {
    if (other.table().find(item) == nullptr) kept.set(item, Value::none());
  }
  set.table() = std::move(kept);
}

using enum SetOperation;

constexpr Primitive kPrimitives[] = {
    {"dict", make_dict},
    {"dict.fromkeys", from_keys, Use::kStatic},
    {"dict.get", method<Kind::kDict, get>},
    {"dict.copy", method<Kind::kDict, unary<shallow_copy>>},
    {"dict.keys", method<Kind::kDict, unary<view<DictView::Part::kKeys>>>},
    {"dict.values", method<Kind::kDict, unary<view<DictView::Part::kValues>>>},
    {"dict.items", method<Kind::kDict, unary<view<DictView::Part::kItems>>>},
    {"dict.setdefault", method<Kind::kDict, set_default>, Use::kMutator},
    {"dict.pop", method<Kind::kDict, pop_key>, Use::kMutator},
    {"dict.popitem", method<Kind::kDict, unary<pop_last>>, Use::kMutator},
    {"dict.clear", method<Kind::kDict, unary<clear>>, Use::kMutator},
    {"dict.update", method<Kind::kDict, update>, Use::kMutator},
    {"dict_keys.isdisjoint", binary<keys_are_disjoint>},
    BRANCHSEED_SET_METHOD("copy", unary<shallow_copy>),
    BRANCHSEED_SET_METHOD("union", combine<kUnion>),
    BRANCHSEED_SET_METHOD("intersection", combine<kIntersection>),
    BRANCHSEED_SET_METHOD("difference", combine<kDifference>),
    BRANCHSEED_SET_METHOD("symmetric_difference", combine<kSymmetric>),
    BRANCHSEED_SET_METHOD("issubset", binary<is_subset>),
    BRANCHSEED_SET_METHOD("issuperset", binary<is_superset>),
    BRANCHSEED_SET_METHOD("isdisjoint", binary<is_disjoint>),
    {"set.add", method<Kind::kSet, binary<add_item>>, Use::kMutator},
    {"set.remove", method<Kind::kSet, binary<remove<true>>>, Use::kMutator},
    {"set.discard", method<Kind::kSet, binary<remove<false>>>, Use::kMutator},
    {"set.pop", method<Kind::kSet, unary<pop_last>>, Use::kMutator},
    {"set.clear", method<Kind::kSet, unary<clear>>, Use::kMutator},
    {"set.update", method<Kind::kSet, combine_in_place<kUnion>>, Use::kMutator},
    {"set.intersection_update", method<Kind::kSet, combine_in_place<kIntersection>>, Use::kMutator},
    {"set.difference_update", method<Kind::kSet, combine_in_place<kDifference>>, Use::kMutator},
    {"set.symmetric_difference_update", method<Kind::kSet, combine_in_place<kSymmetric>>,
     Use::kMutator},
};

}  // namespace

Primitives table_primitives() { return kPrimitives; }

void update_dict(const Value& dict, const Value& source) {
  if (source.is(Kind::kDict)) {
    if (dict.identity() == source.identity()) return;
    for (const auto& [key, value] : source.table().entries()) put(dict, key, value);
    return;
  }
  if (!is_builtin(source)) unsupported("a mapping such as " + type_name(source));
  if (is_unordered(source)) unsupported("the order of a set");
  for (const Value& entry : consume(source)) {
    const std::vector<Value> pair = consume(entry);
    if (pair.size() != 2) fail("ValueError", "an entry is not a pair");
    if (is_unordered(entry)) unsupported("the order of a set");
    put(dict, pair[0], pair[1]);
  }
}

void update_set(SetOperation operation, const Value& set, const Value& iterable) {
  if (operation == kUnion) {
    for (const Value& item : consume(iterable)) put(set, item, Value::none());
    return;
  }
  const Value other = shallow_copy(set_read_lazily(iterable));
  if (operation == kIntersection) return intersect(set, other);
  if (operation == kDifference) return subtract(set, other);
  const Value added = Value::collection(Kind::kSet, elements(other));
  subtract(added, set);
  subtract(set, other);
  update_set(kUnion, set, added);
}

}  // namespace branchseed::library
