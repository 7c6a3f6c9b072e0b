#include "extractor/syntax/literals.h"

#include <uninorm.h>

#include <clocale>
#include <cstdlib>
#include <memory>

#include "extractor/syntax/character_names.h"
#include "value/characters.h"
#include "value/utf8.h"

namespace branchseed::syntax {
namespace {

constexpr char32_t kLastCodePoint = 0x10FFFF;

std::string_view slice(std::string_view text, ir::Span span) {
  return text.substr(span.begin, span.end - span.begin);
}

bool is_digit(char c, int base) { return ascii::digit_value(c) < base; }

// Removes the underscores that stand between digits, or after a base's prefix.
std::string without_separators(std::string_view digits, int base) {
  std::string result;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const bool separates = digits[i] == '_' && i + 1 < digits.size() &&
                           is_digit(digits[i + 1], base) &&
                           (i == 0 || is_digit(digits[i - 1], base));
    if (!separates) result += digits[i];
  }
  return result;
}

// Unlike from_chars, this overflows to infinity and underflows to zero, as Python does.
std::optional<double> read_double(const std::string& digits) {
  static locale_t const kPlain = newlocale(LC_ALL_MASK, "C", nullptr);
  char* end = nullptr;
  const double value = strtod_l(digits.c_str(), &end, kPlain);
  return *end == '\0' ? std::optional(value) : std::nullopt;
}

// The whole of `digits` as a code point.
std::optional<char32_t> read_code(std::string_view digits, int base) {
  const auto code = read_number<std::uint32_t>(digits, base);
  if (!code || *code > kLastCodePoint) return std::nullopt;
  return *code;
}

// `rest` follows a backslash. Returns how much of it belongs to the escape.
std::size_t append_escape(std::string_view rest, bool is_bytes, std::uint32_t offset, Text& out) {
  constexpr std::string_view kLetters = "\\'\"abfnrtv";
  constexpr std::u32string_view kMeanings = U"\\'\"\a\b\f\n\r\t\v";
  const char letter = rest.empty() ? '\0' : rest.front();
  if (letter == '\n') return 1;
  if (const std::size_t index = kLetters.find(letter); index != std::string_view::npos) {
    out += kMeanings[index];
    return 1;
  }
  if (is_digit(letter, 8)) {
    std::size_t length = 1;
    while (length < 3 && length < rest.size() && is_digit(rest[length], 8)) ++length;
    const char32_t code = *read_code(rest.substr(0, length), 8);
    out += is_bytes ? code & 0xFF : code;
    return length;
  }
  if (letter == 'x' || (!is_bytes && (letter == 'u' || letter == 'U'))) {
    const std::size_t length = letter == 'x' ? 2 : letter == 'u' ? 4 : 8;
    const auto code = rest.size() > length ? read_code(rest.substr(1, length), 16) : std::nullopt;
    if (!code) {
      throw SyntaxError{offset, std::string("The escape `\\") + letter +
                                    "` needs a code point of " + std::to_string(length) +
                                    " hexadecimal digits."};
    }
    out += *code;
    return 1 + length;
  }
  if (letter == 'N' && !is_bytes) {
    const std::size_t close = rest.find('}');
    const bool braced = rest.starts_with("N{") && close != std::string_view::npos;
    const auto code =
        braced ? named_character(ascii::upper(rest.substr(2, close - 2))) : std::nullopt;
    if (!code) throw SyntaxError{offset, "The escape `\\N` names no known character."};
    out += *code;
    return close + 1;
  }
  out += U'\\';
  return 0;
}

}  // namespace

std::optional<Value> number_value(std::string_view text, ir::Span span) {
  const auto invalid = [&] { return SyntaxError{span.begin, "The number is malformed."}; };
  const std::string written = ascii::upper(slice(text, span));
  const int base = written.starts_with("0X")   ? 16
                   : written.starts_with("0O") ? 8
                   : written.starts_with("0B") ? 2
                                               : 10;
  std::string digits =
      without_separators(std::string_view(written).substr(base == 10 ? 0 : 2), base);
  if (digits.ends_with('L')) {
    throw SyntaxError{span.begin, "The suffix `L` is Python 2; remove it."};
  }
  if (base == 10 && digits.find_first_of(".EJ") != std::string::npos) {
    const bool imaginary = digits.ends_with('J');
    if (imaginary) digits.pop_back();
    const auto value = read_double(digits);
    if (!value) throw invalid();
    return imaginary ? std::nullopt : std::optional(Value::real(*value));
  }
  try {
    const auto value = Int::parse(digits, base);
    if (!value) throw invalid();
    if (base == 10 && digits.front() == '0' && value->sign() != 0) {
      throw SyntaxError{span.begin, "A leading zero is Python 2; start an octal number with `0o`."};
    }
    return Value::integer(*value);
  } catch (const Unsupported&) {
    return std::nullopt;
  }
}

void append_text(std::string_view text, ir::Span span, const StringLiteral& literal, Text& out) {
  std::string_view rest = slice(text, span);
  if (literal.is_bytes && !ascii::holds_all(rest)) {
    throw SyntaxError{span.begin, "A bytes literal can hold only ASCII characters."};
  }
  if (out.empty()) out.reserve(rest.size());
  while (!rest.empty()) {
    const char c = rest.front();
    std::size_t length = 1;
    if (c == '\\' && !literal.is_raw) {
      const auto offset = static_cast<std::uint32_t>(span.end - rest.size());
      length += append_escape(rest.substr(1), literal.is_bytes, offset, out);
    } else if ((c & 0x80) == 0) {
      out += static_cast<char32_t>(c);
    } else {
      const Utf8Sequence next = next_utf8(rest, false);
      out += next.code.value_or(U'\uFFFD');
      length = next.length;
    }
    rest.remove_prefix(length);
  }
}

std::string identifier(std::string_view text, ir::Span span) {
  const std::string_view written = slice(text, span);
  if (ascii::holds_all(written)) return std::string(written);

  std::size_t length = 0;
  const std::unique_ptr<std::uint8_t, void (*)(void*)> normal(
      u8_normalize(UNINORM_NFKC, reinterpret_cast<const std::uint8_t*>(written.data()),
                   written.size(), nullptr, &length),
      std::free);
  if (!normal) throw std::bad_alloc();
  return {reinterpret_cast<const char*>(normal.get()), length};
}

}  // namespace branchseed::syntax
