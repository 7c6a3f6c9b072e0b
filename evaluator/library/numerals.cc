#include "evaluator/library/numerals.h"

#include <unictype.h>

#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdlib>

#include "evaluator/library/arguments.h"
#include "value/characters.h"
#include "value/repr.h"
#include "value/unicode.h"

namespace branchseed::library {
namespace {

[[noreturn]] void malformed() { fail("ValueError", "the text is not a number"); }

// In lower case, with ASCII digits for those of any script, and without the blanks around it.
std::string ascii_numeral(const Value& text) {
  std::string out;
  for (const char32_t c : text.text()) {
    if (c < 0x80) {
      out += ascii::is_space(c) ? ' ' : static_cast<char>(ascii::lower(c));
    } else if (text.is(Kind::kStr) && unicode::is_space(c)) {
      out += ' ';
    } else if (const int digit = uc_decimal_value(unicode::settled(c)); digit >= 0) {
      out += static_cast<char>('0' + digit);
    } else {
      malformed();
    }
  }
  out.erase(out.find_last_not_of(' ') + 1);
  return out.erase(0, out.find_first_not_of(' '));
}

bool take(std::string_view& rest, std::string_view prefix) {
  if (!rest.starts_with(prefix)) return false;
  rest.remove_prefix(prefix.size());
  return true;
}

bool take_sign(std::string_view& rest) { return !take(rest, "+") && take(rest, "-"); }

// The digits at the start, less the single underscores that may stand between them.
std::string take_digits(std::string_view& rest, int base) {
  const auto is_digit = [&](std::size_t at) {
    return at < rest.size() && ascii::digit_value(static_cast<unsigned char>(rest[at])) < base;
  };
  std::string digits;
  while (is_digit(0)) {
    digits += rest.front();
    rest.remove_prefix(1);
    if (is_digit(1)) take(rest, "_");
  }
  return digits;
}

// An unsigned float as the C library reads it. `marker` starts the exponent.
std::string plain_float(std::string_view rest, int base, std::string_view marker) {
  std::string plain = take_digits(rest, base) + ".";
  if (take(rest, ".")) plain += take_digits(rest, base);
  if (plain == ".") malformed();
  if (take(rest, marker)) {
    plain.append(marker).append(take_sign(rest) ? "-" : "");
    const std::string exponent = take_digits(rest, 10);
    if (exponent.empty()) malformed();
    plain += exponent;
  }
  if (!rest.empty()) malformed();
  return plain;
}

}  // namespace

Int parse_int(const Value& text, int base) {
  const std::string numeral = ascii_numeral(text);
  std::string_view rest = numeral;
  const bool negative = take_sign(rest);
  for (const auto& [prefix, radix] : {std::pair{"0x", 16}, {"0o", 8}, {"0b", 2}}) {
    if ((base != 0 && base != radix) || !take(rest, prefix)) continue;
    base = radix;
    take(rest, "_");
    break;
  }
  const int radix = base == 0 ? 10 : base;
  const std::string digits = take_digits(rest, radix);
  if (digits.empty() || !rest.empty()) malformed();
  if (digits.size() > kDecimalDigits) unsupported("a numeral that long");
  const Int size = *Int::parse(digits, radix);
  if (base == 0 && digits.front() == '0' && size != 0) malformed();
  return negative ? -size : size;
}

double parse_float(const Value& text) {
  const std::string numeral = ascii_numeral(text);
  std::string_view rest = numeral;
  const double sign = take_sign(rest) ? -1 : 1;
  if (rest == "inf" || rest == "infinity" || rest == "nan") return read_float(numeral);
  return sign * read_float(plain_float(rest, 10, "e"));
}

double parse_hex_float(const Text& text) {
  if (!ascii::holds_all(text)) unsupported("a hexadecimal float that is not ASCII");
  const std::string numeral = ascii_numeral(Value::str(text));
  if (numeral.find('_') != std::string::npos) malformed();
  std::string_view rest = numeral;
  const double sign = take_sign(rest) ? -1 : 1;
  if (rest == "inf" || rest == "infinity" || rest == "nan") return read_float(numeral);
  take(rest, "0x");
  const double size = read_float("0x" + plain_float(rest, 16, "p"));
  if (std::isinf(size)) fail("OverflowError", "too large for a float");
  return sign * size;
}

double read_float(const std::string& numeral) {
  // Unlike from_chars(), this tells an overflow from an underflow.
  static const locale_t kLocale = newlocale(LC_ALL_MASK, "C", nullptr);
  return strtod_l(numeral.c_str(), nullptr, kLocale);
}

std::string write_float(double value, char style, int precision) {
  constexpr std::size_t kWholePart = 320;
  check_length(static_cast<std::size_t>(precision));
  std::string text(kWholePart + static_cast<std::size_t>(precision), ' ');
  const auto format = style == 'e' ? std::chars_format::scientific : std::chars_format::fixed;
  const char* end =
      std::to_chars(text.data(), text.data() + text.size(), value, format, precision).ptr;
  text.resize(static_cast<std::size_t>(end - text.data()));
  return text;
}

}  // namespace branchseed::library
