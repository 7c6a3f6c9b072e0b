#include "rules/edits.h"

#include <algorithm>

#include "value/characters.h"

namespace branchseed::rules {
namespace {

constexpr std::size_t kSeams = 4;

struct Run {
  std::size_t start = 0;
  std::size_t size = 0;
};

// The longest run of a filler. A lone one counts only if it is the whole text, not part of a word.
Run longest_filling(TextView text) {
  Run best;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_not_of(text[start], start), text.size());
    const bool filler = text[start] == kFiller || text[start] == 'A' || text[start] == '1';
    if (filler && end - start > best.size) best = {start, end - start};
    start = end;
  }
  return best.size > 1 || text.size() == 1 ? best : Run{};
}

// Inner positions where two earlier edits may have met: changes of class, from the middle outwards.
std::vector<std::size_t> seams(TextView text) {
  const auto class_of = [](char32_t c) {
    return ascii::is_upper(c) ? U'A' : ascii::is_alpha(c) ? U'a' : ascii::is_digit(c) ? U'0' : c;
  };
  std::vector<std::size_t> found;
  for (std::size_t i = 1; i < text.size(); ++i) found.push_back(i);
  const auto rank = [&](std::size_t i) {
    const std::size_t distance = std::max(2 * i, text.size()) - std::min(2 * i, text.size());
    return std::tuple(i != text.size() / 2 && class_of(text[i - 1]) == class_of(text[i]), distance,
                      i);
  };
  const auto kept = static_cast<std::ptrdiff_t>(std::min(found.size(), kSeams));
  std::ranges::partial_sort(found, found.begin() + kept, {}, rank);
  found.resize(kept);
  return found;
}

Text spliced(Text text, std::size_t at, std::size_t count, TextView with) {
  return text.replace(at, count, with);
}

std::size_t common_prefix(TextView a, TextView b) {
  return static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

// Other characters, the first of them of the same class.
Text substitutes(char32_t c) {
  Text found = ascii::is_digit(c) ? U"10x!" : ascii::is_upper(c) ? U"XYx0!" : U"xy0!";
  std::erase(found, c);
  return found;
}

}  // namespace

char32_t filler_for(TextView text) {
  if (text.empty()) return kFiller;
  if (std::ranges::all_of(text, ascii::is_digit)) return '1';
  if (text.find_first_not_of(U" \t\r\n") == TextView::npos) return ' ';
  const bool is_upper =
      std::ranges::any_of(text, ascii::is_upper) && std::ranges::none_of(text, ascii::is_lower);
  return is_upper ? 'A' : kFiller;
}

Text padded(Text text, std::size_t length) {
  if (text.size() < length) text.resize(length, filler_for(text));
  return text;
}

Text reversed(Text text) {
  std::ranges::reverse(text);
  return text;
}

Texts split_at(TextView text, TextView separator) {
  Texts parts;
  for (std::size_t at = text.find(separator); at != TextView::npos; at = text.find(separator)) {
    parts.emplace_back(text.substr(0, at));
    text.remove_prefix(at + separator.size());
  }
  parts.emplace_back(text);
  return parts;
}

Text joined(const Texts& parts, TextView separator) {
  Text text;
  for (const Text& part : parts) {
    if (&part != &parts.front()) text += separator;
    text += part;
    if (text.size() > capacity::kSeedLength) throw Unsupported{"too long a seed"};
  }
  return text;
}

Text replaced(TextView text, TextView old, TextView with) {
  return old.empty() ? Text(text) : joined(split_at(text, old), with);
}

Text swapped_case(Text text) {
  for (char32_t& c : text) c ^= ascii::is_alpha(c) ? 0x20U : 0U;
  return text;
}

Texts with_text_at(const Text& text, std::size_t position, const Text& part) {
  const Text before = padded(text.substr(0, position), position);
  const Text rest = text.substr(std::min(position, text.size()));
  const std::size_t shared = common_prefix(rest, part);
  if (shared == part.size()) return {before + rest};
  const Text overwritten = spliced(rest, 0, part.size(), part);
  const Run filling = longest_filling(rest);
  Texts found;
  if (filling.start <= shared && filling.start + filling.size >= part.size()) {
    found.push_back(overwritten);
  } else if (filling.start >= shared && filling.size >= part.size() - shared) {
    found.push_back(part + spliced(rest, filling.start, part.size() - shared, {}).substr(shared));
  }
  found.insert(found.end(), {part + rest.substr(shared), overwritten, part + rest});
  // What ends the part may already begin the text.
  for (std::size_t overlap = std::min(part.size(), rest.size()); overlap > 0; --overlap) {
    if (!part.ends_with(TextView(rest).substr(0, overlap))) continue;
    found.push_back(part + rest.substr(overlap));
    break;
  }
  found.push_back(part);
  for (Text& each : found) each.insert(0, before);
  // What is there may be wanted at the end.
  if (rest.empty() && !text.empty()) found.push_back(before + part + text);
  return found;
}

