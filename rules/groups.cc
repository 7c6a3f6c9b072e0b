// What a match captured. Each answer is a new Match, whose subject the rule of the call that
// matched hands on.
#include <algorithm>

#include "evaluator/library/regex_objects.h"
#include "rules/samples.h"
#include "rules/table.h"
#include "value/regex/generator.h"

namespace branchseed::rules {
namespace {

using regex::Match;
using regex::Wish;
using Want = Wish::Want;
using Wishes = std::vector<Wish>;

class Rematch {
 public:
  Rematch(Attempt& a, const Match& match) : a_(a), match_(match) {}

  // Offers matches that meet the wishes and otherwise stay like this one, and says if any did.
  bool offer(const Wishes& wishes, std::size_t limit = 3) {
    const std::size_t before = a_.count();
    if (const auto text = spliced(wishes)) try_subject(*text, wishes);
    const regex::Span span = match_.captures().whole();
    regex::Request request{.mode = query().mode, .wishes = wishes, .limit = limit};
    request.before = subject().substr(0, span.start);
    for (std::size_t i = 1; i < match_.captures().groups.size(); ++i) {
      const Value kept = match_.group(i);
      if (kept.is_text() && !overlaps(i, wishes)) {
        request.habits.push_back({i, Want::kText, kept.text()});
      }
    }
    for (const bool habitual : {true, false}) {
      if (!habitual && (a_.count() > before || request.habits.empty())) break;
      if (!habitual) request.habits.clear();
      for (const Text& text : regex::fitting(query().regex(), request)) {
        if (!try_subject(text + subject().substr(span.end), wishes)) try_subject(text, wishes);
      }
    }
    return a_.count() > before;
  }

  bool try_subject(const Text& text, const Wishes& wishes = {}) {
    if (std::ranges::find(seen_, text) != seen_.end()) return false;
    regex::Query next = query();
    next.subject = Value::text(query().subject.kind(), text);
    next.endpos =
        query().endpos == subject().size() ? text.size() : std::min(next.endpos, text.size());
    const auto found = regex::try_run(next.regex(), next.visible(), next.mode, search_start());
    const auto met = [&](const Wish& wish) { return wish.met(text, *found); };
    if (!found || !std::ranges::all_of(wishes, met)) return false;
    seen_.push_back(text);
    return a_.approach(0, library::make<Match>(std::move(next), *found));
  }

  const Text& subject() const { return query().subject.text(); }

 private:
  const regex::Query& query() const { return match_.query(); }

  // A later match of finditer is not the first that a search from `pos` finds.
  std::size_t search_start() const {
    const std::size_t start = match_.captures().whole().start;
    const auto first =
        regex::try_run(query().regex(), query().visible(), query().mode, query().pos);
    return first && first->whole().start < start ? start : query().pos;
  }

  // Whether the group holds a group that is wished to change, or lies in one.
  bool overlaps(std::size_t group, const Wishes& wishes) const {
    const regex::Span own = *match_.captures().groups[group];
    return std::ranges::any_of(wishes, [&](const Wish& wish) {
      const auto& other = match_.captures().groups[wish.group];
      return wish.group == group || (other && own.start < other->end && other->start < own.end);
    });
  }

  // The subject with one group's text exchanged, and all else as it is.
  std::optional<Text> spliced(const Wishes& wishes) const {
    if (wishes.size() != 1 || wishes[0].want != Want::kText) return std::nullopt;
    const auto& span = match_.captures().groups[wishes[0].group];
    if (!span) return std::nullopt;
    return Text(subject()).replace(span->start, span->size(), wishes[0].text);
  }

