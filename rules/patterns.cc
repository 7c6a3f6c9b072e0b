// Subjects for a regular expression: matching, finding all, splitting and substituting.
#include <algorithm>

#include "evaluator/library/regex_objects.h"
#include "rules/edits.h"
#include "rules/samples.h"
#include "rules/splits.h"
#include "rules/table.h"
#include "value/regex/generator.h"

namespace branchseed::rules {
namespace {

using regex::Mode;

// The pattern and subject of a call, whether it is to the module or to a compiled pattern.
class Call {
 public:
  explicit Call(Attempt& a) : a_(a), slot_(a.method().starts_with("sub") ? 2 : 1) {
    const bool compiled = a.name().starts_with("re.Pattern.");
    const bool counted = slot_ == 2 || a.method() == "split";
    const Value flags = compiled ? Value() : a.option(slot_ + (counted ? 2 : 1), "flags");
    pattern_ = regex::Pattern::compile(a[0], static_cast<std::uint32_t>(amount(flags).value_or(0)));
    const Text text = a[slot_].is(kind()) ? a[slot_].text() : Text();
    const std::size_t pos = compiled && !counted ? amount(a.option(2, "pos")).value_or(0) : 0;
    before_ = padded(text.substr(0, pos), pos);
    rest_ = text.substr(std::min(pos, text.size()));
  }

  const regex::Regex& regex() const { return pattern_.as<regex::Pattern>()->regex(); }
  Kind kind() const { return regex().bytes() ? Kind::kBytes : Kind::kStr; }
  const Text& rest() const { return rest_; }  // The subject from `pos` on.

  // These deal in texts that stand in place of rest().
  Texts fitting(Mode mode, const Text& like, std::size_t limit = capacity::kRegexSamples) const {
    return trimmed(regex::fitting(regex(), {mode, before_, like, {}, {}, limit}));
  }
  Texts fitting_at_this_length(Mode mode) const {
    const regex::Wish length{.want = regex::Wish::Want::kLength, .length = rest_.size()};
    return trimmed(regex::fitting(regex(), {mode, before_, rest_, {length}, {}, 1}));
  }
  Texts missing(Mode mode) const {
    return trimmed(regex::near_misses(regex(), {mode, before_, rest_}));
  }
  void offer(const Texts& texts, std::string_view label = {}) const {
    for (const Text& text : texts) a_.offer(slot_, Value::text(kind(), before_ + text), label);
  }
  void approach(const Text& text) const { a_.approach(slot_, Value::text(kind(), before_ + text)); }

  // A text that is one match, and not an empty one.
  std::optional<Text> sample() const {
    const regex::Wish filled{.want = regex::Wish::Want::kFilled};
    const Texts found = regex::fitting(regex(), {Mode::kSearch, {}, {}, {filled}, {}, 1});
    return found.empty() ? std::nullopt : std::optional(found.front());
  }

  // A character that keeps two matches apart.
  Text gap() const {
    for (const char32_t c : TextView(U" ,a\n")) {
      const auto found = regex::try_run(regex(), Text{c}, Mode::kSearch, 0);
      if (!found || found->whole().size() == 0) return {c};
    }
    return {};
  }

 private:
  Texts trimmed(Texts texts) const {
    for (Text& text : texts) text.erase(0, before_.size());
    return texts;
  }

