// Steps from one text to another: case, stripping, replacing and padding.
#include <algorithm>
#include <map>

#include "rules/edits.h"
#include "rules/samples.h"
#include "rules/table.h"

namespace branchseed::rules {
namespace {

void carry(Attempt& a, const Text& wanted) {
  a.offer_texts(0, carried_back(text_of(a[0]), text_of(a.result()), wanted));
}

// The wanted text may hold filler that the step never gives, as in `len(s.upper()) == 3`.
void settle(Attempt& a, const Text& wanted) {
  if (a.empty()) a.approach(0, a.as_text(wanted));
}

void recase(Attempt& a, const Text& wanted) {
  carry(a, wanted);
  a.offer_texts(0, {swapped_case(wanted)});
  settle(a, wanted);
}

void strip(Attempt& a, const Text& wanted) {
  const bool left = a.method() != "rstrip";
  const bool right = a.method() != "lstrip";
  const Text set = a[1].is_text() ? a[1].text() : U" \t\n\r\v\f";
  const Text& text = text_of(a[0]);
  const std::size_t start = left ? std::min(text.find_first_not_of(set), text.size()) : 0;
  const std::size_t end = right ? std::max(text.find_last_not_of(set) + 1, start) : text.size();
  const Text before = text.substr(0, start);
  const Text after = text.substr(end);
  const Text pad = set.substr(0, 1);
  a.offer_texts(0, {before + wanted + after, wanted, wanted + before + after,
                    (left ? pad : Text()) + wanted + (right ? pad : Text())});
  if (!a.empty() || wanted.empty()) return;
  // What would be stripped survives between two other characters.
  const Text guard(1, set.find(kFiller) == Text::npos ? kFiller : '!');
  const auto guarded = [&](bool side, char32_t c) {
    return side && set.find(c) != Text::npos ? guard : Text();
  };
  a.approach(0, a.as_text(before + guarded(left, wanted.front()) + wanted +
                          guarded(right, wanted.back()) + after));
}

void remove_affix(Attempt& a, const Text& wanted) {
  const bool front = a.method() == "removeprefix";
  const Text& affix = text_of(a[1]);
  const Text whole = front ? affix + wanted : wanted + affix;
  const bool had = front ? text_of(a[0]).starts_with(affix) : text_of(a[0]).ends_with(affix);
  a.offer_texts(0, had ? Texts{whole, wanted} : Texts{wanted, whole});
}

void replace(Attempt& a, const Text& wanted) {
  const Text& old = text_of(a[1]);
  const Text& with = text_of(a[2]);
  carry(a, wanted);
  a.offer_texts(0, {replaced(wanted, with, old)});
  if (with.empty()) {
    // In the middle of what is new, it hides that from a test before the removal.
    const Text& had = text_of(a.result());
    const auto start =
        static_cast<std::size_t>(std::ranges::mismatch(wanted, had).in1 - wanted.begin());
    const std::size_t added = wanted.size() - std::min(wanted.size(), had.size());
    if (added > 1) a.offer_texts(0, {Text(wanted).insert(start + added / 2, old)});
    a.offer_texts(0, {wanted + old});
  }
  if (a.movable(2)) {
    const Texts kept = split_at(text_of(a[0]), old.empty() ? Text(1, 0) : old);
    const std::size_t rest = joined(kept, {}).size();
    if (kept.size() > 1 && wanted.size() >= rest) {
      const std::size_t each = (wanted.size() - rest) / (kept.size() - 1);
      a.offer_texts(2, {wanted.substr(kept.front().size(), each)});
    }
  }
  settle(a, wanted);
}

void translate(Attempt& a, const Text& wanted) {
  std::map<char32_t, char32_t> sources;
  const Text& bytes = text_of(a[1]);
  for (char32_t c = 0; c < bytes.size() && c <= 0xFF; ++c) {
    if (bytes[c] != c) sources.emplace(bytes[c], c);
  }
  Text expanded = wanted;
  if (a[1].is(Kind::kDict) && a.text_kind() == Kind::kStr) {
    for (const auto& [key, image] : a[1].table().entries()) {
      const auto from = amount(key);
      if (!from) continue;
      const auto source = static_cast<char32_t>(*from);
      const auto code = amount(image);
      const Text to = code ? Text{static_cast<char32_t>(*code)} : text_of(image);
      if (to.size() == 1) sources.emplace(to.front(), source);
      if (to.size() > 1) expanded = replaced(expanded, to, {&source, 1});
    }
  }
  carry(a, wanted);
  for (Text text : {wanted, expanded}) {
    for (char32_t& c : text) c = sources.contains(c) ? sources[c] : c;
    a.offer_texts(0, {text});
  }
  a.offer_texts(0, {expanded});
  settle(a, wanted);
}

void pad(Attempt& a, const Text& wanted) {
  const bool zeros = a.method() == "zfill";
  const Text fill = zeros ? U"0" : a[2].is_text() ? a[2].text() : U" ";
  const std::size_t sign = zeros && (wanted.starts_with('-') || wanted.starts_with('+')) ? 1 : 0;
  Text core = wanted;
  if (a.method() != "ljust") core.erase(sign, wanted.find_first_not_of(fill, sign) - sign);
  if (a.method() == "ljust" || a.method() == "center") core.erase(core.find_last_not_of(fill) + 1);
  a.offer_texts(0, {core, wanted});
  a.offer(1, integer(wanted.size()));
  a.offer({{0, a.as_text(core)}, {1, integer(wanted.size())}});
  settle(a, wanted);
}

void expand_tabs(Attempt& a, const Text& wanted) {
  carry(a, wanted);
  settle(a, wanted);
}

constexpr Rule kRules[] = {
    {"text.lower text.upper str.casefold text.swapcase text.title text.capitalize",
     textual<recase>},
    {"text.strip text.lstrip text.rstrip", textual<strip>},
    {"text.removeprefix text.removesuffix", textual<remove_affix>},
    {"text.replace", textual<replace>},
    {"text.translate", textual<translate>},
    {"text.zfill text.ljust text.rjust text.center", textual<pad>},
    {"text.expandtabs", textual<expand_tabs>},
};

}  // namespace

Rules text_rules() { return kRules; }

}  // namespace branchseed::rules
