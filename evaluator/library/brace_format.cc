// str.format() and str.format_map().
#include <algorithm>

#include "evaluator/library/arguments.h"
#include "evaluator/library/formatting.h"
#include "evaluator/library/operators.h"
#include "evaluator/library/registry.h"
#include "value/characters.h"

namespace branchseed::library {
namespace {

[[noreturn]] void malformed() { fail("ValueError", "the format string is malformed"); }

char32_t take_any(TextView& rest) {
  if (rest.empty()) malformed();
  const char32_t c = rest.front();
  rest.remove_prefix(1);
  return c;
}

// {name!conversion:spec}
struct Field {
  Text name;
  char32_t conversion = 0;
  Text spec;
};

// Starts after the opening brace.
Field take_field(TextView& rest) {
  Field field;
  char32_t c = take_any(rest);
  for (bool in_index = false; in_index || !is_one_of(c, U"}:!"); c = take_any(rest)) {
    if (c == '{' && !in_index) malformed();
    in_index = in_index ? c != ']' : c == '[';
    field.name += c;
  }
  if (c == '!') {
    field.conversion = take_any(rest);
    c = take_any(rest);
    if (c != '}' && c != ':') malformed();
  }
  for (int depth = c == ':' ? 1 : 0; depth > 0;) {
    c = take_any(rest);
    depth += c == '{' ? 1 : c == '}' ? -1 : 0;
    if (depth > 0) field.spec += c;
  }
  return field;
}

// A number if it is all digits.
Value to_key(TextView name) {
  if (!ascii::holds_all(name)) unsupported("a field whose name is not ASCII");
  TextView rest = name;
  const auto number = take_count(rest);
  return number && rest.empty() ? size_value(*number) : Value::str(Text(name));
}

class Expansion {
 public:
  Expansion(std::optional<std::span<const Value>> numbered, Value named)
      : numbered_(numbered), named_(std::move(named)) {}

  Value run(const Value& pattern) {
    const Text text = expand(pattern.text(), 0);
    return guessed(text_value(Kind::kStr, text), guess_);
  }

 private:
  Text expand(TextView rest, int depth) {
    Text out;
    while (!rest.empty()) {
      const char32_t c = take_any(rest);
      if ((c != '{' && c != '}') || take_one_of(rest, {&c, 1}) != 0) {
        out += c;
        continue;
      }
      if (c == '}') malformed();
      out += render(take_field(rest), depth);
      check_length(out.size());
    }
    return out;
  }

  Text render(const Field& field, int depth) {
    Value value = look_up(field.name);
    guess_ = guess_ || value.guess || holds_unordered(value);
    if (field.conversion != 0) value = Value::str(convert(value, field.conversion));
    if (!is_one_of('{', field.spec)) return format_value(value, field.spec);
    if (depth > 0) malformed();
    return format_value(value, expand(field.spec, depth + 1));
  }

  Value look_up(TextView name) {
    const std::size_t end = std::min(name.find_first_of(U".["), name.size());
    Value value = argument(to_key(name.substr(0, end)));
    for (name.remove_prefix(end); !name.empty();) {
      if (name.front() == '.') unsupported("an attribute in a format string");
      const std::size_t close = name.find(']');
      if (name.front() != '[' || close == TextView::npos || close == 1) malformed();
      value = get_item(value, to_key(name.substr(1, close - 1)));
      name.remove_prefix(close + 1);
    }
    return value;
  }

  Value argument(const Value& key) {
    if (key.is(Kind::kStr) && truth(key)) return get_item(named_, key);
    const bool automatic = key.is(Kind::kStr);
    if (automatic_.value_or(automatic) != automatic || !numbered_) malformed();
    automatic_ = automatic;
    return (*numbered_)[index_argument(automatic ? size_value(next_++) : key, numbered_->size())];
  }

  std::optional<std::span<const Value>> numbered_;
  Value named_;
  std::optional<bool> automatic_;  // Whether the fields go without numbers, once one has shown.
  std::size_t next_ = 0;
  bool guess_ = false;
};

Value format(const Arguments& arguments) {
  const Value named = Value::dict();
  for (const Keyword& keyword : arguments.keywords) {
    named.table().set(Value::str(keyword.name), keyword.value);
  }
  return Expansion(arguments.positional.subspan(1), named).run(arguments.positional[0]);
}

Value format_map(const Value& self, const Value& mapping) {
  return Expansion(std::nullopt, mapping).run(self);
}

constexpr Primitive kPrimitives[] = {
    {"str.format", method<Kind::kStr, format>},
    {"str.format_map", method<Kind::kStr, binary<format_map>>},
};

}  // namespace

Primitives brace_format_primitives() { return kPrimitives; }

}  // namespace branchseed::library
