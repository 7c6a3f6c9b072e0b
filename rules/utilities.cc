// Smaller helpers of the standard library, and steps that mostly hand their argument on.
#include "evaluator/library/objects.h"
#include "evaluator/library/regex_objects.h"
#include "rules/edits.h"
#include "rules/samples.h"
#include "rules/table.h"

namespace branchseed::rules {
namespace {

void pass_through(Attempt& a, const Value& wanted) { a.offer(0, wanted); }

// For a function of integers that has no inverse: those from the present one up, and small ones.
void search_integers(Attempt& a, const Value& wanted) {
  constexpr int kReach = 40;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a.movable(i) && wanted.is(Kind::kInt)) a.guess({{i, wanted}});
  }
  for (int step = 0; step < kReach && a.count() < 3; ++step) {
    for (std::size_t i = 0; i < a.size(); ++i) {
      const Int present = whole(a[i]).value_or(0);
      a.guess({{i, Value::integer(present + step)}});
      if (present.sign() != 0) a.guess({{i, Value::integer(step)}});
    }
  }
  if (a.empty() && a.size() == 2 && wanted.is(Kind::kInt)) a.guess({{0, wanted}, {1, wanted}});
}

void fraction(Attempt& a, const Value& wanted) {
  const Values parts = items_of(wanted);
  if (parts.size() != 2 || !parts[0].is_number() || !parts[1].is_number()) return;
  const std::string_view step = a.method() == "modf" ? "add" : "truediv";
  const Value number = compute(step, parts);
  if (number.known()) a.approach(0, Value::real(number.as_double()));
}

void keyword(Attempt& a, bool wanted) {
  a.offer_texts(0, wanted ? Texts{U"if", U"class", U"None"} : altered(text_of(a[0])), "member");
}

void normalized(Attempt& a, bool /*wanted*/) {
  const Text& text = text_of(a[1]);
  a.offer(1, compute("unicodedata.normalize", {a[0], Value::str(text)}), "class");
  a.offer_texts(1, {text + U"e\u0301", text + U'\u00E9'}, "class");
}

void shell_word(Attempt& a, const Text& wanted) {
  a.offer_texts(0, {wanted});
  if (wanted.size() < 2) return;
  a.offer_texts(0, {replaced(wanted.substr(1, wanted.size() - 2), U"'\"'\"'", U"'")});
}

void dedent(Attempt& a, const Text& wanted) {
  a.offer_texts(0, carried_back(text_of(a[0]), text_of(a.result()), wanted));
  a.offer_texts(0, {U' ' + replaced(wanted, U"\n", U"\n ")});
}

void compile(Attempt& a, const Value& wanted) {
  if (const auto* pattern = wanted.as<regex::Pattern>()) a.offer(0, pattern->text());
}

// The start, stop or step of a slice or a range.
void bound(Attempt& a, const Value& wanted) {
  Values parts;
  if (const auto* slice = a[0].as<library::Slice>()) {
    parts = {slice->start, slice->stop, slice->step};
  }
  if (const auto* range = a[0].as<library::Range>()) {
    for (const Int& n : {range->start, range->stop, range->step}) {
      parts.push_back(Value::integer(n));
    }
  }
  if (parts.empty()) return;
  parts[a.method() == "start" ? 0 : a.method() == "stop" ? 1 : 2] = wanted;
  a.offer(0, compute(a.name().substr(0, a.name().find('.')), parts));
}

constexpr Rule kRules[] = {
    {"operator.index int.__index__ int.real int.numerator int.conjugate float.real "
     "float.conjugate sys.intern io.*.__enter__",
     pass_through},
    {"math.gcd math.lcm math.comb math.perm math.factorial calendar.isleap calendar.monthrange",
     search_integers},
    {"math.modf float.as_integer_ratio", fraction},
    {"keyword.iskeyword", condition<keyword>},
    {"unicodedata.is_normalized", condition<normalized>},
    {"shlex.quote", textual<shell_word>},
    {"textwrap.dedent", textual<dedent>},
    {"re.compile", compile},
    {"slice.start slice.stop slice.step range.start range.stop range.step", bound},
};

}  // namespace

Rules utility_rules() { return kRules; }

}  // namespace branchseed::rules
