// Classes of characters: str.isdigit and its kin, and the properties in unicodedata.
#include <unictype.h>
#include <uniname.h>

#include <algorithm>
#include <map>

#include "rules/edits.h"
#include "rules/samples.h"
#include "rules/table.h"

namespace branchseed::rules {
namespace {

struct CharacterClass {
  std::string_view test;
  TextView members;  // The plainest first, then those that a narrower class leaves out.
  TextView strangers;
};

constexpr CharacterClass kClasses[] = {
    {"isalnum", U"a1A\u00E9", U"!_ "},
    {"isalpha", U"aA\u00E9", U"1!_ "},
    {"isascii", U"a1 !", U"\u00E9\u4E2D"},
    {"isdecimal", U"109\u0661", U"a!. \u00B2"},
    {"isdigit", U"109\u00B2", U"a!. "},
    {"isidentifier", U"a_A\u00E9", U"! ."},
    {"islower", U"az\u00E9", U"A1! "},
    {"isnumeric", U"109\u00BD", U"a!. "},
    {"isprintable", U"a1 \u00E9", U"\n\x01\x7F"},
    {"isspace", U" \t\n\u00A0", U"a1!"},
    {"istitle", U"A", U"aA1!"},
    {"isupper", U"AZ\u00C9", U"a1! "},
};

void into_class(Attempt& a, const CharacterClass& group) {
  const Text& text = text_of(a[0]);
  const char32_t plain = group.members.front();
  const auto offer = [&](const Text& each) { a.offer(0, a.as_text(each), "class"); };
  const std::string_view recase = a.method().substr(2);
  if (recase == "lower" || recase == "upper" || recase == "title") {
    const std::string_view owner = a.name().substr(0, a.name().size() - a.method().size());
    const Text cased = text_of(compute(std::string(owner).append(recase), {a.as_text(text)}));
    offer(cased);
    if (!cased.empty()) offer(cased.substr(0, cased.size() - 1) + plain);
    offer(cased + plain);
  }
  // A character is judged after a plain one, since an identifier may go on with a digit.
  std::map<char32_t, bool> verdicts;
  const auto belongs = [&](char32_t c) {
    const auto [entry, fresh] = verdicts.try_emplace(c);
    if (fresh) entry->second = is_true(a.run({{0, a.as_text({plain, c})}}).result);
    return entry->second;
  };
  Text mended = text;
  std::ranges::replace_if(mended, std::not_fn(belongs), plain);
  if (!mended.empty()) offer(mended);
  if (!mended.empty() && a.empty()) offer(plain + mended.substr(1));
  Text sifted = text;
  std::erase_if(sifted, std::not_fn(belongs));
  if (!sifted.empty()) offer(sifted);
  for (const char32_t c : group.members) offer(Text(std::max<std::size_t>(text.size(), 1), c));
}

void out_of_class(Attempt& a, const CharacterClass& group) {
  const Text text = padded(text_of(a[0]), 1);
  const auto edit = [&](std::size_t at, char32_t c) {
    a.offer(0, a.as_text(Text(text).replace(at, 1, 1, c)), "class");
  };
  for (const char32_t c : group.strangers) edit(text.size() - 1, c);
  for (const std::size_t at : {text.size(), text.size() / 2, std::size_t{0}}) {
    edit(at, group.strangers.front());
  }
  edit(0, '1');
  a.offer(0, a.as_text({}), "class");
}

void character_class(Attempt& a, bool wanted) {
  const auto* group = std::ranges::find(kClasses, a.method(), &CharacterClass::test);
  wanted ? into_class(a, *group) : out_of_class(a, *group);
}

// Offers the first characters that have a property. Old blocks are searched, on which all versions
// of Unicode agree, and they hold every category and bidirectional class.
template <class Test>
void offer_characters(Attempt& a, const Test& test) {
  constexpr std::pair<char32_t, char32_t> kBlocks[] = {
      {'a', 'z'},       {'!', 0x378},     {0, ' '},         {0x591, 0x670},
      {0x900, 0x970},   {0xE30, 0xFBC},   {0x2000, 0x2182}, {0x3000, 0x30FF},
      {0xD800, 0xD800}, {0xE000, 0xE000}, {0x488, 0x488}};
  for (const auto& [first, last] : kBlocks) {
    for (char32_t c = first; c <= last && a.count() < 3 && !a.full(); ++c) {
      if (test(c)) a.offer(0, Value::str(Text{c}));
    }
  }
}

void category(Attempt& a, const Text& wanted) {
  // `category(c)[0] == "L"` or `.startswith("L")` may leave the second letter wrong.
  const uc_general_category_t exact = uc_general_category_byname(to_utf8(wanted).c_str());
  if (wanted.size() == 2 && exact.bitmask != 0) {
    return offer_characters(a, [&](char32_t c) { return uc_is_general_category(c, exact); });
  }
  for (const char32_t c : TextView(U"aA1 !+\x01\u0301")) {
    const char* name = uc_general_category_name(uc_general_category(c));
    if (wanted.starts_with(static_cast<char32_t>(name[0]))) a.approach(0, Value::str(Text{c}));
  }
}

void direction(Attempt& a, const Text& wanted) {
  if (wanted.empty()) a.offer(0, Value::str(Text{0x378}));
  const int code = uc_bidi_class_byname(to_utf8(wanted).c_str());
  if (code >= 0) offer_characters(a, [&](char32_t c) { return uc_bidi_class(c) == code; });
}

void combining(Attempt& a, const Value& wanted) {
  const auto code = offset(wanted);
  if (!code) return;
  offer_characters(a, [&](char32_t c) { return uc_combining_class(c) == *code; });
  if (a.empty() && *code > 0) a.approach(0, Value::str(Text{0x301}));
}

void width(Attempt& a, const Text& wanted) {
  static const std::map<Text, char32_t> kSamples = {{U"Na", 'a'},   {U"W", 0x4E2D}, {U"F", 0xFF21},
                                                    {U"H", 0xFF71}, {U"A", 0xA1},   {U"N", 0xA9}};
  if (kSamples.contains(wanted)) a.offer(0, Value::str(Text{kSamples.at(wanted)}));
}

void digit_value(Attempt& a, const Value& wanted) {
  if (const auto n = amount(wanted); n && *n < 10) a.offer(0, Value::str(std::to_string(*n)));
}

void character_name(Attempt& a, const Text& wanted) {
  const char32_t c = unicode_name_character(to_utf8(wanted).c_str());
  if (c != UNINAME_INVALID) a.offer(0, Value::str(Text{c}));
}

void normal_form(Attempt& a, const Text& wanted) {
  a.offer_texts(1, carried_back(text_of(a[1]), text_of(a.result()), wanted));
  for (const char* form : {"NFD", "NFC"}) {
    a.offer(1, compute("unicodedata.normalize", {Value::str(form), Value::str(wanted)}));
  }
  if (a.empty()) a.approach(1, Value::str(wanted));
}

constexpr Rule kRules[] = {
    {"text.isalnum text.isalpha text.isascii str.isdecimal text.isdigit str.isidentifier "
     "text.islower str.isnumeric str.isprintable text.isspace text.istitle text.isupper",
     condition<character_class>},
    {"unicodedata.category", textual<category>},
    {"unicodedata.bidirectional", textual<direction>},
    {"unicodedata.combining", combining},
    {"unicodedata.east_asian_width", textual<width>},
    {"unicodedata.decimal unicodedata.digit ", digit_value},
    {"unicodedata.name", textual<character_name>},
    {"unicodedata.normalize", textual<normal_form>},
};

}  // namespace

Rules character_rules() { return kRules; }

}  // namespace branchseed::rules