Texts with_suffix(const Text& text, const Text& suffix) {
  Texts found = with_text_at(reversed(text), 0, reversed(suffix));
  for (Text& each : found) each = reversed(std::move(each));
  return found;
}

Texts with_fragment(const Text& text, const Text& fragment) {
  if (text.find(fragment) != Text::npos) return {text};
  Texts found;
  if (const Run run = longest_filling(text); run.size >= fragment.size()) {
    const std::size_t at = run.start + (run.size - fragment.size()) / 2;
    found.push_back(spliced(text, at, fragment.size(), fragment));
  }
  found.push_back(text + fragment);
  const std::vector<std::size_t> inner = seams(text);
  if (!inner.empty()) found.push_back(spliced(text, inner.front(), 0, fragment));
  found.push_back(fragment + text);
  if (text.size() >= fragment.size()) {
    const std::size_t spare = text.size() - fragment.size();
    found.push_back(spliced(text, (spare + 1) / 2, fragment.size(), fragment));
  }
  for (const std::size_t at : inner) found.push_back(spliced(text, at, 0, fragment));
  // A separator is mostly wanted with something on either side.
  found.push_back(padded(text, 1) + fragment + filler_for(text));
  return found;
}

Texts without_fragment(const Text& text, const Text& fragment) {
  if (fragment.empty()) return {};
  const Text broken =
      spliced(fragment, fragment.size() - 1, 1, {substitutes(fragment.back()).data(), 1});
  return {replaced(text, fragment, broken), replaced(text, fragment, {}),
          text.substr(0, text.find(fragment)), Text()};
}

Texts with_length(const Text& text, std::size_t length) {
  if (length == text.size()) return {text};
  const Run run = longest_filling(text);
  Texts found;
  if (length < text.size()) {
    const std::size_t extra = text.size() - length;
    if (run.size >= extra) found.push_back(spliced(text, run.start, extra, {}));
    for (const std::size_t at : {length, (length + 1) / 2, std::size_t{0}}) {
      found.push_back(spliced(text, at, extra, {}));
    }
    return found;
  }
  const std::size_t extra = length - text.size();
  const Text filling(extra, filler_for(text));
  if (run.size > 0) found.push_back(spliced(text, run.start, 0, Text(extra, text[run.start])));
  found.push_back(text + filling);
  if (text.empty()) return {filling, Text(extra, '1'), Text(extra, 'A'), Text(extra, ' ')};
  const std::vector<std::size_t> inner = seams(text);
  if (!inner.empty()) found.push_back(spliced(text, inner.front(), 0, filling));
  found.push_back(text + Text(extra, text.back()));
  found.push_back(filling + text);
  for (const std::size_t at : inner) found.push_back(spliced(text, at, 0, filling));
  return found;
}

Texts altered(const Text& text) {
  if (text.empty()) return {U"a", U"A", U" ", U"1", U"!"};
  const std::size_t last = text.size() - 1;
  const Text others = substitutes(text.back());
  Texts found = {spliced(text, last, 1, {&others.front(), 1}), text + filler_for(text),
                 swapped_case(text), text + U' ',
                 spliced(text, 0, 1, substitutes(text.front()).substr(0, 1))};
  for (const char32_t c : others) found.push_back(spliced(text, last, 1, {&c, 1}));
  found.insert(found.end(), {text.substr(0, last), Text()});
  std::erase(found, text);
  return found;
}

Texts spoiled_at(const Text& text, std::size_t position, std::size_t length) {
  if (length == 0 || position + length > text.size()) return {};
  Texts found;
  for (const std::size_t at : {position + length - 1, position}) {
    found.push_back(spliced(text, at, 1, substitutes(text[at]).substr(0, 1)));
  }
  for (const std::size_t at : {position, position + length}) {
    found.push_back(spliced(text, at, 0, substitutes(text[position]).substr(0, 1)));
  }
  found.push_back(spliced(text, position, length, {}));
  found.push_back(spliced(text, position, length, U"!"));
  return found;
}

Texts carried_back(const Text& source, const Text& result, const Text& wanted) {
  const std::size_t head = common_prefix(result, wanted);
  const std::size_t tail =
      common_prefix(reversed(result.substr(head)), reversed(wanted.substr(head)));
  const std::size_t removed = result.size() - head - tail;
  const TextView inserted = TextView(wanted).substr(head, wanted.size() - head - tail);
  Texts found;
  if (tail + removed <= source.size()) {
    found.push_back(spliced(source, source.size() - tail - removed, removed, inserted));
  }
  if (head + removed <= source.size()) found.push_back(spliced(source, head, removed, inserted));
  found.push_back(wanted);
  return found;
}

}  // namespace branchseed::rules
