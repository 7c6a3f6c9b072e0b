// The json module. nlohmann's differs on NaN, large ints, lone surrogates and repeated keys.
#include <algorithm>
#include <cmath>

#include "evaluator/library/arguments.h"
#include "evaluator/library/codecs.h"
#include "evaluator/library/comparison.h"
#include "evaluator/library/formatting.h"
#include "evaluator/library/numerals.h"
#include "evaluator/library/objects.h"
#include "evaluator/library/registry.h"
#include "value/characters.h"
#include "value/repr.h"
#include "value/utf8.h"
#include "value/walk.h"

namespace branchseed::library {
namespace {

// The letters after a backslash, and what each stands for.
constexpr TextView kEscapes = U"\"\\bfnrt/";
constexpr TextView kEscaped = U"\"\\\b\f\n\r\t/";

class Reader {
 public:
  Reader(TextView text, bool strict) : rest_(text), strict_(strict) {}

  Value document() {
    Value result = value();
    skip_blanks();
    require(rest_.empty());
    return result;
  }

 private:
  static void require(bool sound) {
    if (!sound) fail("json.JSONDecodeError", "the text is not JSON");
  }

  void skip_blanks() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(U" \t\n\r"), rest_.size()));
  }

  bool take(TextView token) {
    skip_blanks();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  Value value() {
    const Walk::Step step(walk_, Value());
    if (take(U"\"")) return string();
    if (take(U"[")) return array();
    if (take(U"{")) return object();
    if (take(U"null")) return Value::none();
    if (take(U"true")) return Value::boolean(true);
    if (take(U"false")) return Value::boolean(false);
    for (const TextView word : {U"NaN", U"Infinity", U"-Infinity"}) {
      if (take(word)) return Value::real(read_float(narrow(word)));
    }
    return number();
  }

  Value array() {
    Value list = Value::list({});
    if (take(U"]")) return list;
    do {
      list.items().push_back(value());
    } while (take(U","));
    require(take(U"]"));
    return list;
  }

  Value object() {
    Value dict = Value::dict();
    if (take(U"}")) return dict;
    do {
      require(take(U"\""));
      const Value key = string();
      require(take(U":"));
      dict.table().set(key, value());
    } while (take(U","));
    require(take(U"}"));
    return dict;
  }

  void digits() {
    require(!rest_.empty() && ascii::is_digit(rest_.front()));
    rest_.remove_prefix(std::min(rest_.find_first_not_of(U"0123456789"), rest_.size()));
  }

  Value number() {
    const TextView start = rest_;
    take_one_of(rest_, U"-");
    if (take_one_of(rest_, U"0") == 0) digits();
    const std::size_t after_whole = rest_.size();
    if (take_one_of(rest_, U".") != 0) digits();
    if (take_one_of(rest_, U"eE") != 0) {
      take_one_of(rest_, U"+-");
      digits();
    }
    const Value numeral = Value::str(Text(start.substr(0, start.size() - rest_.size())));
    return rest_.size() == after_whole ? Value::integer(parse_int(numeral, 10))
                                       : Value::real(parse_float(numeral));
  }

  char32_t escape() {
    if (const char32_t letter = take_one_of(rest_, kEscapes)) {
      return kEscaped[kEscapes.find(letter)];
    }
    require(take_one_of(rest_, U"u") != 0);
    const auto unit = read_hex(rest_, 4);
    require(unit.has_value());
    rest_.remove_prefix(4);
    const auto low = rest_.starts_with(U"\\u") ? read_hex(rest_.substr(2), 4) : std::nullopt;
    if (!low || !is_surrogate_pair(*unit, *low)) return *unit;
    rest_.remove_prefix(6);
    return join_surrogates(*unit, *low);
  }

  Value string() {
    Text text;
    while (take_one_of(rest_, U"\"") == 0) {
      require(!rest_.empty() && (!strict_ || rest_.front() >= ' '));
      const char32_t c = rest_.front();
      rest_.remove_prefix(1);
      text += c == '\\' ? escape() : c;
    }
    return Value::str(std::move(text));
  }

  TextView rest_;
  bool strict_;
  Walk walk_;
};

struct Style {
  bool skip_keys, ascii_only, allow_nan, sort_keys;
  std::optional<Text> indent;
  Text item_separator = U", ";
  Text key_separator = U": ";
};

class Writer {
 public:
  explicit Writer(Style style) : style_(std::move(style)) {}

  Value document(const Value& value) {
    write(value, 0);
    return guessed(Value::str(std::move(out_)), guess_);
  }

 private:
  static bool is_scalar(const Value& value) { return value.is(Kind::kNone) || value.is_number(); }

  Text scalar(const Value& value) const {
    if (value.is(Kind::kNone)) return U"null";
    if (value.is(Kind::kBool)) return value.as_bool() ? U"true" : U"false";
    if (value.is_integral() || std::isfinite(value.as_double())) return repr(value);
    if (!style_.allow_nan) fail("ValueError", "JSON has no such float");
    const double real = value.as_double();
    return std::isnan(real) ? U"NaN" : real < 0 ? U"-Infinity" : U"Infinity";
  }

