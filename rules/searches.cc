// Looking for a part of a text or a sequence: affixes, find, index and count.
#include <algorithm>

#include "rules/edits.h"
#include "rules/samples.h"
#include "rules/table.h"

namespace branchseed::rules {
namespace {

// The receiver, cut at the `start` and `end` arguments. A scanner's cursor may be past the end.
class Window {
 public:
  explicit Window(const Attempt& a) {
    const Text& text = text_of(a[0]);
    const auto size = static_cast<std::int64_t>(text.size());
    const auto position = [&](const Value& bound, std::int64_t otherwise) {
      const std::int64_t n = offset(bound).value_or(otherwise);
      return static_cast<std::size_t>(n < 0 ? std::max<std::int64_t>(n + size, 0) : n);
    };
    const std::size_t start = position(a[2], 0);
    const std::size_t end = std::max(start, position(a[3], size));
    before_ = padded(text.substr(0, start), start);
    inside_ = text.substr(std::min(start, text.size()), end - start);
    after_ = text.substr(std::min(end, text.size()));
    // An end that counts from the back hides that many characters, however short the text is.
    if (const auto back = offset(a[3]); back && *back < 0) after_ = padded(after_, -*back);
  }

  const Text& inside() const { return inside_; }
  std::size_t start() const { return before_.size(); }

  void offer(Attempt& a, const Texts& insides, std::string_view kind = {}) const {
    for (const Text& text : insides) a.offer(0, a.as_text(before_ + text + after_), kind);
  }
  void approach(Attempt& a, const Text& text) const {
    a.approach(0, a.as_text(before_ + text + after_));
  }

