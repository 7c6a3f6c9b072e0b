#include "rules/numerals.h"

#include <algorithm>
#include <cmath>

#include "rules/edits.h"
#include "rules/samples.h"
#include "rules/table.h"
#include "value/characters.h"

namespace branchseed::rules {
namespace {

int base_of(char32_t conversion) {
  if (conversion == 'x' || conversion == 'X') return 16;
  return conversion == 'o' ? 8 : conversion == 'b' ? 2 : 10;
}

// A field of fixed width, such as `s[2:4]`, has to keep its width.
void offer_numeral(Attempt& a, const Text& numeral) {
  const Text& present = text_of(a[0]);
  const Kind kind = a[0].is_text() ? a[0].kind() : Kind::kStr;
  const std::size_t sign = numeral.starts_with('-') ? 1 : 0;
  const auto widened = [&](std::size_t width) {
    return Text(numeral).insert(sign, width - std::min(width, numeral.size()), '0');
  };
  const bool zeros = present.size() > 1 && present.starts_with('0');
  for (const Text& text : {zeros ? widened(present.size()) : numeral, widened(present.size()),
                           numeral, widened(numeral.size() + 1)}) {
    a.offer(0, Value::text(kind, text));
  }
}

void to_int(Attempt& a, const Value& wanted) {
  const auto n = whole(wanted);
  if (!n) return;
  const Value& base = a.option(1, "base");
  if (a[0].is_number() && !base.known()) {
    a.offer(0, a[0].is(Kind::kFloat) ? Value::real(n->to_double()) : Value::integer(*n));
    a.offer(0, Value::real(n->to_double() + (n->sign() < 0 ? -0.5 : 0.5)));
    return;
  }
  const std::int64_t radix = offset(base).value_or(10);
  if (radix < 0 || radix == 1 || radix > 36) return;
  const Text numeral = from_utf8(n->to_string(radix == 0 ? 10 : static_cast<int>(radix)));
  const Text& present = text_of(a[0]);
  if (present.size() > 1 && present[0] == '0' && n->sign() >= 0 && base_of(present[1]) != 10) {
    const Text digits = from_utf8(n->to_string(base_of(present[1])));
    a.offer(0, Value::text(a[0].kind(), present.substr(0, 2) + digits));
  }
  offer_numeral(a, numeral);
  if (!a[0].is_text()) a.offer(0, Value::integer(*n));
}

void to_float(Attempt& a, const Value& wanted) {
  if (!wanted.is_number()) return;
  const Value real = Value::real(wanted.as_double());
  const auto n = whole(wanted);
  if (a[0].is_integral() && n) a.offer(0, Value::integer(*n));
  if (!a[0].is_text()) a.offer(0, real);
  if (a[0].is_number()) return;
  const bool plain = n && n->bit_length() < 50;
  const bool had_point = text_of(a[0]).find('.') != Text::npos;
  const Kind kind = a[0].is_text() ? a[0].kind() : Kind::kStr;
  if (plain && !had_point) a.offer(0, Value::text(kind, from_utf8(n->to_string())));
  offer_numeral(a, repr(real));
}

void rounding(Attempt& a, const Value& wanted) {
  if (!wanted.is_number()) return;
  const double x = wanted.as_double();
  if (!a[0].is(Kind::kFloat)) a.offer(0, wanted);
  for (const double y : {x, x + 0.25, x - 0.25}) a.offer(0, Value::real(y));
  if (a.empty()) a.approach(0, wanted);
}

// The number with this many digits, for `len(str(n))`, where the wanted digits are only filler.
Value with_digits(Text text, int base) {
  const std::size_t sign = text.starts_with('-') ? 1 : 0;
  for (std::size_t i = sign; i < text.size(); ++i) {
    const bool digit = read_integer(text.substr(i, 1), base).has_value();
    if (!digit || (i == sign && text[i] == '0')) text[i] = '1';
  }
  const auto n = read_integer(text, base);
  return n ? Value::integer(*n) : Value();
}

void to_text(Attempt& a, const Text& wanted) {
  if (a.size() != 1 || !a.keywords().empty()) return;
  const bool quoted = a.name() != "str";
  if (quoted && wanted.size() >= 2) {
    const Kind kind = wanted.starts_with('b') && wanted.size() > 2 ? Kind::kBytes : Kind::kStr;
    const std::size_t start = kind == Kind::kBytes ? 2 : 1;
    const Text inner = wanted.substr(start, wanted.size() - start - 1);
    if (kind == Kind::kStr || ascii::holds_all(inner)) a.offer(0, Value::text(kind, inner));
  }
  if (!quoted || !a[0].is_text()) a.offer(0, read_like(a[0], wanted));
  if (a.empty() && a[0].is_integral()) a.approach(0, with_digits(wanted, 10));
  for (const Value& value :
       {Value::str(wanted), read_like(Value::integer(0), wanted), read_like(Value::real(0), wanted),
        Value::none(), Value::boolean(true), Value::boolean(false)}) {
    a.guess({{0, value}});
  }
}

void to_base(Attempt& a, const Text& wanted) {
  const int base = a.name() == "hex" ? 16 : a.name() == "oct" ? 8 : 2;
  if (const auto n = read_integer(wanted, base)) a.offer(0, Value::integer(*n));
  if (a.empty() && wanted.size() > 2) a.approach(0, with_digits(wanted.substr(2), base));
}

void ordinal(Attempt& a, const Value& wanted) {
  const auto code = whole(wanted);
  if (!code || code->sign() < 0 || *code > 0x10FFFF) return;
  const auto c = static_cast<char32_t>(*code->small());
  a.offer(0, Value::text(a[0].is_text() && c <= 0xFF ? a[0].kind() : Kind::kStr, {c}));
}

void character(Attempt& a, const Text& wanted) {
  if (wanted.size() == 1) a.offer(0, integer(wanted.front()));
}

constexpr Rule kRules[] = {
    {"int", to_int},
    {"float", to_float},
    {"round math.floor math.ceil math.trunc", rounding},
    {"str repr ascii", textual<to_text>},
    {"hex oct bin", textual<to_base>},
    {"ord", ordinal},
    {"chr", textual<character>},
};

}  // namespace

std::optional<Int> read_integer(TextView text, int base) {
  std::string digits = to_utf8(text);
  std::erase_if(digits, [](char c) { return c == ' ' || c == ',' || c == '_' || c == '+'; });
  const std::size_t sign = digits.starts_with('-') ? 1 : 0;
  if (base != 10 && digits.size() > sign + 2 && digits[sign] == '0' &&
      base_of(static_cast<unsigned char>(digits[sign + 1])) == base) {
    digits.erase(sign, 2);
  }
  return Int::parse(digits, base);
}

Value read_like(const Value& model, const Text& text, char32_t conversion) {
  const auto among = [&](TextView letters) { return is_one_of(conversion, letters); };
  if (conversion == 'c') return text.size() == 1 ? integer(text.front()) : Value();
  if (among(U"eEfFgG") || (among(U"sr") && model.is(Kind::kFloat))) {
    return compute("float", {Value::str(replaced(text, U",", {}))});
  }
  if (among(U"sr") && model.is(Kind::kBool) && (text == U"True" || text == U"False")) {
    return Value::boolean(text == U"True");
  }
  if (among(U"diuxXobn") || model.is_integral()) {
    const auto n = read_integer(text, base_of(conversion));
    return n ? Value::integer(*n) : Value();
  }
  if (conversion != 'r') return Value::str(text);
  return text.size() < 2 ? Value() : Value::str(text.substr(1, text.size() - 2));
}

Rules numeral_rules() { return kRules; }

}  // namespace branchseed::rules
