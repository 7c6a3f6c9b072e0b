#include "evaluator/trace.h"

#include <algorithm>

#include "value/capacity.h"

namespace branchseed::evaluator {
namespace {

// Larger or deeper containers are the source's own tables, and are not searched for inputs.
constexpr std::size_t kSearchedItems = 64;
constexpr int kSearchedDepth = 3;
constexpr std::size_t kFilledItems = 4;

template <class Predicate>
bool holds(const Value& value, Predicate predicate, int depth) {
  if (value.origin != nullptr) return predicate(*value.origin);
  if (depth == 0) return false;
  const auto inner = [&](const Value& item) { return holds(item, predicate, depth - 1); };
  if (value.is_sequence()) {
    return value.items().size() <= kSearchedItems && std::ranges::any_of(value.items(), inner);
  }
  if (value.is_table()) {
    return value.table().size() <= kSearchedItems &&
           std::ranges::any_of(value.table().entries(), [&](const Table::Entry& entry) {
             return inner(entry.first) || inner(entry.second);
           });
  }
  return false;
}

// The code may change a container later, and a rule must see it as it was.
Value snapshot(const Value& value) {
  if (!value.is_text() && length_of(value) > kSearchedItems) return value;
  Value copy = shallow_copy(value);
  copy.origin = value.origin;
  copy.guess = value.guess;
  return copy;
}

Value detach(const Value& value, std::size_t depth) {
  if (depth > capacity::kValueDepth) return {};
  if (value.is(Kind::kDict)) {
    Value copy = Value::dict();
    for (const auto& [key, item] : value.table().entries()) {
      copy.table().set(detach(key, depth + 1), detach(item, depth + 1));
    }
    return copy;
  }
  if (value.is_sequence() || value.is_set()) {
    std::vector<Value> items = elements(value);
    for (Value& item : items) item = detach(item, depth + 1);
    return Value::collection(value.kind(), std::move(items));
  }
  Value copy = shallow_copy(value);
  copy.origin = nullptr;
  copy.guess = false;
  return copy;
}

}  // namespace

bool movable(const Value& value) {
  return holds(value, [](const Term&) { return true; }, kSearchedDepth);
}

Value derive(Trace& trace, std::string_view primitive, std::vector<Value> arguments, Value result,
             std::span<const library::Keyword> keywords) {
  Term& term = trace.terms.emplace_back();
  term.primitive = primitive;
  for (std::size_t i = 0; i < arguments.size() && i < 32; ++i) {
    if (!movable(arguments[i])) {
      // The run may have filled this table, and its changes are taken back when it ends.
      const bool is_table = i == 0 && arguments[i].is_table();
      if (is_table && (arguments[i].guess || arguments[i].table().size() <= kFilledItems)) {
        arguments[i] = snapshot(arguments[i]);
      }
      continue;
    }
    term.movable |= 1U << i;
    term.from_input |=
        holds(arguments[i], [](const Term& inner) { return inner.from_input; }, kSearchedDepth);
    arguments[i] = snapshot(arguments[i]);
  }
  term.arguments = std::move(arguments);
  term.keywords.assign(keywords.begin(), keywords.end());
  result.origin = nullptr;
  term.result = snapshot(result);
  result.origin = &term;
  return result;
}

Value detached(const Value& value) {
  return or_default([&] { return detach(value, 0); });
}

}  // namespace branchseed::evaluator
