// The methods of str, bytes and bytearray that search, split, trim, join and pad.
#include <algorithm>

#include "evaluator/library/arguments.h"
#include "evaluator/library/comparison.h"
#include "evaluator/library/registry.h"
#include "value/characters.h"
#include "value/unicode.h"

namespace branchseed::library {
namespace {

constexpr std::size_t kNowhere = TextView::npos;

enum Side : std::uint8_t { kLeft = 1, kRight = 2, kBoth = kLeft | kRight };

Value like(const Value& self, TextView text) { return text_value(self.kind(), text); }

// An argument of the receiver's own sort.
const Text& peer(const Value& self, const Value& other) {
  const Text& text = self.is(Kind::kStr) ? str_argument(other) : bytes_argument(other);
  check_work(self.text().size(), text.size());
  return text;
}

bool is_blank(const Value& self, char32_t c) {
  return self.is(Kind::kStr) ? unicode::is_space(c) : ascii::is_space(c);
}

// A negative limit is none.
std::size_t limit_argument(const Value& limit) {
  return limit.known() ? static_cast<std::size_t>(size_argument(limit)) : kNowhere;
}

struct Window {
  std::size_t offset;
  TextView text;
};

// Nothing if it starts past its end, where not even the empty text is found.
std::optional<Window> window(const Value& self, const Value& start, const Value& end) {
  const std::int64_t size = std::ssize(self.text());
  const auto place = [&](std::int64_t at) {
    return static_cast<std::size_t>(at < 0 ? std::max<std::int64_t>(at + size, 0) : at);
  };
  const std::size_t from = place(bound_argument(start, 0));
  const std::size_t to = std::min(place(bound_argument(end, size)), self.text().size());
  if (from > to) return std::nullopt;
  return Window{from, TextView(self.text()).substr(from, to - from)};
}

template <Side From, bool Required>
Value search(const Arguments& arguments) {
  const auto [self, sought, start, end] = positional<2, 4>(arguments);
  const auto part = window(self, start, end);
  const Text needle = needle_argument(self, sought);
  if (part) {
    const std::size_t at = From == kLeft ? part->text.find(needle) : part->text.rfind(needle);
    if (at != kNowhere) return size_value(part->offset + at);
  }
  if (Required) fail("ValueError", "the text is not there");
  return Value::integer(-1);
}

Value count(const Arguments& arguments) {
  const auto [self, sought, start, end] = positional<2, 4>(arguments);
  const auto part = window(self, start, end);
  const Text needle = needle_argument(self, sought);
  std::size_t found = 0;
  for (std::size_t at = 0; part && (at = part->text.find(needle, at)) != kNowhere; ++found) {
    at += std::max<std::size_t>(needle.size(), 1);
  }
  return size_value(found);
}

template <Side At>
bool has_affix(TextView text, TextView affix) {
  return At == kLeft ? text.starts_with(affix) : text.ends_with(affix);
}

template <Side At>
Value test_affix(const Arguments& arguments) {
  const auto [self, affix, start, end] = positional<2, 4>(arguments);
  const auto part = window(self, start, end);
  for (const Value& choice :
       affix.is(Kind::kTuple) ? std::span<const Value>(affix.items()) : std::span(&affix, 1)) {
    const Text& text = peer(self, choice);
    if (part && has_affix<At>(part->text, text)) return Value::boolean(true);
  }
  return Value::boolean(false);
}

template <Side At>
Value remove_affix(const Value& self, const Value& affix) {
  const TextView text = self.text();
  const std::size_t size = has_affix<At>(text, peer(self, affix)) ? affix.text().size() : 0;
  return like(self, text.substr(At == kLeft ? size : 0, text.size() - size));
}

template <Side Sides>
Value strip(const Arguments& arguments) {
  const auto [self, characters] = positional<1, 2>(arguments);
  const Text* chosen = given(characters) ? &peer(self, characters) : nullptr;
  const auto goes = [&](char32_t c) {
    return chosen != nullptr ? is_one_of(c, *chosen) : is_blank(self, c);
  };
  TextView text = self.text();
  while ((Sides & kLeft) != 0 && !text.empty() && goes(text.front())) text.remove_prefix(1);
  while ((Sides & kRight) != 0 && !text.empty() && goes(text.back())) text.remove_suffix(1);
  return like(self, text);
}

std::vector<Text> split_at(TextView text, TextView separator, std::size_t limit) {
  if (separator.empty()) fail("ValueError", "the separator is empty");
  std::vector<Text> parts;
  for (std::size_t at = 0; parts.size() < limit && (at = text.find(separator)) != kNowhere;) {
    parts.emplace_back(text.substr(0, at));
    text.remove_prefix(at + separator.size());
  }
  parts.emplace_back(text);
  return parts;
}

std::vector<Text> split_words(const Value& self, TextView text, std::size_t limit) {
  const auto blank = [&](char32_t c) { return is_blank(self, c); };
  std::vector<Text> parts;
  for (auto at = text.begin(); (at = std::find_if_not(at, text.end(), blank)) != text.end();) {
    const auto end = parts.size() < limit ? std::find_if(at, text.end(), blank) : text.end();
    parts.emplace_back(at, end);
    at = end;
  }
  return parts;
}

// Splitting from the right is splitting the mirror image from the left.
template <Side From>
Value split(const Arguments& arguments) {
  const auto [self, separator, most] = parameters<1>(arguments, {"", "sep", "maxsplit"});
  const auto oriented = [](const Text& text) {
    return From == kLeft ? text : Text(text.rbegin(), text.rend());
  };
  const std::size_t limit = limit_argument(most);
  const Text text = oriented(self.text());
  std::vector<Value> parts;
  for (const Text& part : given(separator) ? split_at(text, oriented(peer(self, separator)), limit)
                                           : split_words(self, text, limit)) {
    parts.push_back(like(self, oriented(part)));
  }
  if (From == kRight) std::ranges::reverse(parts);
  return Value::list(std::move(parts));
}

Value split_lines(const Arguments& arguments) {
  const auto [self, keep_ends] = parameters<1>(arguments, {"", "keepends"});
  const bool keep = flag_argument(keep_ends);
  const TextView breaks = self.is(Kind::kStr) ? U"\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029" : U"\n\r";
  std::vector<Value> lines;
  for (TextView rest = self.text(); !rest.empty();) {
    const std::size_t end = std::min(rest.find_first_of(breaks), rest.size());
    const std::size_t next =
        std::min(end + (rest.substr(end).starts_with(U"\r\n") ? 2 : 1), rest.size());
    lines.push_back(like(self, rest.substr(0, keep ? next : end)));
    rest.remove_prefix(next);
  }
  return Value::list(std::move(lines));
}

template <Side From>
Value partition(const Value& self, const Value& separator) {
  if (self.is(Kind::kByteArray) && !separator.is_text()) unsupported("such a separator");
  const TextView text = self.text();
  const Text& needle = peer(self, separator);
  if (needle.empty()) fail("ValueError", "the separator is empty");
  const std::size_t at = From == kLeft ? text.find(needle) : text.rfind(needle);
  if (at == kNowhere) {
    return Value::tuple({like(self, From == kLeft ? text : U""), like(self, U""),
                         like(self, From == kLeft ? U"" : text)});
  }
  return Value::tuple({like(self, text.substr(0, at)),
                       self.is(Kind::kBytes) ? separator : like(self, needle),
                       like(self, text.substr(at + needle.size()))});
}

Value replace(const Arguments& arguments) {
  if (!arguments.keywords.empty()) unsupported("a keyword that only Python 3.13 takes");
  const auto [self, old_part, new_part, most] = positional<3, 4>(arguments);
  const Text& needle = peer(self, old_part);
  const Text& replacement = peer(self, new_part);
  const TextView text = self.text();
  Text out;
  std::size_t done = 0;
  std::size_t at = 0;
  for (std::size_t left = limit_argument(most);
       left > 0 && (at = text.find(needle, at)) != kNowhere; --left) {
    out.append(text.substr(done, at - done)).append(replacement);
    check_length(out.size());
    done = at + needle.size();
    at += std::max<std::size_t>(needle.size(), 1);
  }
  return like(self, out.append(text.substr(done)));
}

Value join(const Value& self, const Value& iterable) {
  const std::vector<Value> parts = consume(iterable);
  Text out;
  for (const Value& part : parts) {
    if (&part != parts.data()) out += self.text();
    out += peer(self, part);
    check_length(out.size());
  }
  return guessed(like(self, out),
                 is_unordered(iterable) || std::ranges::any_of(parts, &Value::guess));
}

std::size_t padding(const Value& self, std::int64_t width) {
  if (width <= std::ssize(self.text())) return 0;
  check_length(static_cast<std::size_t>(width));
  return static_cast<std::size_t>(width) - self.text().size();
}

template <Side Padded>
Value pad(const Arguments& arguments) {
  const auto [self, width, filler] = positional<2, 3>(arguments);
  const std::int64_t size = size_argument(width);
  const Text fill = filler.known() ? peer(self, filler) : U" ";
  if (fill.size() != 1) fail("TypeError", "the fill is not one character");
  const std::size_t total = padding(self, size);
  const std::size_t half = total / 2 + (total & static_cast<std::size_t>(size) & 1);
  const std::size_t left = Padded == kBoth ? half : Padded == kLeft ? total : 0;
  return like(self, Text(left, fill[0]) + self.text() + Text(total - left, fill[0]));
}

Value zero_fill(const Value& self, const Value& width) {
  Text text = self.text();
  const bool sign = text.starts_with('+') || text.starts_with('-');
  return like(self, text.insert(sign ? 1 : 0, padding(self, size_argument(width)), '0'));
}

Value expand_tabs(const Arguments& arguments) {
  const auto [self, tab_size] = parameters<1>(arguments, {"", "tabsize"});
  const auto tab =
      static_cast<std::size_t>(tab_size.known() ? std::max(c_int_argument(tab_size), 0) : 8);
  Text out;
  std::size_t line_start = 0;
  for (const char32_t c : self.text()) {
    const std::size_t width = c != '\t' ? 1 : tab == 0 ? 0 : tab - (out.size() - line_start) % tab;
    check_length(out.size() + width);
    out.append(width, c == '\t' ? ' ' : c);
    if (c == '\n' || c == '\r') line_start = out.size();
  }
  return like(self, out);
}

constexpr Primitive kPrimitives[] = {
    BRANCHSEED_TEXT_METHOD("find", search<kLeft, false>),
    BRANCHSEED_TEXT_METHOD("rfind", search<kRight, false>),
    BRANCHSEED_TEXT_METHOD("index", search<kLeft, true>),
    BRANCHSEED_TEXT_METHOD("rindex", search<kRight, true>),
    BRANCHSEED_TEXT_METHOD("count", count),
    BRANCHSEED_TEXT_METHOD("startswith", test_affix<kLeft>),
    BRANCHSEED_TEXT_METHOD("endswith", test_affix<kRight>),
    BRANCHSEED_TEXT_METHOD("removeprefix", binary<remove_affix<kLeft>>),
    BRANCHSEED_TEXT_METHOD("removesuffix", binary<remove_affix<kRight>>),
    BRANCHSEED_TEXT_METHOD("strip", strip<kBoth>),
    BRANCHSEED_TEXT_METHOD("lstrip", strip<kLeft>),
    BRANCHSEED_TEXT_METHOD("rstrip", strip<kRight>),
    BRANCHSEED_TEXT_METHOD("split", split<kLeft>),
    BRANCHSEED_TEXT_METHOD("rsplit", split<kRight>),
    BRANCHSEED_TEXT_METHOD("splitlines", split_lines),
    BRANCHSEED_TEXT_METHOD("partition", binary<partition<kLeft>>),
    BRANCHSEED_TEXT_METHOD("rpartition", binary<partition<kRight>>),
    BRANCHSEED_TEXT_METHOD("replace", replace),
    BRANCHSEED_TEXT_METHOD("join", binary<join>),
    BRANCHSEED_TEXT_METHOD("center", pad<kBoth>),
    BRANCHSEED_TEXT_METHOD("ljust", pad<kRight>),
    BRANCHSEED_TEXT_METHOD("rjust", pad<kLeft>),
    BRANCHSEED_TEXT_METHOD("zfill", binary<zero_fill>),
    BRANCHSEED_TEXT_METHOD("expandtabs", expand_tabs),
};

}  // namespace

Primitives text_search_primitives() { return kPrimitives; }

}  // namespace branchseed::library
