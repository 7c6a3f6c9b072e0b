// The part of Inverter that goes back through the containers that code builds and changes.
#include <algorithm>

#include "solver/inverter.h"
#include "solver/tuning.h"

namespace branchseed::solver {
namespace {

using Items = std::vector<Value>;

// `base`, with whatever tells `wanted` from `present` done to it too.
Value with_differences(const Value& base, const Value& present, const Value& wanted) {
  Value copy = shallow_copy(base);
  for (const auto& [key, item] : wanted.table().entries()) {
    const Value* before = present.table().find(key);
    if (before == nullptr || !same(*before, item)) copy.table().set(key, item);
  }
  for (const auto& entry : present.table().entries()) {
    if (wanted.table().find(entry.first) == nullptr) copy.table().erase(entry.first);
  }
  return copy;
}

// The list before a change that took items from its ends, or added some there.
std::optional<Items> before_change(const Items& before, const Items& after, const Items& wanted) {
  const auto alike = [](const Value& a, const Value& b) { return same(a, b); };
  if (before.size() >= after.size()) {
    const auto kept = after.empty() ? before.end()
                                    : std::search(before.begin(), before.end(), after.begin(),
                                                  after.end(), alike);
    if (kept == before.end() && !after.empty()) {
      return before.size() == after.size() ? std::optional(wanted) : std::nullopt;
    }
    Items items(before.begin(), kept);
    items.insert(items.end(), wanted.begin(), wanted.end());
    items.insert(items.end(), kept + std::ssize(after), before.end());
    return items;
  }
  const auto kept = std::search(after.begin(), after.end(), before.begin(), before.end(), alike);
  const std::ptrdiff_t added = std::ssize(after) - std::ssize(before);
  if (kept == after.end() || std::ssize(wanted) < added) return std::nullopt;
  const auto first = wanted.begin() + (kept - after.begin());
  return Items(first, first + (std::ssize(wanted) - added));
}

// The items as a value of the source's own kind.
std::optional<Value> gathered(const Value& source, const Items& items) {
  if (source.is_sequence()) return Value::collection(source.kind(), items);
  if (!source.is(Kind::kStr) || !std::ranges::all_of(items, [](const Value& item) {
        return item.is(Kind::kStr) || item.is(Kind::kInt);
      })) {
    return std::nullopt;
  }
  Text text;
  for (const Value& item : items) text += to_str(item);
  return Value::str(std::move(text));
}

// The step by which a loop took the item that the value was made from.
const Term* loop_item(const Value& value) {
  const Term* term = value.origin;
  const Term* found = nullptr;
  for (int i = 0; i < kStepsToContainer && term != nullptr && !term->arguments.empty(); ++i) {
    const Value& owner = term->arguments[0];
    const bool is_listed = owner.is(Kind::kStr) || owner.is(Kind::kList);
    if (term->primitive == "getitem" && is_listed && term->arguments[1].is(Kind::kInt) &&
        term->arguments[1].as_int() >= 0 && term->result.known() &&
        term->arguments[1].as_int() < static_cast<std::int64_t>(elements(owner).size())) {
      found = term;
    }
    term = owner.origin;
  }
  return found;
}

}  // namespace

// A container that the code built itself: only its elements can be moved.
Edits Inverter::by_parts(const Value& present, const Value& wanted) {
  std::vector<std::pair<Value, Value>> pairs;
  if (present.is_sequence() && wanted.is_sequence() &&
      present.items().size() == wanted.items().size()) {
    for (std::size_t i = 0; i < present.items().size(); ++i) {
      pairs.emplace_back(present.items()[i], wanted.items()[i]);
    }
  } else if (present.is_table() && wanted.is_table() &&
             present.table().size() == wanted.table().size()) {
    for (std::size_t i = 0; i < present.table().size(); ++i) {
      pairs.emplace_back(present.table().entries()[i].first, wanted.table().entries()[i].first);
      pairs.emplace_back(present.table().entries()[i].second, wanted.table().entries()[i].second);
    }
  } else {
    return {};
  }
  Edits edits{Edit()};
  for (const auto& [from, to] : pairs) {
    if (!edits.empty() && !same(from, to)) edits = combined(edits, push(from, to));
  }
  return edits;
}

// A container that a loop has filled, and that is to have more in it. The last item that came from
// an input can stand in for a new one, or its round of the loop can be made again.
Edits Inverter::by_growth(const Value& present, const Value& wanted) {
  if (present.kind() != wanted.kind() || (!present.is_sequence() && !present.is_table())) return {};
  const Items had = elements(present);
  const Items wants = elements(wanted);
  const auto last = std::find_if(had.rbegin(), had.rend(), evaluator::movable);
  if (last == had.rend() || wants.size() <= had.size()) return {};
  const auto is_new = [&](const Value& item) {
    return std::ranges::none_of(had, [&](const Value& old) { return same(old, item); });
  };
  Edits edits;
  if (const auto added = std::ranges::find_if(wants, is_new); added != wants.end()) {
    offer(edits, push(*last, *added), present.is_table() ? 0 : kContainerGuess);
    if (present.is(Kind::kDict) && !edits.empty()) {
      // Where the value cannot follow in the same edit, it will in the next.
      const Edits values = push(*present.table().find(*last), *wanted.table().find(*added));
      if (!values.empty() && values[0].leaves.size() == 1 && edits[0].leaves.size() == 1 &&
          values[0].leaves[0].first != edits[0].leaves[0].first) {
        edits = combined(edits, values);
      }
    }
  }
  if (const Term* round = loop_item(*last)) {
    const Value& source = round->arguments[0];
    Items items = elements(source);
    const auto at = items.begin() + *round->arguments[1].as_int().small();
    items.insert(at, wants.size() - had.size(), Value(*at));
    if (const std::optional<Value> longer = gathered(source, items)) {
      offer(edits, push(source, *longer));
    }
  }
  return edits;
}

Edits Inverter::at_changed(const Term& term, const Value& wanted) {
  const Value& after = term.result;
  Edits edits = by_parts(after, wanted);
  if (after.is_table() && wanted.kind() == after.kind()) {
    for (const Value& base : term.arguments) {
      if (base.kind() == after.kind() && base.origin != nullptr) {
        offer(edits, push_each(base, {with_differences(base, after, wanted)}));
      }
    }
    return edits;
  }
  const Value& before = term.arguments[0];
  if (before.origin == nullptr) return edits;
  if (!after.is_sequence() || !wanted.is_sequence() || !before.is_sequence()) {
    offer(edits, push_each(before, {wanted}), kContainerGuess);
  } else if (const auto items = before_change(before.items(), after.items(), wanted.items())) {
    offer(edits, push_each(before, {Value::collection(before.kind(), *items)}));
  }
  return edits;
}

Edits Inverter::at_mapped(const Term& term, const Value& wanted) {
  if (!wanted.is_sequence()) return {};
  const Value& source = term.arguments[0];
  const Items& present = term.result.items();
  const Items read = elements(source);
  Edits edits = by_parts(term.result, wanted);
  if (edits.empty()) offer(edits, by_growth(term.result, wanted), kContainerGuess);
  // Where items pass unchanged, or there are none to tell by, the wanted ones may well pass too.
  const bool is_identity = same(Value::list(read), Value::list(present));
  if (const std::optional<Value> direct = gathered(source, wanted.items());
      direct && (is_identity || edits.empty())) {
    offer(edits, push_each(source, {*direct}), is_identity ? 0 : kContainerGuess);
  }
  const std::int64_t length = std::ssize(read) + std::ssize(wanted.items()) - std::ssize(present);
  if (length < 0 || length == std::ssize(read)) return edits;
  const rules::Step measure{"len", std::span(&source, 1), {}, Value::integer(std::ssize(read)), 1};
  offer(edits, by_rewrites(term, rules::invert(measure, Value::integer(length))),
        is_identity ? kContainerGuess : 0);
  return edits;
}

}  // namespace branchseed::solver
