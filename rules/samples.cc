#include "rules/samples.h"

#include <algorithm>
#include <cmath>

#include "rules/edits.h"

namespace branchseed::rules {
namespace {

Values neighbours_within(const Value& value, std::size_t depth);

Values neighbours_of_container(const Value& value, std::size_t depth) {
  const Values items = items_of(value);
  Values found;
  // The inputs of a display are all that can change in it.
  const bool display = is_display(value);
  for (std::size_t i = items.size(); i-- > 0 && value.is_sequence() && found.size() < 3;) {
    if (depth > 2 || (display && items[i].origin == nullptr)) continue;
    Values changed = items;
    changed[i] = neighbours_within(items[i], depth + 1).front();
    found.push_back(rebuilt(value, std::move(changed)));
  }
  for (const Value& longer : resized(value, items.size() + 1)) found.push_back(longer);
  if (!items.empty()) found.push_back(resized(value, items.size() - 1).front());
  found.push_back(blank_like(value));
  return found;
}

Values neighbours_within(const Value& value, std::size_t depth) {
  Values found;
  if (value.is(Kind::kBool)) return {Value::boolean(!value.as_bool())};
  if (value.is(Kind::kInt)) {
    for (const int step : {1, -1, 2, -2, 10, 100}) {
      found.push_back(Value::integer(value.as_int() + step));
    }
  } else if (value.is(Kind::kFloat)) {
    const double x = value.as_double();
    for (const double y : {x + 1, x - 1, x + 0.5, x / 2, 0.0}) {
      if (y != x && std::isfinite(y)) found.push_back(Value::real(y));
    }
  } else if (value.is_text()) {
    for (Text& text : altered(value.text())) {
      found.push_back(Value::text(value.kind(), std::move(text)));
    }
  } else if (is_container(value)) {
    return neighbours_of_container(value, depth);
  }
  if (!found.empty()) return found;
  return is_vague(value) ? filled_of_each_type() : Values{Value::none()};
}

// The nth of a series of distinct keys of the model's type.
Value numbered(const Value& model, std::size_t n) {
  if (!model.is_text()) return integer(n);
  const bool letter = n < 26;
  const Text text = letter ? Text(1, kFiller + n) : kFiller + from_utf8(std::to_string(n));
  return Value::text(model.is(Kind::kStr) ? Kind::kStr : Kind::kBytes, text);
}

Value grown_table(const Value& table, std::size_t length) {
  Value grown = shallow_copy(table);
  if (table.is(Kind::kFrozenSet)) grown = Value::collection(Kind::kFrozenSet, items_of(table));
  const bool dict = table.is(Kind::kDict);
  const auto& entries = table.table().entries();
  const Value first_key = dict ? Value::str(Text()) : Value::integer(0);
  const Value model = entries.empty() ? first_key : entries.back().first;
  const Value filler = dict ? filler_among(values_of(table)) : Value::none();
  for (std::size_t n = 0; grown.table().size() < length; ++n) {
    const Value key = numbered(model, n);
    if (grown.table().find(key) == nullptr) grown.table().set(key, shallow_copy(filler));
  }
  return grown;
}

Values grown_sequences(const Value& model, const Values& items, std::size_t length) {
  const auto insert = [&](std::size_t at, const auto& nth) {
    Values grown(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(at));
    for (std::size_t n = items.size(); n < length; ++n) grown.push_back(nth(n));
    grown.insert(grown.end(), items.begin() + static_cast<std::ptrdiff_t>(at), items.end());
    return rebuilt(model, std::move(grown));
  };
  const Value filler = filler_among(items);
  const auto repeat = [&](std::size_t) { return shallow_copy(filler); };
  Values found = {insert(items.size(), repeat)};
  if (items.size() > 1) found.push_back(insert(items.size() / 2, repeat));
  if (filler.is_text() || filler.is_integral()) {
    found.push_back(insert(items.size(), [&](std::size_t n) { return numbered(filler, n); }));
  }
  if (items.empty()) found.push_back(insert(0, [](std::size_t) { return Value::str("a"); }));
  if (!items.empty()) found.push_back(insert(0, repeat));
  return found;
}

std::optional<Text> spelled(const Value& model, const Values& items) {
  Text text;
  for (const Value& item : items) {
    const auto c = as_element(model, item);
    if (!c) return std::nullopt;
    text += *c;
  }
  return text;
}

}  // namespace

bool is_true(const Value& value) {
  return or_default([&] { return truth(value); });
}

bool asks_for_match(const Value& wanted) {
  return wanted.is(Kind::kBool) ? wanted.as_bool() : !wanted.is(Kind::kNone);
}

bool is_display(const Value& value) {
  const auto derived = [](const Value& item) { return item.origin != nullptr; };
  return value.is_sequence() && value.origin == nullptr &&
         std::ranges::any_of(value.items(), derived);
}

const Text& text_of(const Value& value) {
  static const Text kEmpty;
  return value.is_text() ? value.text() : kEmpty;
}

Values items_of(const Value& value) {
  if (is_vague(value) || value.is_number()) return {};
  return or_default([&] { return elements(value); });
}

std::optional<Int> whole(const Value& value) {
  if (value.is_integral()) return value.as_int();
  if (!value.is(Kind::kFloat)) return std::nullopt;
  const double x = value.as_double();
  if (!std::isfinite(x) || x != std::floor(x)) return std::nullopt;
  return Int::truncate(x);
}

std::optional<std::int64_t> offset(const Value& value) {
  const auto n = whole(value);
  if (!n || n->abs() > static_cast<std::int64_t>(capacity::kSeedLength)) return std::nullopt;
  return n->small();
}

std::optional<std::size_t> amount(const Value& value) {
  const auto n = offset(value);
  if (!n || *n < 0) return std::nullopt;
  return static_cast<std::size_t>(*n);
}

std::optional<char32_t> as_element(const Value& text, const Value& item) {
  if (text.is(Kind::kStr)) {
    if (item.is(Kind::kStr) && item.text().size() == 1) return item.text().front();
  } else if (const auto byte = amount(item); text.is_text() && byte && *byte <= 0xFF) {
    return static_cast<char32_t>(*byte);
  }
  return std::nullopt;
}

Value blank_like(const Value& model) {
  if (model.is(Kind::kBool)) return Value::boolean(false);
  if (model.is(Kind::kInt)) return Value::integer(0);
  if (model.is(Kind::kFloat)) return Value::real(0);
  if (model.is_text()) return Value::text(model.kind(), {});
  return is_container(model) ? Value::collection(model.kind(), {}) : Value::none();
}

Value filled_like(const Value& model) {
  if (model.is(Kind::kInt)) return Value::integer(1);
  if (model.is(Kind::kFloat)) return Value::real(1);
  if (model.is_text() || is_container(model)) return resized(blank_like(model), 1).front();
  return Value::boolean(true);
}

Values blank_of_each_type() {
  return {
      Value::integer(0), Value::str(Text()), Value::list({}),  Value::dict(),
      Value::bytes({}),  Value::real(0),     Value::tuple({}), Value::collection(Kind::kSet, {})};
}

Values filled_of_each_type() {
  Values filled;
  for (const Value& blank : blank_of_each_type()) filled.push_back(filled_like(blank));
  return filled;
}

Values neighbours(const Value& value) { return neighbours_within(value, 0); }

Values outsiders(const Values& members, const Value& present) {
  const auto typed = std::ranges::find_if_not(members, is_vague);
  const bool fits = !is_vague(present) && (typed == members.end() || typed->is(present.kind()));
  const Value model = fits || typed == members.end() ? present : *typed;
  Values candidates = neighbours(model);
  if (model.is_text()) {
    for (const char32_t c : TextView(U"!~_\x01\xE9")) {
      candidates.push_back(Value::text(model.kind(), {c}));
    }
  }
  if (model.is_integral()) {
    Int highest = 0;
    for (const Value& member : members) highest = std::max(highest, whole(member).value_or(0));
    candidates.push_back(Value::integer(highest + 1));
  }
  candidates.push_back(Value::str("other"));
  std::erase_if(candidates, [&](const Value& candidate) {
    return std::ranges::any_of(members, [&](const Value& m) { return gives(candidate, m); });
  });
  return candidates;
}

Value filler_among(const Values& items) {
  Value filler = items.empty() || !items.back().known() ? Value::integer(0) : items.back();
  filler.origin = nullptr;
  return filler;
}

Values values_of(const Value& dict) {
  Values values;
  if (!dict.is(Kind::kDict)) return values;
  for (const auto& entry : dict.table().entries()) values.push_back(entry.second);
  return values;
}

Value rebuilt(const Value& model, Values items) {
  if (model.is_text()) {
    if (auto text = spelled(model, items)) return Value::text(model.kind(), std::move(*text));
  }
  if (model.is(Kind::kDict)) {
    const Value filler = filler_among(values_of(model));
    Value dict = Value::dict();
    for (const Value& key : items) {
      const Value* kept = model.table().find(key);
      dict.table().set(key, kept != nullptr ? *kept : shallow_copy(filler));
    }
    return dict;
  }
  return Value::collection(is_container(model) ? model.kind() : Kind::kList, std::move(items));
}

Value with_entry(const Value& dict, const Value& key, Value value) {
  Value copy = dict.is(Kind::kDict) ? shallow_copy(dict) : Value::dict();
  value.origin = nullptr;
  copy.table().set(key, std::move(value));
  return copy;
}

Value without(const Value& container, const Value& member) {
  Values items = items_of(container);
  std::erase_if(items, [&](const Value& item) { return gives(item, member); });
  return rebuilt(container, std::move(items));
}

Values resized(const Value& value, std::size_t length) {
  Values found;
  if (value.is_text()) {
    for (Text& text : with_length(value.text(), length)) {
      found.push_back(Value::text(value.kind(), std::move(text)));
    }
    return found;
  }
  const Values items = items_of(value);
  if (length > items.size()) {
    return value.is_table() ? Values{grown_table(value, length)}
                            : grown_sequences(value, items, length);
  }
  for (const std::size_t head : {length, (length + 1) / 2, std::size_t{0}}) {
    Values kept = items;
    kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(head),
               kept.end() - static_cast<std::ptrdiff_t>(length - head));
    found.push_back(rebuilt(value, std::move(kept)));
  }
  return found;
}

}  // namespace branchseed::rules