  Attempt& a_;
  std::size_t slot_;
  Value pattern_;
  Text before_;
  Text rest_;
};

void make_match(const Call& call, Mode mode) {
  const Text& rest = call.rest();
  if (!rest.empty()) {
    const Texts plain = mode == Mode::kFullMatch ? Texts() : call.fitting(mode, {}, 1);
    const Texts alike = call.fitting(mode, rest, 2);
    const Texts as_long = call.fitting_at_this_length(mode);
    call.offer({rest}, "pattern");
    // Mere filler is there for its length.
    if (rest.find_first_not_of(kFiller) == Text::npos) call.offer(as_long, "pattern");
    if (!plain.empty() && mode == Mode::kSearch) call.offer({rest + plain.front()}, "pattern");
    if (!alike.empty() && mode != Mode::kFullMatch) {
      call.offer({alike.front() + rest.substr(std::min(alike.front().size(), rest.size()))},
                 "pattern");
    }
    if (!plain.empty()) call.offer({plain.front() + rest}, "pattern");
    call.offer(alike, "pattern");
    call.offer(as_long, "pattern");
  }
  call.offer(call.fitting(mode, {}), "pattern");
}

void match(Attempt& a, const Value& wanted) {
  if (const auto* model = wanted.as<regex::Match>()) {
    a.approach(1, model->query().subject);
    return;
  }
  const bool found = asks_for_match(wanted);
  if (a.movable(1) && !is_vague(a[0])) {
    const Call call(a);
    Mode mode = a.method() == "search" ? Mode::kSearch : Mode::kMatch;
    if (a.method() == "fullmatch") mode = Mode::kFullMatch;
    found ? make_match(call, mode) : call.offer(call.missing(mode), "other");
  }
  if (a.movable(0) && a[1].is_text() && !a.name().starts_with("re.Pattern.")) {
    const Value literal = Value::text(a[1].kind(), found ? a[1].text() : a[1].text() + kFiller);
    a.offer(0, compute("re.escape", {literal}), found ? "pattern" : "other");
  }
}

void match_count(Attempt& a, const Call& call, std::size_t count) {
  const std::vector<regex::Captures> present = call.regex().all(call.rest());
  if (count == 0) {
    call.offer(call.missing(Mode::kSearch), "other");
  } else if (count < present.size()) {
    call.approach(call.rest().substr(0, present[count].whole().start));
  } else if (const auto sample = call.sample()) {
    const Text added = joined(Texts(count - present.size(), *sample), call.gap());
    call.approach(call.rest().empty() ? added : call.rest() + call.gap() + added);
    if (count > 1) return;
    for (const Text& text : call.fitting(Mode::kSearch, {})) {
      if (!a.full()) call.approach(text);
    }
  }
}

// `before`, and then a match for which findall lists this item.
std::optional<Text> listing(const Call& call, const Text& before, const Value& item) {
  const Texts texts = item.is_text() ? Texts{item.text()} : parts_of(item);
  regex::Request request{.mode = Mode::kMatch, .before = before, .limit = 1};
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const std::size_t group = call.regex().tree().groups() == 0 ? 0 : i + 1;
    if (!texts[i].empty()) request.wishes.push_back({group, regex::Wish::Want::kText, texts[i]});
  }
  const Texts found = regex::fitting(call.regex(), request);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

void list_items(Attempt& a, const Call& call, const Values& items) {
  const Values listed = items_of(a.result());
  const std::vector<regex::Captures> present = call.regex().all(call.rest());
  const auto changed = std::ranges::mismatch(listed, items, gives).in1 - listed.begin();
  if (const std::size_t i = changed; i < std::min(items.size(), present.size())) {
    const regex::Span span = present[i].whole();
    const auto text = listing(call, call.rest().substr(0, span.start), items[i]);
    if (text) call.offer({*text + call.rest().substr(span.end)});
  }
  if (items.empty() || items.size() > capacity::kMembersPerRule) return;
  Texts matches;
  for (const Value& item : items) {
    const auto text = listing(call, {}, item);
    if (!text) return;
    matches.push_back(*text);
  }
  call.offer({joined(matches, call.gap())});
}

void find_all(Attempt& a, const Value& wanted) {
  const Call call(a);
  if (!wanted.is_sequence()) return match_count(a, call, asks_for_match(wanted) ? 1 : 0);
  const Values& items = wanted.items();
  const Text& subject = text_of(a[1]);
  for (const Value& item : items) {
    const auto* edited = item.as<regex::Match>();
    if (edited != nullptr && edited->query().subject.text() != subject) {
      a.approach(1, edited->query().subject);
    }
  }
  if (!a.empty()) return;
  if (a.method() == "findall") list_items(a, call, items);
  if (a.empty()) match_count(a, call, items.size());
}

void split(Attempt& a, const Value& wanted) {
  if (!wanted.is_sequence()) return;
  const Call call(a);
  Texts parts = parts_of(wanted);
  const std::optional<Text> separator = call.sample();
  // With groups, the list holds the separators too.
  if (call.regex().tree().groups() > 0) call.offer({joined(parts, {})});
  if (separator) call.offer({with_parts(call.rest(), parts_of(a.result()), parts, *separator)});
  call.offer({joined(parts, separator.value_or(Text()))});
  if (!a.empty() || !separator) return;
  for (Text& part : parts) part = part.empty() ? call.gap() : part;
  call.approach(joined(parts, *separator));
}

void substitute(Attempt& a, const Value& wanted) {
  const Call call(a);
  const bool counted = a.method() == "subn";
  if (counted && (!wanted.is_sequence() || wanted.items().size() != 2)) return;
  const Values now = counted ? items_of(a.result()) : Values{a.result()};
  const Value& goal = counted ? wanted.items()[0] : wanted;
  if (counted && (now.empty() || !gives(now[1], wanted.items()[1]))) {
    if (const auto count = amount(wanted.items()[1])) match_count(a, call, *count);
    return;
  }
  if (!goal.is_text()) return;
  call.offer(carried_back(call.rest(), text_of(now[0]), goal.text()));
  if (const auto sample = call.sample()) {
    call.offer({replaced(goal.text(), text_of(a[1]), *sample), goal.text() + *sample});
    if (a.empty()) call.approach(goal.text() + *sample);
  }
  if (a.empty()) call.approach(goal.text());
}

void escape(Attempt& a, const Text& wanted) {
  Text plain;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    plain += wanted[i] == '\\' && i + 1 < wanted.size() ? wanted[++i] : wanted[i];
  }
  a.approach(0, a.as_text(plain));
}

constexpr Rule kRules[] = {
    {"re.match re.fullmatch re.search re.Pattern.match re.Pattern.fullmatch re.Pattern.search",
     match},
    {"re.findall re.finditer re.Pattern.findall re.Pattern.finditer", find_all},
    {"re.split re.Pattern.split", split},
    {"re.sub re.subn re.Pattern.sub re.Pattern.subn", substitute},
    {"re.escape", textual<escape>},
};

}  // namespace

Rules pattern_rules() { return kRules; }

}  // namespace branchseed::rules