  void write(const Value& value, std::size_t depth) {
    const Walk::Step step(walk_, value);
    guess_ = guess_ || value.guess;
    if (is_scalar(value)) {
      out_ += scalar(value);
    } else if (value.is(Kind::kStr)) {
      write_string(value.text());
    } else if (value.is_sequence()) {
      write_members(U"[]", value.items(), depth,
                    [&](const Value& item) { write(item, depth + 1); });
    } else if (value.is(Kind::kDict)) {
      write_dict(value, depth);
    } else {
      wrong_type(value, "a value that JSON has");
    }
    check_length(out_.size());
  }

  void write_dict(const Value& dict, std::size_t depth) {
    std::vector<Value> keys = style_.sort_keys ? sorted(elements(dict), false) : elements(dict);
    const auto unfit = [](const Value& key) { return !is_scalar(key) && !key.is(Kind::kStr); };
    if (style_.skip_keys && std::ranges::any_of(keys, unfit)) unsupported("skipping keys");
    write_members(U"{}", keys, depth, [&](const Value& key) {
      if (unfit(key)) wrong_type(key, "a key that JSON has");
      write_string(is_scalar(key) ? scalar(key) : key.text());
      out_ += style_.key_separator;
      write(*dict.table().find(key), depth + 1);
    });
  }

  template <class WriteOne>
  void write_members(TextView brackets, const std::vector<Value>& members, std::size_t depth,
                     WriteOne write_one) {
    out_ += brackets[0];
    for (const Value& member : members) {
      if (&member != members.data()) out_ += style_.item_separator;
      break_line(depth + 1);
      write_one(member);
    }
    if (!members.empty()) break_line(depth);
    out_ += brackets[1];
  }

  void break_line(std::size_t depth) {
    if (!style_.indent) return;
    out_ += '\n';
    for (; depth > 0; --depth) out_ += *style_.indent;
    check_length(out_.size());
  }

  void write_string(TextView text) {
    const auto write_unit = [&](char32_t unit) { out_ += U"\\u" + widen(hex_digits(unit, 4)); };
    out_ += '"';
    for (const char32_t c : text) {
      if (c != '/' && is_one_of(c, kEscaped)) {
        out_ += {U'\\', kEscapes[kEscaped.find(c)]};
      } else if (c >= ' ' && (c <= '~' || !style_.ascii_only)) {
        out_ += c;
      } else if (c <= 0xFFFF) {
        write_unit(c);
      } else {
        write_unit(high_surrogate(c));
        write_unit(low_surrogate(c));
      }
    }
    out_ += '"';
  }

  Style style_;
  Walk walk_;
  Text out_;
  bool guess_ = false;
};

Value loads(const Arguments& arguments) {
  for (const Keyword& keyword : arguments.keywords) {
    if (keyword.name != "s" && keyword.name != "strict") unsupported("a JSON decoder's hook");
  }
  const auto [source, strict] = parameters<1>(arguments, {"s", "*strict"});
  const bool controls_refused = flag_argument(strict, true);
  if (source.is(Kind::kStr)) return Reader(source.text(), controls_refused).document();
  const TextView bytes = bytes_argument(source);
  if (bytes.substr(0, 2).find_first_of(TextView(U"\0\xfe\xff", 3)) != TextView::npos) {
    unsupported("JSON in UTF-16 or UTF-32");
  }
  return Reader(decode(bytes, "utf-8-sig", "surrogatepass"), controls_refused).document();
}

Value load(const Arguments& arguments) {
  if (arguments.positional.size() != 1 || arguments.positional[0].as<Stream>() == nullptr) {
    unsupported("JSON from such a file");
  }
  const Value& stream = arguments.positional[0];
  return loads({std::array{call(type_name(stream) + ".read", {stream})}, arguments.keywords});
}

Value dumps(const Arguments& arguments) {
  const auto [value, skip_keys, ascii_only, check_circular, allow_nan, encoder, indent, separators,
              fallback, sort_keys] =
      parameters<1>(arguments,
                    {"obj", "*skipkeys", "*ensure_ascii", "*check_circular", "*allow_nan", "*cls",
                     "*indent", "*separators", "*default", "*sort_keys"});
  if (given(encoder) || given(fallback)) unsupported("a JSON encoder's hook");
  Style style{flag_argument(skip_keys), flag_argument(ascii_only, true),
              flag_argument(allow_nan, true), flag_argument(sort_keys)};
  if (given(indent)) {
    if (!indent.is(Kind::kStr) && !indent.is_integral()) unsupported("such an indent");
    style.indent = (indent.is_integral() ? call("mul", {Value::str(" "), indent}) : indent).text();
    style.item_separator = U",";
  }
  if (given(separators)) {
    const auto is_str = [](const Value& part) { return part.is(Kind::kStr); };
    if (!separators.is_sequence() || separators.items().size() != 2 ||
        !std::ranges::all_of(separators.items(), is_str)) {
      unsupported("such separators");
    }
    style.item_separator = separators.items()[0].text();
    style.key_separator = separators.items()[1].text();
  }
  return Writer(std::move(style)).document(value);
}

constexpr Primitive kPrimitives[] = {
    {"json.loads", loads},
    {"json.load", load},
    {"json.dumps", dumps},
};

}  // namespace

Primitives json_primitives() { return kPrimitives; }

}  // namespace branchseed::library
