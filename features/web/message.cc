#include "features/web/message.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "evaluator/objects.h"
#include "value/characters.h"

namespace branchseed::web {
namespace {

constexpr std::size_t kListedFields = 40;

// The client's library sets these.
constexpr auto kReservedHeaders = std::to_array<TextView>(
    {U"connection", U"content-length", U"content-type", U"cookie", U"host", U"transfer-encoding"});

bool is_token(TextView name) {
  return !name.empty() && std::ranges::all_of(name, [](char32_t c) {
    return c > ' ' && c < 0x7F && !is_one_of(c, U"\"(),/:;<=>?@[\\]{}");
  });
}

// Padding, and not trimming, keeps a prefix such as "Bearer ".
Value sendable_text(std::string_view part, Text text) {
  if (part == "path" && (text.empty() || text == U"." || text == U"..")) text += U'a';
  if (part == "header" || part == "cookie") {
    const TextView barred = part == "cookie" ? U" \",;\\" : U"";
    const auto is_barred = [&](char32_t c) { return c < ' ' || c >= 0x7F || is_one_of(c, barred); };
    std::ranges::replace_if(text, is_barred, U'a');
    if (text.starts_with(U' ')) text.insert(0, 1, U'a');
    if (text.ends_with(U' ')) text += U'a';
  }
  return Value::str(std::move(text));
}

}  // namespace

std::string name_of(const Field& field) {
  std::string name;
  for (const Value& step : field) {
    const std::string text = to_utf8(to_str(step));
    name += step.is(Kind::kStr) ? (name.empty() ? "" : ".") + text : "[" + text + "]";
  }
  return name;
}

const Value* member(const Value& dict, std::string_view key) {
  return dict.is(Kind::kDict) ? dict.table().find(Value::str(key)) : nullptr;
}

std::optional<Value> value_at(const Value& request, const Field& field) {
  Value value = request;
  for (const Value& step : field) {
    if (!value.is(step.is(Kind::kStr) ? Kind::kDict : Kind::kList)) return std::nullopt;
    try {
      value = library::call("getitem", {value, step});
    } catch (const Raised&) {
      return std::nullopt;
    }
  }
  return value;
}

std::vector<Field> fields_in(const Value& request) {
  std::vector<Field> fields;
  std::vector<std::pair<Field, Value>> pending{{{}, request}};
  for (std::size_t i = 0; i < pending.size() && fields.size() < kListedFields; ++i) {
    const auto [field, value] = pending[i];
    const auto add = [&, &above = field](const Value& step, const Value& item) {
      pending.emplace_back(above, item).first.push_back(step);
    };
    if (value.is(Kind::kDict)) {
      for (const auto& [key, item] : value.table().entries()) add(key, item);
      continue;
    }
    fields.push_back(field);
    if (value.is(Kind::kList) && truth(value)) add(Value::integer(0), value.items().front());
  }
  return fields;
}

Value with_value(const Value& request, std::span<const Value> field, const Value& value) {
  if (field.empty()) return value;
  if (field.front().is(Kind::kStr)) {
    Value copy = request.is(Kind::kDict) ? shallow_copy(request) : Value::dict();
    const Value* inner = copy.table().find(field.front());
    copy.table().set(field.front(),
                     with_value(inner != nullptr ? *inner : Value(), field.subspan(1), value));
    return copy;
  }
  const std::optional<Value> item = value_at(request, {field.front()});
  if (!item) return request;
  Value copy = shallow_copy(request);
  library::call("setitem", {copy, field.front(), with_value(*item, field.subspan(1), value)});
  return copy;
}

Value with_number(const Value& request, const Field& field, std::size_t number) {
  Text text = to_str(value_at(request, field).value_or(Value::none()));
  text.insert(std::min(text.find('@'), text.size()), from_utf8(std::to_string(number)));
  return with_value(request, field, Value::str(std::move(text)));
}

Value overlaid(const Value& base, const Value& over) {
  if (base.is(Kind::kList) && over.is(Kind::kList)) {
    std::vector<Value> items = over.items();
    for (std::size_t i = 0; i < std::min(items.size(), base.items().size()); ++i) {
      items[i] = overlaid(base.items()[i], items[i]);
    }
    return Value::list(std::move(items));
  }
  if (!base.is(Kind::kDict) || !over.is(Kind::kDict)) return over;
  Value merged = shallow_copy(base);
  for (const auto& [key, item] : over.table().entries()) {
    const Value* under = base.table().find(key);
    merged.table().set(key, under != nullptr ? overlaid(*under, item) : item);
  }
  return merged;
}

Value as_json(const Value& value) {
  if (value.is_text()) {
    Text text = value.text();
    std::ranges::replace_if(text, is_surrogate, U'a');
    return Value::str(std::move(text));
  }
  if (value.is_sequence() || value.is_set()) {
    std::vector<Value> items = elements(value);
    for (Value& item : items) item = as_json(item);
    return Value::list(std::move(items));
  }
  if (value.is(Kind::kDict)) {
    Value copy = Value::dict();
    for (const auto& [key, item] : value.table().entries()) {
      const Value name = as_json(key);
      copy.table().set(name.is(Kind::kStr) ? name : Value::str(dump_json(name)), as_json(item));
    }
    return copy;
  }
  if (const auto* instance = value.as<evaluator::Instance>()) {
    if (const Value* own = instance->attributes.find("_value_")) return as_json(*own);
    if (instance->base.known()) return as_json(instance->base);
  }
  if (value.is(Kind::kObject) || !value.known()) return Value::dict();
  if (value.is(Kind::kFloat) && !std::isfinite(value.as_double())) {
    return Value::real(std::copysign(std::numeric_limits<float>::max(), value.as_double()));
  }
  Value plain = value;
  plain.origin = nullptr;
  plain.guess = false;
  return plain;
}

Value as_sendable(std::string_view part, const Value& parameters) {
  Value sendable = Value::dict();
  if (!parameters.is(Kind::kDict)) return sendable;
  const bool repeats = part == "query" || part == "form";
  for (auto [key, value] : parameters.table().entries()) {
    if (part == "header") key = library::call("str.lower", {key});
    if (key.text().empty() || (!repeats && !is_token(key.text())) ||
        (part == "header" && std::ranges::count(kReservedHeaders, key.text()) != 0)) {
      continue;
    }
    const auto single = [&](const Value& one) {
      if (one.is_number()) return one;
      return sendable_text(part, one.is(Kind::kStr) ? one.text() : U"a");
    };
    const bool is_list = value.is(Kind::kList);
    if (value.is(Kind::kNone) || (is_list && value.items().empty())) continue;
    if (is_list && repeats) {
      value = shallow_copy(value);
      for (Value& item : value.items()) item = single(item);
    } else {
      value = single(is_list ? value.items().front() : value);
    }
    sendable.table().set(key, value);
  }
  return sendable;
}

std::string dump_json(const Value& value) {
  return to_utf8(library::call("json.dumps", {value}).text());
}

Value load_json(std::string_view text) {
  return or_default([&] { return library::call("json.loads", {Value::str(text)}); });
}

}  // namespace branchseed::web
