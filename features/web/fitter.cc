#include "features/web/fitter.h"

#include <algorithm>

#include "evaluator/library/library.h"
#include "features/web/message.h"
#include "features/web/scalars.h"

namespace branchseed::web {
namespace {

constexpr int kDepth = 32;
constexpr int kFilledDepth = 10;
constexpr std::size_t kWork = 20'000;  // Schemas met for one value.
constexpr std::size_t kChange = 100;   // How much worse it is to change a value than to add one.

std::vector<Value> list_at(const Value& schema, std::string_view keyword) {
  const Value* found = member(schema, keyword);
  return found != nullptr && found->is(Kind::kList) ? found->items() : std::vector<Value>();
}

bool is_false(const Value* value) {
  return value != nullptr && value->is(Kind::kBool) && !value->as_bool();
}

std::size_t damage(const Value& before, const Value& after) {
  if (!before.is(Kind::kDict) || !after.is(Kind::kDict)) {
    if (same(before, after)) return 0;
    if (before.kind() == after.kind() || (before.is_number() && after.is_number())) return kChange;
    return after.is(Kind::kNone) ? 3 * kChange : 2 * kChange;
  }
  std::size_t sum = 0;
  for (const auto& [key, item] : after.table().entries()) {
    const Value* old = before.table().find(key);
    sum += old != nullptr ? damage(*old, item) : 1;
  }
  for (const auto& entry : before.table().entries()) {
    sum += after.table().find(entry.first) == nullptr ? 2 : 0;
  }
  return sum;
}

TextView type_of(const Value& value) {
  if (value.is(Kind::kNone)) return U"null";
  if (value.is(Kind::kBool)) return U"boolean";
  if (value.is_number()) return value.is(Kind::kInt) ? U"integer" : U"number";
  if (value.is(Kind::kStr)) return U"string";
  if (value.is(Kind::kList)) return U"array";
  return value.is(Kind::kDict) ? U"object" : U"";
}

// The value's own type if the schema allows that, else the first other than null.
Text type_for(const Value& value, const Value& schema) {
  const Value* declared = member(schema, "type");
  if (declared == nullptr) {
    if (member(schema, "properties") != nullptr && !value.is(Kind::kNone)) return U"object";
    if (value.known()) return Text(type_of(value));
    return member(schema, "items") != nullptr ? U"array" : U"string";
  }
  Text chosen = U"null";
  for (const Value& name : declared->is(Kind::kList) ? declared->items() : std::vector{*declared}) {
    if (!name.is(Kind::kStr)) continue;
    if (name.text() == type_of(value)) return name.text();
    if (chosen == U"null") chosen = name.text();
  }
  return chosen;
}

}  // namespace

Value Fitter::resolve(const Value& reference) const {
  if (!reference.is(Kind::kStr) || !reference.text().starts_with(U'#')) return {};
  const Value steps = library::call("str.split", {reference, Value::str(U"/")});
  return value_at(root_, {steps.items().begin() + 1, steps.items().end()}).value_or(Value());
}

Value Fitter::fit(Value value, const Value& schema, int depth) {
  if (depth == 0) work_ = 0;
  if (!schema.is(Kind::kDict) || depth > kDepth || ++work_ > kWork) {
    return value.known() ? value : Value::str(U"a");
  }
  if (const Value* only = member(schema, "const")) return as_json(*only);
  if (const Value* choices = member(schema, "enum"); choices && choices->is(Kind::kList)) {
    return fit_choices(value, *choices);
  }
  if (const Value* reference = member(schema, "$ref")) {
    value = fit(value, resolve(*reference), depth + 1);
  }
  for (const Value& part : list_at(schema, "allOf")) value = fit(value, part, depth + 1);
  for (const char* keyword : {"anyOf", "oneOf"}) {
    const Value* alternatives = member(schema, keyword);
    if (alternatives != nullptr && alternatives->is(Kind::kList)) {
      value = fit_alternatives(value, *alternatives, depth + 1);
    }
  }
  const Text type = type_for(value, schema);
  if (type == U"object") return fit_object(value, schema, depth + 1);
  if (type == U"array") return fit_array(value, schema, depth + 1);
  if (type == U"null") return Value::none();
  if (type == U"boolean") return fit_boolean(value);
  return type == U"string" ? fit_string(value, schema)
                           : fit_number(value, schema, type == U"integer");
}

Value Fitter::fit_alternatives(const Value& value, const Value& alternatives, int depth) {
  std::vector<Value> fitted;
  for (const Value& schema : alternatives.items()) {
    fitted.push_back(fit(value, schema, depth));
    if (value.known() ? same(value, fitted.back()) : !variant_ && !fitted.back().is(Kind::kNone)) {
      return fitted.back();
    }
  }
  if (value.known() && !fitted.empty()) {
    return std::ranges::min(fitted, {}, [&](const Value& one) { return damage(value, one); });
  }
  std::erase_if(fitted, [](const Value& one) { return one.is(Kind::kNone); });
  return fitted.empty() ? Value::none() : fitted[variant_.value_or(0) % fitted.size()];
}

// A value from outside means "another one", so successive ones get different members.
Value Fitter::fit_choices(const Value& value, const Value& choices) {
  const Value allowed = as_json(choices);
  const std::vector<Value>& items = allowed.items();
  if (items.empty()) return value.known() ? value : Value::none();
  if (!value.known()) return items[variant_.value_or(0) % items.size()];
  for (const bool exactly : {true, false}) {
    for (const Value& item : items) {
      if (exactly ? same(item, value) : to_str(item) == to_str(value)) return item;
    }
  }
  return items[++outsiders_ % items.size()];
}

Value Fitter::fit_array(const Value& value, const Value& schema, int depth) {
  std::vector<Value> items;
  if (value.is(Kind::kList)) {
    items = value.items();
  } else if (value.known() ? truth(value) : variant_ && depth < kFilledDepth) {
    items = {value};
  }
  items.resize(fit_length(items.size(), schema, "minItems", "maxItems"));
  const std::vector<Value> leading = list_at(schema, "prefixItems");
  const Value* rest = member(schema, "items");
  const Value* unique = member(schema, "uniqueItems");
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Value own = i < leading.size() ? leading[i] : rest != nullptr ? *rest : Value();
    items[i] = fit(items[i], own, depth);
    const auto is_twin = [&](const Value& earlier) { return same(earlier, items[i]); };
    const auto here = items.begin() + static_cast<std::ptrdiff_t>(i);
    if (unique != nullptr && !is_false(unique) && std::any_of(items.begin(), here, is_twin)) {
      items[i] = fit(Value::integer(static_cast<std::int64_t>(i) + 1), own, depth);
    }
  }
  return Value::list(std::move(items));
}

