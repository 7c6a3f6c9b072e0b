#include "features/web/scalars.h"

#include <algorithm>
#include <array>

#include "evaluator/library/library.h"
#include "evaluator/library/regex_objects.h"
#include "features/web/message.h"
#include "value/capacity.h"
#include "value/regex/generator.h"

namespace branchseed::web {
namespace {

struct Format {
  TextView name;
  std::string_view pattern;
  TextView sample;
};
constexpr auto kFormats = std::to_array<Format>({
    {U"date", R"(^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$)", U"2030-06-15"},
    {U"date-time",
     R"(^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]\d|2[0-3]):[0-5]\d:[0-5]\d(Z|[+-]\d\d:\d\d)$)",
     U"2030-06-15T12:00:00Z"},
    {U"email", R"(^[\w+-]+(\.[\w+-]+)*@([a-zA-Z\d-]+\.)+[a-zA-Z]{2,}$)", U"a@example.com"},
    {U"ipv4", R"(^(\d{1,3}\.){3}\d{1,3}$)", U"192.0.2.1"},
    {U"time", R"(^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(Z|[+-]\d\d:\d\d)$)", U"12:00:00Z"},
    {U"uri", R"(^[a-z]+://[\w.-]+[!#-;=?-Z_a-z~]*$)", U"https://example.com/"},
    {U"uuid", R"(^[\da-f]{8}-[\da-f]{4}-[\da-f]{4}-[\da-f]{4}-[\da-f]{12}$)",
     U"00000000-0000-4000-8000-000000000000"},
});

// Unknown where Python would raise.
Value computed(std::string_view primitive, const std::vector<Value>& arguments) {
  return or_default([&] { return library::call(primitive, arguments); });
}

const Value* number_at(const Value& schema, std::string_view keyword) {
  const Value* found = member(schema, keyword);
  return found != nullptr && found->is_number() && !found->is(Kind::kBool) ? found : nullptr;
}

// A bound, and whether it is exclusive. Draft 4 says the latter with a boolean.
std::pair<const Value*, bool> bound_of(const Value& schema, std::string_view plain,
                                       std::string_view exclusive) {
  if (const Value* own = number_at(schema, exclusive)) return {own, true};
  const Value* flag = member(schema, exclusive);
  return {number_at(schema, plain), flag != nullptr && flag->is(Kind::kBool) && flag->as_bool()};
}

// The text if the pattern finds something in it, else the most alike that it does. A pattern that
// the engine cannot read allows anything.
Text matching(const Text& text, const Value& pattern, std::size_t least) {
  const Value compiled = pattern.is(Kind::kStr) ? computed("re.compile", {pattern}) : pattern;
  const auto* own = compiled.as<regex::Pattern>();
  if (own == nullptr ||
      !computed("re.Pattern.search", {compiled, Value::str(text)}).is(Kind::kNone)) {
    return text;
  }
  const std::vector<Text> fitting =
      regex::fitting(own->regex(), {.mode = regex::Mode::kSearch, .like = text});
  const auto found =
      std::ranges::find_if(fitting, [&](const Text& one) { return one.size() >= least; });
  if (found != fitting.end()) return *found;
  const regex::Wish length{.want = regex::Wish::Want::kLength, .length = least};
  const std::vector<Text> longer =
      regex::fitting(own->regex(), {.mode = regex::Mode::kSearch, .wishes = {length}});
  return longer.empty() ? text : longer.front();
}

Text in_format(const Text& text, const Format& format) {
  const Value pattern = Value::str(format.pattern);
  const auto fits = [&](const Text& one) {
    return !computed("re.search", {pattern, Value::str(one)}).is(Kind::kNone);
  };
  // A wanted prefix or suffix, such as "@example.org", may only lack the rest.
  for (const Text& one : {text, U"a" + text, text + U"example.com", text + U"@example.com"}) {
    if (fits(one) && (one == text || text.size() > 1)) return one;
  }
  return Text(format.sample);
}

}  // namespace

Value fit_boolean(const Value& value) {
  const bool says_no = value.is(Kind::kStr) && (value.text() == U"false" || value.text() == U"0");
  return Value::boolean(value.known() && truth(value) && !says_no);
}

Value fit_number(const Value& value, const Value& schema, bool is_integer) {
  Value number = value;
  if (value.is(Kind::kStr)) number = computed("int", {value});
  if (value.is(Kind::kStr) && !number.known()) number = computed("float", {value});
  if (!number.is_number() || number.is(Kind::kBool)) {
    number = Value::integer(!value.known() || truth(value) ? 1 : 0);
  }
  number = as_json(number);
  const auto update = [&](std::string_view primitive, const std::vector<Value>& arguments) {
    if (const Value result = computed(primitive, arguments); result.known()) number = result;
  };
  if (is_integer) update("math.ceil", {number});
  if (const Value* step = number_at(schema, "multipleOf")) {
    update("add", {number, computed("mod", {computed("neg", {number}), *step})});
  }
  const Value margin = is_integer ? Value::integer(1) : Value::real(1.0 / 128);
  if (const auto [least, open] = bound_of(schema, "minimum", "exclusiveMinimum"); least) {
    update("max", {number, open ? computed("add", {*least, margin}) : *least});
  }
  if (const auto [most, open] = bound_of(schema, "maximum", "exclusiveMaximum"); most) {
    update("min", {number, open ? computed("sub", {*most, margin}) : *most});
  }
  const Value* format = member(schema, "format");
  const bool is_real = format != nullptr && format->is(Kind::kStr) &&
                       (format->text() == U"double" || format->text() == U"float");
  if (is_integer || is_real) update(is_integer ? "int" : "float", {number});
  return number;
}

Value fit_string(const Value& value, const Value& schema) {
  Text text = !value.known() || truth(value) ? U"a" : U"";
  if (value.is(Kind::kStr)) text = value.text();
  if (value.is_number()) text = from_utf8(dump_json(value));
  text.resize(fit_length(text.size(), schema, "minLength", "maxLength"), U'a');
  if (const Value* name = member(schema, "format"); name != nullptr && name->is(Kind::kStr)) {
    const auto* format = std::ranges::find(kFormats, name->text(), &Format::name);
    if (format != kFormats.end()) text = in_format(text, *format);
  }
  if (const Value* pattern = member(schema, "pattern")) {
    text = matching(text, *pattern, fit_length(0, schema, "minLength", "maxLength"));
  }
  return Value::str(std::move(text));
}

std::size_t fit_length(std::size_t length, const Value& schema, std::string_view least,
                       std::string_view most) {
  const auto bound = [&](std::string_view keyword, std::size_t otherwise) {
    const Value* found = number_at(schema, keyword);
    constexpr auto kLongest = static_cast<double>(capacity::kSeedLength);
    return found != nullptr
               ? static_cast<std::size_t>(std::clamp(found->as_double(), 0.0, kLongest))
               : otherwise;
  };
  return std::min(std::max(length, bound(least, 0)), bound(most, SIZE_MAX));
}

}  // namespace branchseed::web
