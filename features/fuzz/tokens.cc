#include "features/fuzz/tokens.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "evaluator/library/regex_objects.h"
#include "evaluator/objects.h"
#include "value/capacity.h"
#include "value/regex/generator.h"

namespace branchseed::fuzz {
namespace {

constexpr int kTableDepth = 3;
constexpr std::size_t kSmallTable = 64;  // Past this, each member is worth less.
constexpr std::size_t kDataTable = 256;  // Past this, numbers and characters are ranges or weights.
constexpr std::size_t kMembers = 4'096;
constexpr std::size_t kPatternSamples = 4;
constexpr double kOneByte = 0.3;  // Mutation soon finds it unaided.
constexpr double kDecimal = 0.7;
constexpr double kOtherReading = 0.45;

std::optional<char32_t> only_character(const regex::Node& node) {
  const regex::CharSet& set = node.set;
  if (node.op != regex::Op::kSet || set.negated || !set.classes.empty() || set.ranges.empty()) {
    return std::nullopt;
  }
  const bool is_one =
      std::ranges::all_of(set.ranges, [](auto range) { return range.first == range.second; });
  const bool in_any_case = (node.flags & regex::kIgnoreCase) != 0 && set.ranges.size() <= 4;
  if (!is_one || (set.ranges.size() > 1 && !in_any_case)) return std::nullopt;
  return set.ranges.front().first;
}

// The words that a pattern spells out, such as each of its alternatives.
void literal_runs(const regex::Node& node, std::vector<Text>& runs) {
  Text run;
  const auto end_run = [&] {
    if (run.size() > 1) runs.push_back(run);
    run.clear();
  };
  for (const regex::Node& child : node.children) {
    const std::optional<char32_t> character = only_character(child);
    if (character && node.op == regex::Op::kSequence) {
      run += *character;
    } else {
      end_run();
      literal_runs(child, runs);
    }
  }
  end_run();
}

// A lexer's table holds its patterns as text, and compiles them later.
Value as_pattern(const Value& text) {
  constexpr auto kMarks = std::to_array<TextView>({U"(?:", U"(?<", U"(?P<", U"(?!", U"(?=", U"\\s+",
                                                   U"\\s*", U"\\w+", U"\\w*", U"\\d+", U")\\b"});
  const bool looks_so = std::ranges::any_of(kMarks, [&](TextView mark) {
    return text.text().size() > mark.size() && text.text().find(mark) != Text::npos;
  });
  if (!looks_so || text.is(Kind::kByteArray)) return {};
  return or_default([&] { return regex::Pattern::compile(text); });
}

bool is_wordy(const Value& value) {
  if (value.is_sequence()) return std::ranges::any_of(value.items(), is_wordy);
  return value.is_text() ? value.text().size() > 1 : !value.is_number();
}

std::string little_endian(std::uint64_t number, std::size_t width) {
  std::string bytes;
  for (; bytes.size() < width; number >>= 8U) bytes += static_cast<char>(number & 0xFFU);
  return bytes;
}

}  // namespace

std::string bytes_of(const Value& text) {
  if (text.is(Kind::kStr)) return to_utf8(text.text());
  std::string bytes;
  for (const char32_t byte : text.text()) bytes += static_cast<char>(byte);
  return bytes;
}

bool Tokens::add(const Value& value, const Evidence& evidence) {
  return or_default([&] { return add(value, evidence, kTableDepth); });
}

bool Tokens::add(const Value& value, const Evidence& evidence, int depth) {
  if (value.is_text()) {
    const Value pattern = as_pattern(value);
    return pattern.known() ? add_object(pattern, evidence, 0) : add_text(value, evidence);
  }
  if (value.is_number()) return add_number(value, evidence);
  if (depth == 0) return false;
  if (value.is(Kind::kObject)) return add_object(value, evidence, depth - 1);
  if (!value.is_sequence() && !value.is_table()) return false;
  std::vector<Value> items = elements(value);
  const double share =
      static_cast<double>(kSmallTable) / static_cast<double>(std::max(items.size(), kSmallTable));
  const Evidence each = evidence.times(std::sqrt(share));
  if (items.size() > kDataTable)
    std::erase_if(items, [](const Value& item) { return !is_wordy(item); });
  items.resize(std::min(items.size(), kMembers));
  bool any = false;
  for (const Value& item : items) any |= add(item, each, depth - 1);
  return any;
}

bool Tokens::add_object(const Value& object, const Evidence& evidence, int depth) {
  if (const auto* pattern = object.as<regex::Pattern>()) {
    std::vector<Text> texts = regex::fitting(pattern->regex(), {.limit = kPatternSamples});
    literal_runs(pattern->regex().tree().root, texts);
    for (const Text& text : texts) {
      add_text(Value::text(pattern->text().kind(), text), evidence.times(worth::kPattern));
    }
    return !texts.empty();
  }
  if (const auto* type = object.as<evaluator::Class>()) {
    bool any = false;
    for (const auto& member : type->members.entries()) any |= add(member.second, evidence, depth);
    return any;
  }
  if (const auto* instance = object.as<evaluator::Instance>()) {
    const Value* value = instance->attributes.find("_value_");
    if (value != nullptr) return add(*value, evidence, depth);
    return instance->base.is_table() && add(instance->base, evidence, depth + 1);
  }
  const std::string type = object.object().type_name();
  return type.starts_with("dict_") && add(Value::list(elements(object)), evidence, depth + 1);
}

bool Tokens::add_text(const Value& text, const Evidence& evidence) {
  const Text& characters = text.text();
  if (characters.empty() || characters.size() > capacity::kRecordedLength) return false;
  add_bytes(bytes_of(text), evidence);
  const char32_t highest = std::ranges::max(characters);
  if (!text.is(Kind::kStr) || highest < 0x80) return true;
  if (highest < 0x100) add_bytes(bytes_of(Value::bytes(characters)), evidence.times(kOtherReading));
  if (readings_.wide_text) {
    std::string wide;
    for (const char32_t c : characters) wide += little_endian(c, highest > 0xFFFF ? 4 : 2);
    add_bytes(wide, evidence);
  }
  return true;
}

bool Tokens::add_number(const Value& number, const Evidence& evidence) {
  // One digit is one byte, and most such numbers are counts and indices.
  if (number.is(Kind::kBool) || (number.is_integral() && number.as_int().abs() < 10)) return false;
  if (number.is(Kind::kFloat) && number.as_double() == 0) return false;
  add_bytes(to_utf8(repr(number)), evidence.times(kDecimal));
  if (!readings_.binary_numbers || !number.is_integral()) return true;
  const Int value = number.as_int();
  const std::size_t bits = value.sign() < 0 ? (~value).bit_length() + 1 : value.bit_length();
  if (bits > 64) return true;
  const Int half = Int(1) << 32;
  const auto low = static_cast<std::uint64_t>(*value.mod(half).small());
  const auto high = static_cast<std::uint64_t>(*value.floor_div(half).mod(half).small());
  std::size_t width = 1;
  while (8 * width < bits) width *= 2;
  std::string bytes = little_endian(high << 32U | low, width);
  add_bytes(bytes, evidence.times(kOtherReading));
  std::ranges::reverse(bytes);
  add_bytes(bytes, evidence.times(kOtherReading));
  return true;
}

void Tokens::add_bytes(const std::string& bytes, const Evidence& evidence, std::size_t uses) {
  Token& token = tokens_.try_emplace(bytes, Token{bytes, {}, 0, tokens_.size()}).first->second;
  if (evidence.worth > token.evidence.worth) token.evidence = evidence;
  token.uses += uses;
}

void Tokens::merge(const Tokens& other) {
  for (const Token& token : other.ranked()) add_bytes(token.bytes, token.evidence, token.uses);
}

std::vector<Token> Tokens::ranked() const {
  const auto rank = [](const Token* token) {
    const double value = token->evidence.worth * (token->bytes.size() == 1 ? kOneByte : 1);
    return std::tuple(-value, ~token->uses, token->order);
  };
  std::vector<const Token*> order;
  order.reserve(tokens_.size());
  for (const auto& entry : tokens_) order.push_back(&entry.second);
  std::ranges::sort(order, {}, rank);
  std::vector<Token> result;
  result.reserve(order.size());
  for (const Token* token : order) result.push_back(*token);
  return result;
}

}  // namespace branchseed::fuzz