  Attempt& a_;
  const Match& match_;
  Texts seen_;
};

// What to ask of a group so that it gives this value. `absent` is what a missing group gives.
Wish wish_for(std::size_t group, const Value& wanted, const Value& absent) {
  if (wanted.is(Kind::kNone) || (!absent.is_text() && same(wanted, absent))) {
    return {group, Want::kAbsent};
  }
  if (wanted.is_text()) return {group, Want::kText, wanted.text()};
  return {group, is_true(wanted) ? Want::kFilled : Want::kAbsent};
}

// A wanted text is often only a stand-in for a true one, or for one of its length.
Wish loosened(const Wish& wish, const Match& match, bool keep_length) {
  if (wish.want != Want::kText) return wish.want == Want::kFilled ? Wish{wish.group} : wish;
  if (wish.text.empty()) return {wish.group, Want::kAbsent};
  const bool resize = keep_length && wish.text.size() != text_of(match.group(wish.group)).size();
  return {wish.group, resize ? Want::kLength : Want::kFilled, {}, wish.text.size()};
}

void capture(Attempt& a, const Match& match, const std::vector<std::size_t>& groups,
             const Values& wanted, const Value& absent) {
  if (groups.size() != wanted.size()) return;
  Wishes wishes;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (groups.size() == 1 || !gives(match.group(groups[i], absent), wanted[i])) {
      wishes.push_back(wish_for(groups[i], wanted[i], absent));
    }
  }
  Rematch rematch(a, match);
  if (rematch.offer(wishes)) return;
  for (const bool keep_length : {true, false}) {
    Wishes looser;
    for (const Wish& wish : wishes) looser.push_back(loosened(wish, match, keep_length));
    if (rematch.offer(looser)) return;
  }
}

void group(Attempt& a, const Value& wanted) {
  const auto* match = a[0].as<Match>();
  if (match == nullptr || !a.movable(0)) return;
  std::vector<std::size_t> groups;
  for (std::size_t i = 1; i < a.size(); ++i) groups.push_back(match->index(a[i]));
  if (groups.empty()) groups.push_back(0);
  capture(a, *match, groups, groups.size() == 1 ? Values{wanted} : items_of(wanted), Value::none());
}

void all_groups(Attempt& a, const Value& wanted) {
  const auto* match = a[0].as<Match>();
  if (match == nullptr) return;
  std::vector<std::size_t> groups;
  if (wanted.is(Kind::kDict)) {
    for (const Value& name : items_of(wanted)) groups.push_back(match->index(name));
  } else {
    for (std::size_t i = 1; i < match->captures().groups.size(); ++i) groups.push_back(i);
  }
  const Value& given = a.option(1, "default");
  capture(a, *match, groups, wanted.is(Kind::kDict) ? values_of(wanted) : items_of(wanted),
          given.known() ? given : Value::none());
}

struct Edge {
  std::size_t group;
  bool start;
  std::size_t target;
};

// Brings one end of a group to its place by changing what stands before the whole match.
void shift(const Attempt& a, Rematch& rematch, const regex::Query& query, const Text& text,
           Edge edge) {
  const auto found = regex::try_run(query.regex(), text, query.mode, query.pos);
  if (!found || !found->groups[edge.group]) return;
  const regex::Span span = *found->groups[edge.group];
  const std::size_t now = edge.start ? span.start : span.end;
  const std::size_t start = found->whole().start;
  if (edge.target < now) {
    const std::size_t surplus = now - edge.target;
    if (surplus <= start) rematch.try_subject(Text(text).erase(start - surplus, surplus));
    return;
  }
  for (const char32_t c : TextView(U" !a")) {
    if (!a.solved()) rematch.try_subject(Text(text).insert(start, edge.target - now, c));
  }
}

void position(Attempt& a, const Value& wanted) {
  const auto* match = a[0].as<Match>();
  if (match == nullptr) return;
  const std::size_t group = a.size() > 1 ? match->index(a[1]) : 0;
  const std::optional<regex::Span>& span = match->captures().groups[group];
  const Values ends = wanted.is_sequence() ? wanted.items() : Values{wanted, wanted};
  if (ends.size() != 2) return;
  const bool at_start = a.method() == "start" ||
                        (a.method() == "span" && span && !gives(integer(span->start), ends[0]));
  const auto goal = offset(ends[at_start ? 0 : 1]);
  if (!goal) return;
  Rematch rematch(a, *match);
  if (*goal < 0) {
    rematch.offer({{group, Want::kAbsent}});
    return;
  }
  const auto target = static_cast<std::size_t>(*goal);
  if (span && !at_start && target >= span->start) {
    rematch.offer({{group, Want::kLength, {}, target - span->start}});
  }
  const regex::Query& query = match->query();
  Texts subjects = regex::fitting(query.regex(), {.mode = query.mode, .wishes = {{group}}});
  subjects.insert(subjects.begin(), rematch.subject());
  for (const Text& text : subjects) {
    if (!a.solved()) shift(a, rematch, query, text, {group, at_start, target});
  }
  if (a.empty() && !span) rematch.offer({{group}});
}

void last_group(Attempt& a, const Value& wanted) {
  const auto* match = a[0].as<Match>();
  if (match == nullptr) return;
  const regex::Tree& tree = match->query().regex().tree();
  Rematch rematch(a, *match);
  const auto named = wanted.is_text() ? tree.group_named(wanted.text()) : amount(wanted);
  if (named && *named <= tree.groups() && rematch.offer({{*named}})) return;
  if (wanted.is(Kind::kNone)) {
    Wishes none;
    for (std::size_t i = 1; i <= tree.groups(); ++i) none.push_back({i, Want::kAbsent});
    if (rematch.offer(none)) return;
  }
  for (std::size_t i = 1; i <= tree.groups() && !a.full(); ++i) {
    if (i != match->captures().last) rematch.offer({{i}}, 1);
  }
}

void subject(Attempt& a, const Text& wanted) {
  if (const auto* match = a[0].as<Match>()) Rematch(a, *match).try_subject(wanted);
}

constexpr Rule kRules[] = {
    {"re.Match.group getitem", group},
    {"re.Match.groups re.Match.groupdict", all_groups},
    {"re.Match.start re.Match.end re.Match.span", position},
    {"re.Match.lastgroup re.Match.lastindex", last_group},
    {"re.Match.string", textual<subject>},
};

}  // namespace

Rules group_rules() { return kRules; }

}  // namespace branchseed::rules
