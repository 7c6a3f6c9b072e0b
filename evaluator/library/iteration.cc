// The built-ins that measure, collect, reduce or pair the items of iterables.
#include <algorithm>
#include <cmath>

#include "evaluator/library/arguments.h"
#include "evaluator/library/comparison.h"
#include "evaluator/library/objects.h"
#include "evaluator/library/operators.h"
#include "evaluator/library/registry.h"

namespace branchseed::library {
namespace {

Value length(const Value& value) {
  if (value.is_text()) return size_value(value.text().size());
  if (value.is_sequence()) return size_value(value.items().size());
  if (value.is_table()) return size_value(value.table().size());
  if (const auto* view = value.as<DictView>()) return length(view->dict);
  const auto* range = value.as<Range>();
  if (range == nullptr) wrong_type(value, "a container");
  return Value::integer(size_argument(Value::integer(range->length())));
}

template <Kind K>
Value collect(const Arguments& arguments) {
  const auto [iterable] = positional<0, 1>(arguments);
  Value result = Value::collection(K, iterable.known() ? consume(iterable) : std::vector<Value>());
  return guessed(result, result.is_sequence() && is_unordered(iterable));
}

Value make_range(const Arguments& arguments) {
  const auto [first, second, third] = positional<1, 3>(arguments);
  if (!second.known()) return make<Range>(0, int_argument(first), 1);
  const Int start = int_argument(first);
  const Int stop = int_argument(second);
  const Int step = third.known() ? int_argument(third) : 1;
  if (step == 0) fail("ValueError", "the range's step is zero");
  return make<Range>(start, stop, step);
}

template <bool Sought>
Value quantify(const Value& iterable) {
  const bool found = std::ranges::any_of(consume(iterable),
                                         [](const Value& item) { return truth(item) == Sought; });
  return Value::boolean(found == Sought);
}

template <bool Greatest>
Value extreme(const Arguments& arguments) {
  const auto [key, fallback] = parameters<0>({{}, arguments.keywords}, {"*key", "*default"});
  const auto operands = variadic({arguments.positional, {}}, 1);
  if (operands.size() > 1 && fallback.known()) fail("TypeError", "a default with several values");
  if (given(key)) unsupported("a key function");
  const auto items =
      operands.size() == 1 ? consume(operands[0]) : std::vector(operands.begin(), operands.end());
  if (items.empty() && !fallback.known()) fail("ValueError", "there are no values");
  if (items.empty()) return fallback;
  const Value* best = items.data();
  bool partial = false;
  for (const Value& item : std::span(items).subspan(1)) {
    const auto result = order(item, *best);
    partial = partial || result == std::partial_ordering::unordered;
    if (Greatest ? std::is_gt(result) : std::is_lt(result)) best = &item;
  }
  return guessed(*best, partial && operands.size() == 1 && is_unordered(operands[0]));
}

Value sum(const Arguments& arguments) {
  const auto [iterable, start] = parameters<1>(arguments, {"", "start"});
  const std::vector<Value> items = consume(iterable);
  if (start.is_text()) fail("TypeError", "sum() does not join texts");
  Value total = start.known() ? start : Value::integer(0);
  // From Python 3.12, the rounding errors of floats are carried along. One error alone is moot.
  int roundings = 0;
  bool moot = true;
  std::size_t copied = 0;
  for (const Value& item : items) {
    const Value next = add(total, item);
    if (next.is_sequence()) check_work(copied += next.items().size(), sizeof(Value));
    if (next.is(Kind::kFloat)) {
      const double a = total.as_double();
      const double b = item.as_double();
      moot = moot && roundings == 0;
      if (next.as_double() - a != b || next.as_double() - b != a) ++roundings;
    }
    total = next;
  }
  if (total.is(Kind::kBool)) return guessed(total);
  return guessed(total, !moot || (is_unordered(iterable) && !total.is_integral()));
}

Value sort(const Arguments& arguments) {
  const auto [iterable, key, reverse] = parameters<1>(arguments, {"", "*key", "*reverse"});
  if (given(key)) unsupported("a key function");
  const bool backwards = flag_argument(reverse);
  return Value::list(sorted(consume(iterable), backwards));
}

Value lazy(std::string type, std::vector<Value> items, std::span<const Value> sources) {
  Value result = make<Lazy>(std::move(type), std::move(items));
  for (const Value& source : sources) result.as<Lazy>()->depend_on(source);
  return guessed(result, std::ranges::any_of(sources, is_unordered));
}

Value reversed(const Value& sequence) {
  const bool reversible = sequence.is_text() || sequence.is_sequence() ||
                          sequence.is(Kind::kDict) || sequence.as<Range>() != nullptr ||
                          sequence.as<DictView>() != nullptr;
  if (!reversible) wrong_type(sequence, "a sequence");
  std::vector<Value> items = consume(sequence);
  std::ranges::reverse(items);
  std::string type = "reversed";
  if (sequence.is(Kind::kList)) type = "list_reverseiterator";
  if (sequence.as<Range>() != nullptr) type = "range_iterator";
  if (sequence.is(Kind::kDict)) type = "dict_reversekeyiterator";
  if (const auto* view = sequence.as<DictView>()) {
    const std::string name = view->type_name();  // "dict_keys" and the like.
    type = "dict_reverse" + name.substr(5, name.size() - 6) + "iterator";
  }
  return lazy(type, std::move(items), {&sequence, 1});
}

Value enumerate(const Arguments& arguments) {
  const auto [iterable, start] = parameters<1>(arguments, {"iterable", "start"});
  Int number = start.known() ? int_argument(start) : 0;
  std::vector<Value> items = consume(iterable);
  for (Value& item : items) {
    item = Value::tuple({Value::integer(number), item});
    number = number + 1;
  }
  return lazy("enumerate", std::move(items), {&iterable, 1});
}

Value zip(const Arguments& arguments) {
  const auto [strict] = parameters<0>({{}, arguments.keywords}, {"*strict"});
  std::vector<std::vector<Value>> columns;
  std::size_t shortest = 0;
  for (const Value& iterable : arguments.positional) {
    columns.push_back(consume(iterable));
    const std::size_t size = columns.back().size();
    if (columns.size() > 1 && size != shortest && flag_argument(strict)) {
      unsupported("a zip() that raises once it is read");
    }
    shortest = columns.size() == 1 ? size : std::min(shortest, size);
  }
  std::vector<Value> rows;
  for (std::size_t i = 0; i < shortest; ++i) {
    rows.push_back(Value::tuple({}));
    for (const auto& column : columns) rows.back().items().push_back(column[i]);
  }
  return lazy("zip", std::move(rows), arguments.positional);
}

constexpr Primitive kPrimitives[] = {
    {"len", unary<length>},
    {"list", collect<Kind::kList>},
    {"tuple", collect<Kind::kTuple>},
    {"set", collect<Kind::kSet>},
    {"frozenset", collect<Kind::kFrozenSet>},
    {"range", make_range},
    {"any", unary<quantify<true>>},
    {"all", unary<quantify<false>>},
    {"min", extreme<false>},
    {"max", extreme<true>},
    {"sum", sum},
    {"sorted", sort},
    {"reversed", unary<reversed>},
    {"enumerate", enumerate},
    {"zip", zip},
    BRANCHSEED_TEXT_METHOD("__len__", unary<length>),
    BRANCHSEED_SET_METHOD("__len__", unary<length>),
    {"dict.__len__", method<Kind::kDict, unary<length>>},
    {"list.__len__", method<Kind::kList, unary<length>>},
    {"tuple.__len__", method<Kind::kTuple, unary<length>>},
};

}  // namespace

Primitives iteration_primitives() { return kPrimitives; }

}  // namespace branchseed::library
