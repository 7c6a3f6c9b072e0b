// The methods of str, bytes and bytearray that classify or map characters.
#include <unicase.h>
#include <unictype.h>

#include <algorithm>
#include <numeric>

#include "evaluator/library/arguments.h"
#include "evaluator/library/registry.h"
#include "value/characters.h"
#include "value/unicode.h"

namespace branchseed::library {
namespace {

using Test = bool (*)(char32_t);
using unicode::settled;

bool in_category(char32_t c, std::uint32_t mask) {
  return uc_is_general_category_withtable(settled(c), mask);
}

bool is_alpha(char32_t c) { return in_category(c, UC_CATEGORY_MASK_L); }
bool is_decimal(char32_t c) { return in_category(c, UC_CATEGORY_MASK_Nd); }
bool is_digit(char32_t c) { return uc_digit_value(settled(c)) >= 0; }
bool is_alnum(char32_t c) { return in_category(c, UC_CATEGORY_MASK_L | UC_CATEGORY_MASK_N); }

bool is_numeric(char32_t c) {
  if (in_category(c, UC_CATEGORY_MASK_N)) return true;
  if (uc_is_property_ideographic(c)) unsupported("whether an ideograph is a numeral");
  return false;
}

template <Test OfStr, Test OfBytes = OfStr>
Value all_are(const Value& self) {
  return Value::boolean(!self.text().empty() &&
                        std::ranges::all_of(self.text(), self.is(Kind::kStr) ? OfStr : OfBytes));
}

Value is_ascii(const Value& self) { return Value::boolean(ascii::holds_all(self.text())); }

Value is_printable(const Value& self) {
  return Value::boolean(std::ranges::all_of(self.text(), unicode::is_printable));
}

Value is_identifier(const Value& self) {
  const TextView text = self.text();
  return Value::boolean(!text.empty() &&
                        (text[0] == '_' || uc_is_property_xid_start(settled(text[0]))) &&
                        std::ranges::all_of(text.substr(1), [](char32_t c) {
                          return uc_is_property_xid_continue(settled(c));
                        }));
}

enum class Case : std::uint8_t { kNone, kLower, kUpper, kTitle, kFolded };

Case case_of(const Value& self, char32_t c) {
  if (c < 0x80 || !self.is(Kind::kStr)) {
    return ascii::is_lower(c) ? Case::kLower : ascii::is_upper(c) ? Case::kUpper : Case::kNone;
  }
  if (in_category(c, UC_CATEGORY_MASK_Lt)) return Case::kTitle;
  if (uc_is_property_lowercase(c)) return Case::kLower;
  return uc_is_property_uppercase(c) ? Case::kUpper : Case::kNone;
}

template <Case Only>
Value is_in_case(const Value& self) {
  bool cased = false;
  for (const char32_t c : self.text()) {
    const Case found = case_of(self, c);
    if (found != Case::kNone && found != Only) return Value::boolean(false);
    cased = cased || found == Only;
  }
  return Value::boolean(cased);
}

Value is_title(const Value& self) {
  bool cased = false;
  bool in_word = false;
  for (const char32_t c : self.text()) {
    const Case found = case_of(self, c);
    if (found != Case::kNone && in_word != (found == Case::kLower)) return Value::boolean(false);
    in_word = found != Case::kNone;
    cased = cased || in_word;
  }
  return Value::boolean(cased);
}

// A capital sigma has a lower case of its own at the end of a word.
bool ends_word(const Value& self, std::size_t at) {
  const TextView text = self.text();
  const auto cased_next = [&](const auto& from, const auto& to) {
    const auto next = std::find_if_not(
        from, to, [](char32_t c) { return uc_is_property_case_ignorable(settled(c)); });
    return next != to && case_of(self, *next) != Case::kNone;
  };
  const TextView before = text.substr(0, at);
  const TextView after = text.substr(at + 1);
  return cased_next(before.rbegin(), before.rend()) && !cased_next(after.begin(), after.end());
}

Text in_case(const Value& self, std::size_t at, Case target) {
  const std::uint32_t c = self.text()[at];
  if (target == Case::kNone || case_of(self, c) == Case::kNone) return {c};
  const bool down = target == Case::kLower || target == Case::kFolded;
  if (c < 0x80) return {down ? ascii::lower(c) : ascii::upper(c)};
  if (c == U'\u03a3' && target == Case::kLower && ends_word(self, at)) return U"\u03c2";
  const auto map = target == Case::kLower   ? u32_tolower
                   : target == Case::kUpper ? u32_toupper
                   : target == Case::kTitle ? u32_totitle
                                            : u32_casefold;
  std::uint32_t buffer[8];  // A character maps to three at most.
  std::size_t length = std::size(buffer);
  if (map(&c, 1, nullptr, nullptr, buffer, &length) != buffer) unsupported("such a case mapping");
  return {buffer, buffer + length};
}

template <Case (*Choose)(const Value&, std::size_t)>
Value map_case(const Value& self) {
  Text out;
  for (std::size_t at = 0; at < self.text().size(); ++at) {
    out += in_case(self, at, Choose(self, at));
  }
  return text_value(self.kind(), out);
}

template <Case Target>
Case always(const Value& /*self*/, std::size_t /*at*/) {
  return Target;
}

Case capitalized(const Value& /*self*/, std::size_t at) {
  return at == 0 ? Case::kTitle : Case::kLower;
}

Case titled(const Value& self, std::size_t at) {
  return at == 0 || case_of(self, self.text()[at - 1]) == Case::kNone ? Case::kTitle : Case::kLower;
}

Case swapped(const Value& self, std::size_t at) {
  const Case found = case_of(self, self.text()[at]);
  return found == Case::kLower ? Case::kUpper : found == Case::kUpper ? Case::kLower : Case::kNone;
}

char32_t code_point(const Int& code) {
  if (code < 0 || code > 0x10FFFF) fail("ValueError", "no such code point");
  return static_cast<char32_t>(*code.small());
}

Value character(const Value& code) {
  if (int_argument(code).bit_length() > 31) unsupported("an error on which versions differ");
  return Value::str(Text(1, code_point(code.as_int())));
}

Value ordinal(const Value& text) {
  if (!text.is_text() || text.text().size() != 1) wrong_type(text, "one character");
  return Value::integer(text.text()[0]);
}

Value translate_str(const Value& self, const Value& table) {
  if (!table.is(Kind::kDict) && !table.is_text() && !table.is_sequence()) {
    unsupported("such a translation table");
  }
  const std::vector<Value> listed = table.is(Kind::kDict) ? std::vector<Value>() : elements(table);
  Text out;
  for (const char32_t c : self.text()) {
    const Value* entry = table.is(Kind::kDict) ? table.table().find(Value::integer(c))
                         : c < listed.size()   ? &listed[c]
                                               : nullptr;
    if (entry == nullptr) {
      out += c;
    } else if (entry->is_integral()) {
      out += code_point(entry->as_int());
    } else if (!entry->is(Kind::kNone)) {
      out += str_argument(*entry);
    }
    check_length(out.size());
  }
  return Value::str(std::move(out));
}

Value make_str_table(const Arguments& arguments) {
  const auto [from, to, deleted] = positional<1, 3>(arguments);
  Value result = Value::dict();
  if (!to.known()) {
    if (!from.is(Kind::kDict)) wrong_type(from, "dict");
    for (const auto& [key, value] : from.table().entries()) {
      if (!key.is_integral() && str_argument(key).size() != 1) {
        fail("ValueError", "a key is not one character");
      }
      result.table().set(key.is_integral() ? key : ordinal(key), value);
    }
    return result;
  }
  const Text dropped = deleted.known() ? str_argument(deleted) : U"";
  if (str_argument(from).size() != str_argument(to).size()) fail("ValueError", "unequal lengths");
  for (std::size_t i = 0; i < from.text().size(); ++i) {
    result.table().set(Value::integer(from.text()[i]), Value::integer(to.text()[i]));
  }
  for (const char32_t c : dropped) result.table().set(Value::integer(c), Value::none());
  return result;
}

constexpr std::size_t kByteValues = 256;

Value translate_bytes(const Arguments& arguments) {
  const auto [self, table, deleted] = parameters<2>(arguments, {"", "", "delete"});
  if (given(table) && bytes_argument(table).size() != kByteValues) {
    fail("ValueError", "the table is not 256 bytes long");
  }
  const Text dropped = deleted.known() ? bytes_argument(deleted) : U"";
  check_work(self.text().size(), dropped.size());
  Text out;
  for (const char32_t c : self.text()) {
    if (!is_one_of(c, dropped)) out += given(table) ? table.text()[c] : c;
  }
  return Value::text(self.kind(), std::move(out));
}

Value make_bytes_table(const Value& from, const Value& to) {
  if (bytes_argument(from).size() != bytes_argument(to).size()) {
    fail("ValueError", "unequal lengths");
  }
  Text table(kByteValues, 0);
  std::iota(table.begin(), table.end(), 0);
  for (std::size_t i = 0; i < from.text().size(); ++i) table[from.text()[i]] = to.text()[i];
  return Value::bytes(std::move(table));
}

constexpr Primitive kPrimitives[] = {
    {"chr", unary<character>},
    {"ord", unary<ordinal>},
    BRANCHSEED_TEXT_METHOD("isalpha", unary<all_are<is_alpha, ascii::is_alpha>>),
    BRANCHSEED_TEXT_METHOD("isalnum", unary<all_are<is_alnum, ascii::is_alnum>>),
    BRANCHSEED_TEXT_METHOD("isdigit", unary<all_are<is_digit, ascii::is_digit>>),
    BRANCHSEED_TEXT_METHOD("isspace", unary<all_are<unicode::is_space, ascii::is_space>>),
    BRANCHSEED_TEXT_METHOD("isascii", unary<is_ascii>),
    BRANCHSEED_TEXT_METHOD("islower", unary<is_in_case<Case::kLower>>),
    BRANCHSEED_TEXT_METHOD("isupper", unary<is_in_case<Case::kUpper>>),
    BRANCHSEED_TEXT_METHOD("istitle", unary<is_title>),
    BRANCHSEED_TEXT_METHOD("lower", unary<map_case<always<Case::kLower>>>),
    BRANCHSEED_TEXT_METHOD("upper", unary<map_case<always<Case::kUpper>>>),
    BRANCHSEED_TEXT_METHOD("capitalize", unary<map_case<capitalized>>),
    BRANCHSEED_TEXT_METHOD("title", unary<map_case<titled>>),
    BRANCHSEED_TEXT_METHOD("swapcase", unary<map_case<swapped>>),
    BRANCHSEED_BYTES_METHOD("translate", translate_bytes),
    {"str.casefold", method<Kind::kStr, unary<map_case<always<Case::kFolded>>>>},
    {"str.isdecimal", method<Kind::kStr, unary<all_are<is_decimal>>>},
    {"str.isnumeric", method<Kind::kStr, unary<all_are<is_numeric>>>},
    {"str.isprintable", method<Kind::kStr, unary<is_printable>>},
    {"str.isidentifier", method<Kind::kStr, unary<is_identifier>>},
    {"str.translate", method<Kind::kStr, binary<translate_str>>},
    {"str.maketrans", make_str_table, Use::kStatic},
    {"bytes.maketrans", binary<make_bytes_table>, Use::kStatic},
    {"bytearray.maketrans", binary<make_bytes_table>, Use::kStatic},
};

}  // namespace

Primitives text_character_primitives() { return kPrimitives; }

}  // namespace branchseed::library