 private:
  Text before_;
  Text inside_;
  Text after_;
};

Texts affixes_of(const Value& argument) {
  Texts affixes;
  for (const Value& each : argument.is(Kind::kTuple) ? argument.items() : Values{argument}) {
    if (each.is_text()) affixes.push_back(each.text());
  }
  return affixes;
}

void add_affix(Attempt& a, const Window& window, bool front) {
  const Texts affixes = affixes_of(a[1]);
  const std::string_view kind = front ? "prefix" : "suffix";
  std::vector<Texts> ways;
  for (const Text& affix : affixes) {
    ways.push_back(front ? with_text_at(window.inside(), 0, affix)
                         : with_suffix(window.inside(), affix));
  }
  // Every affix of a tuple gets its best edit before any gets its second.
  a.set_room(std::clamp(affixes.size(), capacity::kRewritesPerRule, capacity::kMembersPerRule));
  for (std::size_t rank = 0; rank < capacity::kRewritesPerRule; ++rank) {
    for (const Texts& edits : ways) {
      if (rank < edits.size()) window.offer(a, {edits[rank]}, kind);
    }
  }
}

void remove_affix(Attempt& a, const Window& window, bool front) {
  const Text& text = window.inside();
  for (const Text& affix : affixes_of(a[1])) {
    if (front ? text.starts_with(affix) : text.ends_with(affix)) {
      window.offer(a, spoiled_at(text, front ? 0 : text.size() - affix.size(), affix.size()),
                   "other");
    }
  }
  window.offer(a, {text, front ? U'!' + text : text + U'!', Text()}, "other");
}

void affix(Attempt& a, bool wanted) {
  const bool front = a.method() == "startswith";
  const Window window(a);
  if (a.movable(0)) wanted ? add_affix(a, window, front) : remove_affix(a, window, front);
  const Text& text = window.inside();
  if (a.movable(1) && wanted) {
    const std::size_t one = std::min<std::size_t>(text.size(), 1);
    a.offer_texts(1, {text.substr(front ? 0 : text.size() - one, one), text, Text()},
                  front ? "prefix" : "suffix");
  } else if (a.movable(1)) {
    a.offer_texts(1, altered(text_of(a[1])), "other");
    a.offer_texts(1, {text + kFiller}, "other");
  }
  if (const std::size_t at = text_of(a[0]).find(text_of(a[1])); wanted && at != Text::npos) {
    a.offer(2, integer(at), "prefix");
  }
}

// What is searched for: a text, or one byte given as a number.
std::optional<Text> needle_of(const Attempt& a) {
  if (a[1].is_text()) return a[1].text();
  const auto byte = amount(a[1]);
  if (!byte || *byte > 0xFF || a.text_kind() == Kind::kStr) return std::nullopt;
  return Text{static_cast<char32_t>(*byte)};
}

void needle_at(Attempt& a, std::int64_t position) {
  const Text& text = text_of(a[0]);
  if (position < 0) return a.offer_texts(1, altered(text_of(a[1])));
  if (static_cast<std::size_t>(position) >= text.size()) return;
  a.offer_texts(1, {text.substr(position, 1), text.substr(position)});
}

void position_in_text(Attempt& a, const Value& wanted) {
  const auto position = offset(wanted);
  if (!position) return;
  const Window window(a);
  if (const auto needle = needle_of(a); needle && a.movable(0)) {
    const Text& text = window.inside();
    const Texts cleared = without_fragment(text, *needle);
    if (*position < 0) {
      window.offer(a, cleared);
    } else if (static_cast<std::size_t>(*position) >= window.start()) {
      const std::size_t at = *position - window.start();
      // A needle that is there already can be pushed to its place.
      const std::size_t now =
          a.method().starts_with('r') ? text.rfind(*needle) : text.find(*needle);
      if (now < at) window.offer(a, {padded(text.substr(0, now), at) + text.substr(now)});
      window.offer(a, with_text_at(text, at, *needle));
      if (!cleared.empty()) window.offer(a, with_text_at(cleared.front(), at, *needle));
      window.offer(a, {Text(at, 'x') + *needle});
    }
    // `find(...) >= 0` asks for position 0, but any position will do.
    if (*position >= 0 && text.find(*needle) == Text::npos) {
      for (const Text& each : with_fragment(text, *needle)) window.approach(a, each);
    }
  }
  if (a.movable(1)) needle_at(a, *position);
}

void count_in_text(Attempt& a, const Value& wanted) {
  const auto count = amount(wanted);
  const auto needle = needle_of(a);
  if (!count || !needle || needle->empty()) return;
  if (*count * needle->size() > capacity::kSeedLength) return;
  const Window window(a);
  Texts parts = split_at(window.inside(), *needle);
  if (parts.size() > *count + 1) {
    const Texts surplus(parts.begin() + static_cast<std::ptrdiff_t>(*count), parts.end());
    parts.resize(*count + 1);
    for (const Text& gap : {Text(), Text(needle->size(), 'x')}) {
      parts.back() = joined(surplus, gap);
      window.offer(a, {joined(parts, *needle)});
    }
    parts.back() = surplus.front();
    return window.offer(a, {joined(parts, *needle)});
  }
  const std::size_t gaps = *count + 2 - parts.size();
  const Text bare = joined(Texts(gaps), *needle);
  const Text spaced = joined(Texts(gaps, U"1"), *needle).substr(1);
  const Text& text = window.inside();
  const std::size_t middle = std::min(text.find(*needle), text.size() / 2);
  window.offer(a, {text + bare, padded(text, 1) + spaced, Text(text).insert(middle, bare),
                   bare + text, joined(Texts(*count + 1, U"x"), *needle)});
}

Value sequence_of(const Attempt& a, Values items) {
  return Value::collection(a.name().starts_with("tuple.") ? Kind::kTuple : Kind::kList,
                           std::move(items));
}

void position_in_sequence(Attempt& a, const Value& wanted) {
  const auto position = amount(wanted);
  if (!position) return;
  if (*position < length_of(a[0])) a.offer(1, items_of(a[0])[*position]);
  if (!a.movable(0) || !a[1].known()) return;
  Values items = items_of(without(a[0], a[1]));
  if (items.size() < *position) items.resize(*position, neighbours(a[1]).front());
  items.insert(items.begin() + static_cast<std::ptrdiff_t>(*position), a[1]);
  a.offer(0, sequence_of(a, std::move(items)));
}

void count_in_sequence(Attempt& a, const Value& wanted) {
  const auto count = amount(wanted);
  if (!count) return;
  if (a.movable(0) && a[1].known()) {
    Values items;
    std::size_t kept = 0;
    for (const Value& item : items_of(a[0])) {
      if (!gives(item, a[1]) || kept++ < *count) items.push_back(item);
    }
    if (kept < *count) items.insert(items.end(), *count - kept, a[1]);
    a.offer(0, sequence_of(a, std::move(items)));
  }
  if (a.movable(1)) a.offer_each(1, *count == 0 ? outsiders(items_of(a[0]), a[1]) : items_of(a[0]));
}

constexpr Rule kRules[] = {
    {"text.startswith text.endswith", condition<affix>},
    {"text.find text.rfind text.index text.rindex", position_in_text},
    {"text.count", count_in_text},
    {"list.index tuple.index", position_in_sequence},
    {"list.count tuple.count", count_in_sequence},
};

}  // namespace

Rules search_rules() { return kRules; }

}  // namespace branchseed::rules
