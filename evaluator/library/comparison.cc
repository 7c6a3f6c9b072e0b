#include "evaluator/library/comparison.h"

#include <algorithm>

#include "evaluator/library/arguments.h"
#include "evaluator/library/objects.h"
#include "evaluator/library/registry.h"
#include "value/equality.h"

namespace branchseed::library {
namespace {

using Order = std::partial_ordering;

Order order_sets(const Value& a, const Value& b) {
  const std::vector<Value> ours = elements(a);
  const std::vector<Value> theirs = elements(b);
  const bool smaller = ours.size() <= theirs.size();
  const bool inside = std::ranges::all_of(
      smaller ? ours : theirs, [&](const Value& item) { return contains(smaller ? b : a, item); });
  return inside ? Order(ours.size() <=> theirs.size()) : Order::unordered;
}

Order order(const Value& a, const Value& b, Walk& walk) {
  const Walk::Step step(walk, a);
  if (a.is_number() && b.is_number()) return compare_numbers(a, b);
  if (a.is_text() && b.is_text() && a.is(Kind::kStr) == b.is(Kind::kStr)) {
    return a.text() <=> b.text();
  }
  if (a.is_set() && b.is_set()) return order_sets(a, b);
  if (is_set_like(a) && is_set_like(b)) {
    // Which side gets hashed, and so may raise, depends on the operator.
    try {
      hash(Value::tuple(elements(a)));
      hash(Value::tuple(elements(b)));
    } catch (const Raised&) {
      unsupported("comparing items that cannot be hashed");
    }
    return order_sets(a, b);
  }
  if (!a.is_sequence() || a.kind() != b.kind()) wrong_type(is_builtin(a) ? b : a, "a comparable");
  const auto& ours = a.items();
  const auto& theirs = b.items();
  for (std::size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) {
    if (!equal_elements(ours[i], theirs[i], walk)) return order(ours[i], theirs[i], walk);
  }
  return ours.size() <=> theirs.size();
}

bool scan(const std::vector<Value>& items, const Value& item) {
  Walk walk;
  return std::ranges::any_of(items,
                             [&](const Value& held) { return equal_elements(held, item, walk); });
}

bool view_contains(const DictView& view, const Value& item) {
  if (view.part == DictView::Part::kKeys) return view.dict.table().find(item) != nullptr;
  if (view.part == DictView::Part::kValues) return scan(view.elements(), item);
  if (!is_builtin(item)) unsupported("looking for " + type_name(item));
  if (!item.is(Kind::kTuple) || item.items().size() != 2) return false;
  const Value* held = view.dict.table().find(item.items()[0]);
  return held != nullptr && equal_elements(*held, item.items()[1]);
}

Value is(const Value& a, const Value& b) {
  if (a.kind() != b.kind()) return Value::boolean(false);
  if (a.identity() != nullptr && a.identity() == b.identity()) return Value::boolean(true);
  const bool immutable = a.is_number() || a.is(Kind::kStr) || a.is(Kind::kBytes) ||
                         a.is(Kind::kTuple) || a.is(Kind::kFrozenSet);
  if (!immutable) return Value::boolean(a.is(Kind::kNone));
  if (!same(a, b)) return Value::boolean(false);
  // Whether equal values are one object is up to CPython, except for the ints that it keeps.
  const bool kept = a.is_integral() && a.as_int() >= -5 && a.as_int() <= 256;
  return guessed(Value::boolean(true), !kept);
}

template <bool (*Holds)(Order)>
Value compare(const Value& a, const Value& b) {
  return Value::boolean(Holds(library::order(a, b)));
}

bool less(Order order) { return std::is_lt(order); }
bool at_most(Order order) { return std::is_lteq(order); }
bool greater(Order order) { return std::is_gt(order); }
bool at_least(Order order) { return std::is_gteq(order); }

Value equal(const Value& a, const Value& b) { return Value::boolean(equals(a, b)); }
Value unequal(const Value& a, const Value& b) { return Value::boolean(!equals(a, b)); }
Value has(const Value& a, const Value& b) { return Value::boolean(contains(a, b)); }

Value is_not(const Value& a, const Value& b) {
  const Value identical = is(a, b);
  return guessed(Value::boolean(!identical.as_bool()), identical.guess);
}

constexpr Primitive kPrimitives[] = {
    BRANCHSEED_OPERATOR("eq", binary<equal>),
    BRANCHSEED_OPERATOR("ne", binary<unequal>),
    BRANCHSEED_OPERATOR("lt", binary<compare<less>>),
    BRANCHSEED_OPERATOR("le", binary<compare<at_most>>),
    BRANCHSEED_OPERATOR("gt", binary<compare<greater>>),
    BRANCHSEED_OPERATOR("ge", binary<compare<at_least>>),
    BRANCHSEED_OPERATOR("contains", binary<has>),
    {"is", binary<is>},
    {"operator.is_", binary<is>},
    {"operator.is_not", binary<is_not>},
    BRANCHSEED_TEXT_METHOD("__contains__", binary<has>),
    BRANCHSEED_SET_METHOD("__contains__", binary<has>),
    {"dict.__contains__", method<Kind::kDict, binary<has>>},
    {"list.__contains__", method<Kind::kList, binary<has>>},
    {"tuple.__contains__", method<Kind::kTuple, binary<has>>},
};

}  // namespace

Primitives comparison_primitives() { return kPrimitives; }

std::partial_ordering order(const Value& a, const Value& b) {
  Walk walk;
  return order(a, b, walk);
}

std::vector<Value> sorted(std::vector<Value> items, bool reverse) {
  Walk walk;
  std::ranges::stable_sort(items, [&](const Value& a, const Value& b) {
    const Order result = order(a, b, walk);
    if (result == Order::unordered) unsupported("sorting values that are only partly ordered");
    return reverse ? std::is_gt(result) : std::is_lt(result);
  });
  return items;
}

bool contains(const Value& container, const Value& item) {
  if (container.is_text()) {
    return container.text().find(needle_argument(container, item)) != Text::npos;
  }
  if (container.is_sequence()) return scan(container.items(), item);
  if (container.is_set()) return container.table().find(set_key(item)) != nullptr;
  if (container.is(Kind::kDict)) return container.table().find(item) != nullptr;
  if (const auto* view = container.as<DictView>()) return view_contains(*view, item);
  if (const auto* range = container.as<Range>(); range != nullptr && is_builtin(item)) {
    if (item.is_integral()) return range->contains(item.as_int());
    if (!item.is(Kind::kFloat)) return false;
  }
  if (!is_builtin(container)) unsupported("searching " + type_name(container));
  return scan(consume(container), item);
}

bool is_set_like(const Value& value) {
  const auto* view = value.as<DictView>();
  return value.is_set() || (view != nullptr && view->part != DictView::Part::kValues);
}

Value set_key(const Value& item) {
  return item.is(Kind::kSet) ? Value::collection(Kind::kFrozenSet, elements(item)) : item;
}

Text needle_argument(const Value& haystack, const Value& needle) {
  if (!haystack.is(Kind::kStr) && needle.is_integral()) return {byte_argument(needle)};
  const Text& text = haystack.is(Kind::kStr) ? str_argument(needle) : bytes_argument(needle);
  check_work(haystack.text().size(), text.size());
  return text;
}

}  // namespace branchseed::library