Value Fitter::fit_object(const Value& value, const Value& schema, int depth) {
  const Value* declared = member(schema, "properties");
  const Value properties =
      declared != nullptr && declared->is(Kind::kDict) ? *declared : Value::dict();
  const Value* others = member(schema, "additionalProperties");
  std::vector<Value> required = list_at(schema, "required");
  std::erase_if(required, [](const Value& name) { return !name.is(Kind::kStr); });
  if (variant_ && depth < kFilledDepth) {
    for (const auto& entry : properties.table().entries()) required.push_back(entry.first);
  }
  Value given = value.is(Kind::kDict) ? shallow_copy(value) : Value::dict();
  for (const Value& name : required) {
    if (given.table().find(name) == nullptr) given.table().set(name, Value());
  }
  Value object = Value::dict();
  for (const auto& [name, item] : given.table().entries()) {
    const Value* own = properties.table().find(name);
    if (own == nullptr) own = others;
    if (is_false(own)) continue;
    const Value fitted = fit(item, own != nullptr ? *own : Value(), depth);
    // Where null is not allowed, leaving the property out is the nearest thing to it.
    const bool is_optional =
        std::ranges::none_of(required, [&](const Value& one) { return same(one, name); });
    if (is_optional && item.is(Kind::kNone) && !fitted.is(Kind::kNone)) continue;
    object.table().set(name, fitted);
  }
  return object;
}

}  // namespace branchseed::web
