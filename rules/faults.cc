// Ending a step's exception, and causing one. The check tells which exception a candidate raises,
// so a rule lists candidates for all of its primitive's.
#include <algorithm>
#include <limits>

#include "evaluator/library/objects.h"
#include "rules/edits.h"
#include "rules/samples.h"
#include "rules/table.h"

namespace branchseed::rules {
namespace {

void guess_each(Attempt& a, std::size_t i, const Values& values) {
  for (const Value& value : values) a.guess({{i, value}});
}

// These texts in the type that the argument has, or else in this one.
void guess_texts(Attempt& a, std::size_t i, const Texts& texts, Kind otherwise = Kind::kStr) {
  for (const Text& text : texts) {
    a.guess({{i, Value::text(a[i].is_text() ? a[i].kind() : otherwise, text)}});
  }
}

void mend_item(Attempt& a) {
  const bool keyed = a.name().starts_with("dict.") || a[0].is(Kind::kDict) || a[1].is_text();
  const auto index = a.size() > 1 ? offset(a[1]) : -1;
  if (a[1].as<library::Slice>() != nullptr) {
    guess_each(a, 0, {Value::str(Text()), Value::list({}), Value::bytes({})});
  } else if (keyed && a[1].known()) {
    for (const Value& value : {filler_among(values_of(a[0])), Value::str("a")}) {
      a.offer(0, with_entry(a[0], a[1], value));
    }
  } else if (index) {
    const std::size_t needed = *index < 0 ? -*index : *index + 1;
    const bool typed = a[0].is_text() || a[0].is_sequence();
    if (typed) a.offer_each(0, resized(a[0], needed));
    for (const Value& blank : {Value::list({}), Value::str(Text()), Value::bytes({})}) {
      if (!typed) a.offer(0, resized(blank, needed).front());
    }
  }
  if (!a.movable(1)) return;
  a.set_room(capacity::kMembersPerRule);
  if (a[0].is(Kind::kDict)) return a.offer_each(1, items_of(a[0]), "member");
  const std::size_t size = length_of(a[0]);
  if (size > 0) guess_each(a, 1, {integer(size - 1), integer(0)});
  if (size == 0 && a.empty()) {
    a.guess({{0, filled_like(is_vague(a[0]) ? Value::list({}) : a[0])}, {1, integer(0)}});
  }
}

void provoke_item(Attempt& a) {
  if (a[0].is(Kind::kDict)) {
    if (a[1].known()) a.guess({{0, without(a[0], a[1])}});
    return guess_each(a, 1, outsiders(items_of(a[0]), a[1]));
  }
  if (!a[0].is_text() && !a[0].is_sequence()) return;
  const std::int64_t index = offset(a[1]).value_or(-1);
  guess_each(a, 0,
             resized(a[0], std::min<std::size_t>(index < 0 ? -index - 1 : index, length_of(a[0]))));
  a.guess({{1, integer(length_of(a[0]))}});
}

// For a method that needs its argument to be in the receiver, these edit as `in` would.
void membership(Attempt& a, bool present) {
  const Values operands = {a[0], a[1]};
  const auto movable = static_cast<std::uint32_t>(a.movable(0) + 2 * a.movable(1));
  const Step step{.primitive = "contains", .arguments = operands, .movable = movable};
  for (Rewrite& rewrite : invert(step, Value::boolean(present))) {
    a.guess(std::move(rewrite.arguments));
  }
}

void mend_search(Attempt& a) {
  membership(a, true);
  // The search may start further on.
  if (const auto start = amount(a[2]); start && a[1].is_text()) {
    guess_texts(a, 0, with_text_at(text_of(a[0]), *start, a[1].text()));
  }
}

void provoke_search(Attempt& a) { membership(a, false); }

void mend_unpack(Attempt& a) {
  const auto count = amount(a[1]);
  if (!count) return;
  const std::size_t needed = amount(a[2]) && *count > 0 ? *count - 1 : *count;
  a.offer_each(0, resized(is_vague(a[0]) || a[0].is_number() ? Value::tuple({}) : a[0], needed));
}

void provoke_unpack(Attempt& a) {
  const std::size_t count = amount(a[1]).value_or(0);
  for (const std::size_t size : {count - std::min<std::size_t>(count, 1), count + 1, 0UL}) {
    a.guess({{0, resized(a[0], size).front()}});
  }
}

void mend_number(Attempt& a) {
  Text digits = text_of(a[0]);
  std::ranges::replace_if(digits, [](char32_t c) { return c < '0' || c > '9'; }, '1');
  guess_texts(a, 0, {digits, U"1", U"0"});
  if (!a[0].is_text()) guess_each(a, 0, {Value::integer(1), Value::real(1)});
  if (a.movable(1)) guess_each(a, 1, {Value::integer(10), Value::integer(16)});
}

void provoke_number(Attempt& a) {
  const Text& text = text_of(a[0]);
  guess_texts(a, 0, {text.substr(0, text.size() - 1) + U'x', text + U'!', U"!", Text()});
  guess_each(
      a, 0,
      {Value::real(std::numeric_limits<double>::infinity()),
       Value::real(std::numeric_limits<double>::quiet_NaN()), Value::integer(Int(10).pow(400))});
}

// The domains of arithmetic are bounded by zero and by the range of a float.
void mend_domain(Attempt& a) {
  for (std::size_t i = a.size(); i-- > 0;) {
    const bool real = a[i].is(Kind::kFloat);
    for (const int n : {1, 2, 0, -1}) a.guess({{i, real ? Value::real(n) : Value::integer(n)}});
  }
}

void provoke_domain(Attempt& a) {
  for (std::size_t i = a.size(); i-- > 0;) {
    guess_each(a, i,
               {a[i].is(Kind::kFloat) ? Value::real(0) : Value::integer(0), Value::integer(-1),
                Value::integer(0x110000), Value::real(1e308)});
  }
}

void mend_character(Attempt& a) { guess_texts(a, 0, {text_of(a[0]).substr(0, 1), U"a", U"1"}); }
void provoke_character(Attempt& a) { guess_texts(a, 0, {U"aa", Text(), U"a", U"\x01"}); }

void mend_emptiness(Attempt& a) {
  if (a.size() == 1) a.guess({{0, resized(a[0], 1).front()}});
}

void provoke_emptiness(Attempt& a) { a.guess({{0, rebuilt(a[0], {})}}); }

void mend_codec(Attempt& a) {
  Text plain = text_of(a[0]);
  std::ranges::replace_if(plain, [](char32_t c) { return c >= 0x80; }, kFiller);
  const Kind kind = a.method() == "encode" ? Kind::kStr : Kind::kBytes;
  guess_texts(a, 0, {plain, padded(plain, (plain.size() + 3) / 4 * 4), Text()}, kind);
  guess_each(a, 1, {Value::str("utf-8"), Value::str("latin-1")});
}

void provoke_codec(Attempt& a) {
  const Text& text = text_of(a[0]);
  const bool encoding = a.method() == "encode";
  for (const char32_t c : encoding ? TextView(U"\u00E9\u4E2D\xD800") : TextView(U"\xFF\x81")) {
    const Kind kind = encoding                    ? Kind::kStr
                      : a[0].is(Kind::kByteArray) ? a[0].kind()
                                                  : Kind::kBytes;
    a.guess({{0, Value::text(kind, text + c)}});
    if (!text.empty()) a.guess({{0, Value::text(kind, text.substr(0, text.size() - 1) + c)}});
  }
  a.offer(1, Value::str("no-such-codec"));
}

// Base 64, 32 and 16 want whole groups of their own digits, and all three know A.
void mend_digits(Attempt& a) {
  const Text& text = text_of(a[0]);
  for (const std::size_t group : {2UL, 4UL, 8UL}) {
    const std::size_t size = (text.size() + group - 1) / group * group;
    guess_texts(a, 0, {text + Text(size - text.size(), 'A'), Text(size, 'A')});
  }
}

void provoke_digits(Attempt& a) {
  const Text& text = text_of(a[0]);
  guess_texts(a, 0, {text + U'A', U"A", text + U"!!", U"\xE9"});
}

void mend_json(Attempt& a) { guess_texts(a, 0, {U"{}", U"[]", U"1", U"\"a\"", U"null"}); }
void provoke_json(Attempt& a) { guess_texts(a, 0, {text_of(a[0]) + U'{', U"{", Text()}); }

void mend_record(Attempt& a) {
  const auto* compiled = a[0].as<library::Struct>();
  const Value layout = compiled != nullptr ? Value::str(compiled->format) : a[0];
  const auto size = amount(compute("struct.calcsize", {layout}));
  if (!size) return;
  const Value buffer = a[1].is_text() && !a[1].is(Kind::kStr) ? a[1] : Value::bytes({});
  a.offer_each(1, resized(buffer, *size + amount(a.option(2, "offset")).value_or(0)));
}

void provoke_record(Attempt& a) {
  const Text& buffer = text_of(a[1]);
  guess_texts(a, 1, {buffer.substr(0, buffer.size() - 1), buffer + kFiller, Text()}, Kind::kBytes);
}

void provoke_overflow(Attempt& a) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    guess_each(a, i, {Value::integer(-1), Value::integer(256), Value::integer(Int(1) << 64)});
  }
}

