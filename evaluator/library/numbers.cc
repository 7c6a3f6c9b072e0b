// The built-ins that make or spell numbers, and the methods of int and float.
#include <algorithm>
#include <cmath>

#include "evaluator/library/arguments.h"
#include "evaluator/library/arithmetic.h"
#include "evaluator/library/numerals.h"
#include "evaluator/library/operators.h"
#include "evaluator/library/registry.h"

namespace branchseed::library {
namespace {

Value make_bool(const Arguments& arguments) {
  const auto [value] = positional<0, 1>(arguments);
  return Value::boolean(value.known() && truth(value));
}

Value make_int(const Arguments& arguments) {
  const auto [value, base] = parameters<0>(arguments, {"", "base"});
  if (base.known()) {
    if (!value.known()) fail("TypeError", "a base without a text");
    const Int radix = int_argument(base);
    if (radix < 0 || radix == 1 || radix > 36) fail("ValueError", "no such base");
    if (!value.is_text()) wrong_type(value, "str");
    return Value::integer(parse_int(value, c_int_argument(base)));
  }
  if (!value.known()) return Value::integer(0);
  if (value.is_text()) return Value::integer(parse_int(value, 10));
  if (value.is(Kind::kFloat)) return Value::integer(arithmetic::to_int(value.as_double()));
  return Value::integer(int_argument(value));
}

Value make_float(const Arguments& arguments) {
  const auto [value] = positional<0, 1>(arguments);
  if (!value.known()) return Value::real(0);
  return Value::real(value.is_text() ? parse_float(value) : float_argument(value));
}

Value round(const Arguments& arguments) {
  const auto [number, digits] = parameters<1>(arguments, {"number", "ndigits"});
  if (!number.is_number()) wrong_type(number, "a number");
  if (given(digits)) return arithmetic::round(number, bound_argument(digits, 0));
  if (number.is_integral()) return Value::integer(number.as_int());
  return Value::integer(arithmetic::to_int(std::nearbyint(number.as_double())));
}

template <int Base, char Letter>
Value spell(const Value& value) {
  const Int number = int_argument(value);
  return Value::str(std::string(number < 0 ? "-0" : "0") + Letter + number.abs().to_string(Base));
}

Value bit_length(const Value& self) { return size_value(self.as_int().bit_length()); }

Value bit_count(const Value& self) {
  return Value::integer(std::ranges::count(self.as_int().to_string(2), '1'));
}

// Python 3.10 needs `Count` arguments besides `signed`. Later versions have defaults.
template <std::size_t Count, Function F>
Value with_defaults(const Arguments& arguments) {
  const auto named = std::ranges::count_if(
      arguments.keywords, [](const Keyword& keyword) { return keyword.name != "signed"; });
  if (arguments.positional.size() + static_cast<std::size_t>(named) >= Count) return F(arguments);
  try {
    return guessed(F(arguments));
  } catch (const Raised&) {
    unsupported("an error on which versions differ");
  }
}

bool is_little_endian(const Value& order) {
  if (!order.known()) return false;
  const Text& name = str_argument(order);
  if (name != U"little" && name != U"big") fail("ValueError", "no such byte order");
  return name == U"little";
}

Value int_to_bytes(const Arguments& arguments) {
  const auto [self, length, order, is_signed] =
      parameters<1>(arguments, {"", "length", "byteorder", "*signed"});
  const std::int64_t size = length.known() ? size_argument(length) : 1;
  const bool little = is_little_endian(order);
  if (size < 0) fail("ValueError", "the length is negative");
  check_length(static_cast<std::size_t>(size));
  Int rest = self.as_int();
  if (size == 0 && rest == -1) unsupported("-1 in no bytes, on which versions differ");
  const bool sign_bit = flag_argument(is_signed) && rest != 0;
  const std::size_t bits = (rest < 0 ? ~rest : rest).bit_length() + (sign_bit ? 1 : 0);
  if ((rest < 0 && !sign_bit) || bits > 8 * static_cast<std::size_t>(size)) {
    fail("OverflowError", "the int does not fit");
  }
  Text bytes;
  for (; std::ssize(bytes) < size; rest = rest >> 8) {
    bytes += static_cast<char32_t>(*(rest & 0xFF).small());
  }
  if (!little) std::ranges::reverse(bytes);
  return Value::bytes(std::move(bytes));
}

Value int_from_bytes(const Arguments& arguments) {
  const auto [source, order, is_signed] =
      parameters<1>(arguments, {"bytes", "byteorder", "*signed"});
  const bool little = is_little_endian(order);
  Text bytes = to_bytes(source);
  if (little) std::ranges::reverse(bytes);
  Int number = flag_argument(is_signed) && !bytes.empty() && bytes[0] >= 0x80 ? -1 : 0;
  for (const char32_t byte : bytes) number = (number << 8) + byte;
  return Value::integer(number);
}

Value real_part(const Value& self) {
  return self.is_integral() ? Value::integer(self.as_int()) : Value::real(self.as_double());
}

Value imaginary_part(const Value& self) {
  return self.is_integral() ? Value::integer(0) : Value::real(0);
}

Value denominator(const Value& /*self*/) { return Value::integer(1); }

Value is_integer(const Value& self) {
  const double real = self.as_double();
  return Value::boolean(std::isfinite(real) && real == std::floor(real));
}

Value integer_ratio(const Value& self) {
  if (self.is_integral()) return Value::tuple({real_part(self), Value::integer(1)});
  double top = self.as_double();
  std::size_t halvings = 0;
  for (; std::isfinite(top) && top != std::floor(top); ++halvings) top *= 2;
  return Value::tuple(
      {Value::integer(arithmetic::to_int(top)), Value::integer(Int(1) << halvings)});
}

Value float_to_hex(const Value& self) {
  const double real = self.as_double();
  if (!std::isfinite(real)) return Value::str(repr(self));
  const std::string sign = std::signbit(real) ? "-" : "";
  if (real == 0) return Value::str(sign + "0x0.0p+0");
  const int exponent = std::max(std::ilogb(real), -1022);
  std::string digits = Int::truncate(std::ldexp(std::abs(real), 52 - exponent)).to_string(16);
  digits.insert(0, 14 - digits.size(), '0').insert(1, ".");
  return Value::str(sign + "0x" + digits + (exponent < 0 ? "p" : "p+") + std::to_string(exponent));
}

Value float_from_hex(const Value& text) { return Value::real(parse_hex_float(str_argument(text))); }

constexpr Function kToBytes = with_defaults<3, int_to_bytes>;

// clang-format off
#define BRANCHSEED_INT_METHOD(name, function, use)        \
  {"int." name, method<Kind::kInt, function>, Use::use},  \
  {"bool." name, method<Kind::kInt, function>, Use::use}
// clang-format on

constexpr Primitive kPrimitives[] = {
    {"bool", make_bool},
    {"int", make_int},
    {"float", make_float},
    {"round", round},
    {"bin", unary<spell<2, 'b'>>},
    {"oct", unary<spell<8, 'o'>>},
    {"hex", unary<spell<16, 'x'>>},
    {"int.from_bytes", with_defaults<2, int_from_bytes>, Use::kStatic},
    BRANCHSEED_INT_METHOD("to_bytes", kToBytes, kFunction),
    BRANCHSEED_INT_METHOD("bit_length", unary<bit_length>, kFunction),
    BRANCHSEED_INT_METHOD("bit_count", unary<bit_count>, kFunction),
    BRANCHSEED_INT_METHOD("conjugate", unary<real_part>, kFunction),
    BRANCHSEED_INT_METHOD("__index__", unary<real_part>, kFunction),
    BRANCHSEED_INT_METHOD("as_integer_ratio", unary<integer_ratio>, kFunction),
    BRANCHSEED_INT_METHOD("real", unary<real_part>, kProperty),
    BRANCHSEED_INT_METHOD("imag", unary<imaginary_part>, kProperty),
    BRANCHSEED_INT_METHOD("numerator", unary<real_part>, kProperty),
    BRANCHSEED_INT_METHOD("denominator", unary<denominator>, kProperty),
    {"float.fromhex", unary<float_from_hex>, Use::kStatic},
    {"float.hex", method<Kind::kFloat, unary<float_to_hex>>},
    {"float.is_integer", method<Kind::kFloat, unary<is_integer>>},
    {"float.conjugate", method<Kind::kFloat, unary<real_part>>},
    {"float.as_integer_ratio", method<Kind::kFloat, unary<integer_ratio>>},
    {"float.real", method<Kind::kFloat, unary<real_part>>, Use::kProperty},
    {"float.imag", method<Kind::kFloat, unary<imaginary_part>>, Use::kProperty},
};

}  // namespace

Primitives number_primitives() { return kPrimitives; }

}  // namespace branchseed::library
