// The unicodedata module.
#include <unictype.h>
#include <uniname.h>
#include <uninorm.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "evaluator/library/arguments.h"
#include "evaluator/library/registry.h"
#include "value/characters.h"
#include "value/repr.h"
#include "value/unicode.h"
#include "value/utf8.h"

namespace branchseed::library {
namespace {

char32_t character_argument(const Value& value) {
  if (str_argument(value).size() != 1) fail("TypeError", "the str is not one character");
  return unicode::settled(value.text()[0]);
}

bool is_unassigned(char32_t c) { return uc_is_general_category_withtable(c, UC_CATEGORY_MASK_Cn); }
bool is_hangul_syllable(char32_t c) { return c >= 0xAC00 && c <= 0xD7A3; }
bool is_unified_ideograph(char32_t c) {
  return uc_is_property_unified_ideograph(c) && (c < 0xF900 || c > 0xFAFF);
}

Value category(const Value& value) {
  return Value::str(uc_general_category_name(uc_general_category(character_argument(value))));
}

Value bidirectional(const Value& value) {
  const char32_t c = character_argument(value);
  // libunistring 1.0 has no names for the classes of the four isolates.
  constexpr const char* kIsolates[] = {"LRI", "RLI", "FSI", "PDI"};
  if (c >= 0x2066 && c <= 0x2069) return Value::str(kIsolates[c - 0x2066]);
  const char* name = is_unassigned(c) ? "" : uc_bidi_class_name(uc_bidi_class(c));
  if (name == nullptr) unsupported("that character's direction");
  return Value::str(name);
}

Value combining(const Value& value) {
  return Value::integer(uc_combining_class(character_argument(value)));
}

// libunistring lacks this property, so only the blocks where it is uniform are known.
Value east_asian_width(const Value& value) {
  const char32_t c = character_argument(value);
  if (c < 0xA0) return Value::str(c >= ' ' && c < 0x7F ? "Na" : "N");
  const bool kana = c >= 0x3041 && c <= 0x30FF;
  if (kana || is_hangul_syllable(c) || is_unified_ideograph(c)) return Value::str("W");
  if (c == 0x3000 || (c >= 0xFF01 && c <= 0xFF60)) return Value::str("F");
  unsupported("that character's width");
}

Value or_default(const Value& fallback) {
  if (!fallback.known()) fail("ValueError", "the character has no such property");
  return fallback;
}

template <int (*ValueOf)(ucs4_t)>
Value digit(const Arguments& arguments) {
  const auto [character, fallback] = positional<1, 2>(arguments);
  const int value = ValueOf(character_argument(character));
  return value >= 0 ? Value::integer(value) : or_default(fallback);
}

Value name(const Arguments& arguments) {
  const auto [character, fallback] = positional<1, 2>(arguments);
  const char32_t c = character_argument(character);
  if (is_unified_ideograph(c)) {
    return Value::str(U"CJK UNIFIED IDEOGRAPH-" +
                      ascii::upper(widen(hex_digits(c, c > 0xFFFF ? 5 : 4))));
  }
  // libunistring 1.0 misspells one of the final consonants.
  if (is_hangul_syllable(c)) unsupported("a Hangul syllable's name");
  char buffer[UNINAME_MAX];
  if (unicode_character_name(c, buffer) != nullptr) return Value::str(buffer);
  if (!uc_is_general_category_withtable(c, UC_CATEGORY_MASK_C)) unsupported("a derived name");
  return or_default(fallback);
}

Value normalize(const Value& form_name, const Value& source) {
  const Text& form = str_argument(form_name);
  const Text& text = str_argument(source);
  if (text.empty()) return source;
  const uninorm_t chosen = form == U"NFC"    ? UNINORM_NFC
                           : form == U"NFD"  ? UNINORM_NFD
                           : form == U"NFKC" ? UNINORM_NFKC
                           : form == U"NFKD" ? UNINORM_NFKD
                                             : nullptr;
  if (chosen == nullptr) fail("ValueError", "no such normal form");
  if (std::ranges::any_of(text, is_surrogate)) unsupported("normalizing a surrogate");
  std::vector<std::uint32_t> codes(text.size());
  std::ranges::transform(text, codes.begin(), unicode::settled);
  std::size_t length = 0;
  const std::unique_ptr<std::uint32_t, decltype(&std::free)> normal(
      u32_normalize(chosen, codes.data(), codes.size(), nullptr, &length), &std::free);
  if (!normal) unsupported("normalizing that text");
  return text_value(Kind::kStr, Text(normal.get(), normal.get() + length));
}

Value is_normalized(const Value& form, const Value& text) {
  return Value::boolean(equals(normalize(form, text), text));
}

constexpr Primitive kPrimitives[] = {
    {"unicodedata.category", unary<category>},
    {"unicodedata.bidirectional", unary<bidirectional>},
    {"unicodedata.combining", unary<combining>},
    {"unicodedata.east_asian_width", unary<east_asian_width>},
    {"unicodedata.decimal", digit<uc_decimal_value>},
    {"unicodedata.digit", digit<uc_digit_value>},
    {"unicodedata.name", name},
    {"unicodedata.normalize", binary<normalize>},
    {"unicodedata.is_normalized", binary<is_normalized>},
};

}  // namespace

Primitives unicode_data_primitives() { return kPrimitives; }

}  // namespace branchseed::library