void mend_pattern(Attempt& a) { guess_each(a, 0, {compute("re.escape", {a[0]})}); }
void provoke_pattern(Attempt& a) { guess_texts(a, 0, {text_of(a[0]) + U'(', U"("}); }

// The items of a container can be of the wrong type too.
void mend_items(Attempt& a) {
  const std::size_t i = a.method() == "join" ? 1 : 0;
  const Values items = items_of(a[i]);
  if (items.empty()) return;
  for (const Value& model : {items.front(), a.as_text({}), Value::integer(0)}) {
    Values uniform = items;
    for (Value& item : uniform) item = item.is(model.kind()) ? item : filled_like(model);
    a.guess({{i, rebuilt(a[i], std::move(uniform))}});
  }
}

void provoke_items(Attempt& a) {
  const std::size_t i = a.method() == "join" ? 1 : 0;
  Values items = items_of(a[i]);
  items.insert(items.end(), {Value::none(), Value::list({})});
  a.guess({{i, Value::list(std::move(items))}});
}

constexpr FaultRule kRules[] = {
    {"getitem delitem dict.pop list.pop bytearray.pop", mend_item, provoke_item},
    {"text.index text.rindex list.index tuple.index list.remove set.remove", mend_search,
     provoke_search},
    {"unpack", mend_unpack, provoke_unpack},
    {"int float", mend_number, provoke_number},
    {"round math.floor math.ceil math.trunc", mend_domain, provoke_number},
    {"truediv floordiv mod divmod pow lshift rshift range chr math.sqrt math.isqrt math.log "
     "math.log2 math.log10 math.exp math.pow math.fmod",
     mend_domain, provoke_domain},
    {"ord unicodedata.category unicodedata.bidirectional unicodedata.combining unicodedata.name "
     "unicodedata.decimal unicodedata.digit  unicodedata.east_asian_width",
     mend_character, provoke_character},
    {"min max set.pop dict.popitem", mend_emptiness, provoke_emptiness},
    {"str.encode bytes.decode bytearray.decode codecs.encode codecs.decode str", mend_codec,
     provoke_codec},
    {"base64.b64decode base64.standard_b64decode base64.urlsafe_b64decode base64.b32decode "
     "base64.b16decode base64.decodebytes binascii.a2b_base64 binascii.unhexlify binascii.a2b_hex "
     "bytes.fromhex bytearray.fromhex",
     mend_digits, provoke_digits},
    {"json.loads", mend_json, provoke_json},
    {"struct.unpack struct.unpack_from struct.Struct.unpack struct.Struct.unpack_from", mend_record,
     provoke_record},
    {"struct.pack struct.Struct.pack int.to_bytes bytearray.append", mend_domain, provoke_overflow},
    {"re.compile re.match re.fullmatch re.search", mend_pattern, provoke_pattern},
    {"text.join sum sorted min max set frozenset bytes", mend_items, provoke_items},
};

}  // namespace

void try_other_types(Attempt& a) {
  // The types of the other arguments are the likeliest.
  Values candidates;
  for (const Value& argument : a.arguments()) {
    if (!is_vague(blank_like(argument))) candidates.push_back(blank_like(argument));
  }
  candidates.push_back(a.as_text({}));
  for (const Value& blank : blank_of_each_type()) candidates.push_back(blank);
  candidates.push_back(Value::none());
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (const Value& blank : candidates) {
      if (!a.guess({{i, blank}}) && !is_vague(blank)) a.guess({{i, filled_like(blank)}});
    }
  }
  // Several arguments may be wrong at once.
  for (std::size_t n = 0; n < candidates.size() && a.count() < 3; ++n) {
    for (const Value& value : {candidates[n], filled_like(candidates[n])}) {
      Changes changes;
      for (std::size_t i = 0; i < a.size(); ++i) {
        if (a.movable(i)) changes.emplace_back(i, value);
      }
      if (changes.size() > 1 && a.guess(std::move(changes))) break;
    }
  }
}

std::span<const FaultRule> fault_rules() { return kRules; }

}  // namespace branchseed::rules
