#include "evaluator/library/formatting.h"

#include <algorithm>
#include <cmath>

#include "evaluator/library/arguments.h"
#include "evaluator/library/numerals.h"
#include "evaluator/library/registry.h"
#include "value/characters.h"
#include "value/repr.h"
#include "value/utf8.h"

namespace branchseed::library {
namespace {

[[noreturn]] void bad_spec() { fail("ValueError", "the format does not fit the value"); }

FormatSpec parse_spec(TextView rest, bool numeric) {
  constexpr TextView kAlignments = U"<>=^";
  FormatSpec spec;
  const bool filled = rest.size() > 1 && is_one_of(rest[1], kAlignments);
  if (filled) spec.fill = rest[0];
  rest.remove_prefix(filled ? 1 : 0);
  spec.align = take_one_of(rest, kAlignments);
  spec.sign = take_one_of(rest, U"+- ");
  if (rest.starts_with('z')) unsupported("a flag that Python 3.10 lacks");
  if (!ascii::holds_all(rest)) unsupported("such a format");
  spec.alternate = take_one_of(rest, U"#") != 0;
  if (!filled && take_one_of(rest, U"0") != 0) {
    spec.fill = '0';
    if (spec.align == 0 && numeric) spec.align = '=';
  }
  spec.width = take_count(rest).value_or(0);
  spec.grouping = take_one_of(rest, U",_");
  if (take_one_of(rest, U".") != 0) {
    spec.precision = take_count(rest);
    if (take_one_of(rest, U",_") != 0) unsupported("grouping that only Python 3.14 has");
    if (!spec.precision) bad_spec();
  }
  if (rest.size() > 1) bad_spec();
  if (rest.empty()) return spec;
  spec.type = rest[0];
  if (spec.type == 0 || spec.type == 'n') unsupported("such a format");
  const TextView groupable = spec.grouping == '_' ? U"deEfFgG%boxX" : U"deEfFgG%";
  if (spec.grouping != 0 && !is_one_of(spec.type, groupable)) bad_spec();
  return spec;
}

Text aligned(const Text& prefix, TextView body, const FormatSpec& spec, char32_t fallback) {
  const std::size_t room = spec.width - std::min(spec.width, prefix.size() + body.size());
  const char32_t align = spec.align != 0 ? spec.align : fallback;
  const std::size_t before = align == '>' ? room : align == '^' ? room / 2 : 0;
  const std::size_t inside = align == '=' ? room : 0;
  return Text(before, spec.fill)
      .append(prefix)
      .append(inside, spec.fill)
      .append(body)
      .append(room - before - inside, spec.fill);
}

// Zeros that pad the digits to `width` are grouped with them.
Text grouped(std::string_view digits, char32_t separator, std::size_t group, std::size_t width) {
  Text out;
  for (std::size_t i = 0; i < digits.size() || out.size() < width; ++i) {
    if (i > 0 && i % group == 0) out += separator;
    out += i < digits.size() ? static_cast<char32_t>(digits[digits.size() - 1 - i]) : U'0';
  }
  std::ranges::reverse(out);
  return out;
}

Text lay_out_number(bool negative, TextView base, std::string_view digits, std::string_view tail,
                    const FormatSpec& spec) {
  Text prefix(base);
  if (negative || spec.sign == '+' || spec.sign == ' ') {
    prefix.insert(0, 1, negative ? '-' : spec.sign);
  }
  Text body = widen(digits);
  if (spec.grouping != 0 && !digits.empty()) {
    const std::size_t width = spec.fill == '0' && spec.align == '=' ? spec.width : 0;
    body = grouped(digits, spec.grouping, is_one_of(spec.type, U"boxX") ? 4 : 3,
                   width - std::min(width, prefix.size() + tail.size()));
  }
  body += widen(tail);
  if (!ascii::is_upper(spec.type)) return aligned(prefix, body, spec, '>');
  return aligned(ascii::upper(prefix), ascii::upper(body), spec, '>');
}

// The type 'g', or no type with a precision, which keeps a digit after the point.
std::string general_float(double size, int precision, const FormatSpec& spec) {
  const int digits = std::max(precision, 1);
  std::string text = write_float(size, 'e', digits - 1);
  const int exponent = std::stoi(text.substr(text.find('e') + 1));
  const bool fixed = exponent >= -4 && exponent < digits - (spec.type == 0 ? 1 : 0);
  if (fixed) text = write_float(size, 'f', digits - 1 - exponent);
  if (spec.alternate || text.find('.') == std::string::npos) return text;
  const std::size_t end = std::min(text.find('e'), text.size());
  std::size_t last = text.find_last_not_of('0', end - 1);
  if (text[last] == '.') last = fixed && spec.type == 0 ? last + 1 : last - 1;
  return text.erase(last + 1, end - last - 1);
}

std::string spell_float(double size, const FormatSpec& spec) {
  if (!std::isfinite(size)) return float_repr(size);
  const int precision = static_cast<int>(spec.precision.value_or(6));
  const char32_t type = ascii::lower(spec.type);
  std::string text = type == 0 && !spec.precision ? float_repr(size)
                     : type == 0 || type == 'g'
                         ? general_float(size, precision, spec)
                         : write_float(size, type == 'e' ? 'e' : 'f', precision);
  if (spec.alternate && text.find('.') == std::string::npos) {
    text.insert(std::min(text.find('e'), text.size()), ".");
  }
  return text;
}

Text format_character(const Int& code, const FormatSpec& spec) {
  if (spec.sign != 0 || spec.alternate) bad_spec();
  if (code < 0 || code > 0x10FFFF) fail("OverflowError", "no such code point");
  return aligned(U"", Text(1, static_cast<char32_t>(*code.small())), spec, '>');
}

Value format(const Arguments& arguments) {
  const auto [value, spec] = positional<1, 2>(arguments);
  const Text text = format_value(value, spec.known() ? str_argument(spec) : U"");
  return guessed(text_value(Kind::kStr, text), holds_unordered(value));
}

template <char32_t Conversion>
Value spell(const Value& value) {
  const Text text = convert(value, Conversion);
  return guessed(text_value(Kind::kStr, text), holds_unordered(value));
}

constexpr Primitive kPrimitives[] = {
    {"format", format},
    {"repr", unary<spell<'r'>>},
    {"ascii", unary<spell<'a'>>},
};

}  // namespace

Primitives format_primitives() { return kPrimitives; }

char32_t take_one_of(TextView& rest, TextView choices) {
  if (rest.empty() || !is_one_of(rest.front(), choices)) return 0;
  const char32_t taken = rest.front();
  rest.remove_prefix(1);
  return taken;
}

std::optional<std::size_t> take_count(TextView& rest) {
  std::optional<std::size_t> count;
  while (const char32_t digit = take_one_of(rest, U"0123456789")) {
    count = count.value_or(0) * 10 + (digit - '0');
    check_length(*count);
  }
  return count;
}

Text format_text(TextView text, const FormatSpec& spec) {
  return aligned(U"", text.substr(0, spec.precision.value_or(text.size())), spec, '<');
}

Text format_int(const Int& value, const FormatSpec& spec) {
  const char32_t type = ascii::lower(spec.type);
  const int base = type == 'b' ? 2 : type == 'o' ? 8 : type == 'x' ? 16 : 10;
  std::string digits = base == 10 ? decimal(value.abs()) : value.abs().to_string(base);
  digits.insert(0, std::max(spec.precision.value_or(0), digits.size()) - digits.size(), '0');
  const Text prefix = spec.alternate && base != 10 ? Text{'0', type} : U"";
  return lay_out_number(value < 0, prefix, digits, "", spec);
}

Text format_float(double value, const FormatSpec& spec) {
  const bool percent = spec.type == '%';
  const std::string text =
      spell_float(std::abs(value) * (percent ? 100 : 1), spec) + (percent ? "%" : "");
  const std::size_t whole = std::min(text.find_first_not_of("0123456789"), text.size());
  return lay_out_number(std::signbit(value) && !std::isnan(value), U"", text.substr(0, whole),
                        text.substr(whole), spec);
}

Text format_value(const Value& value, TextView spec_text) {
  if (!is_builtin(value)) unsupported("formatting " + type_name(value));
  if (spec_text.empty()) return to_str(value);
  if (!value.is_number() && !value.is(Kind::kStr)) wrong_type(value, "a number or a str");
  const FormatSpec spec = parse_spec(spec_text, value.is_number());
  if (value.is(Kind::kStr)) {
    const bool numeric =
        spec.sign != 0 || spec.alternate || spec.align == '=' || spec.grouping != 0;
    if (numeric || (spec.type != 0 && spec.type != 's')) bad_spec();
    return format_text(value.text(), spec);
  }
  if (value.is_integral() && (spec.type == 0 || is_one_of(spec.type, U"bcdoxX"))) {
    if (spec.precision) bad_spec();
    return spec.type == 'c' ? format_character(value.as_int(), spec)
                            : format_int(value.as_int(), spec);
  }
  if (spec.type != 0 && !is_one_of(spec.type, U"eEfFgG%")) bad_spec();
  return format_float(float_argument(value), spec);
}

Text convert(const Value& value, char32_t conversion) {
  if (conversion == 's') return to_str(value);
  if (conversion == 'r') return repr(value);
  if (conversion != 'a') fail("ValueError", "no such conversion");
  Text out;
  for (const char32_t c : repr(value)) out += c < 0x80 ? Text(1, c) : escape(c);
  return out;
}

}  // namespace branchseed::library
