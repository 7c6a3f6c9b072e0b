#include "rules/rules.h"

#include <map>
#include <string>

#include "evaluator/library/words.h"
#include "rules/samples.h"
#include "rules/table.h"

namespace branchseed::rules {
namespace {

template <class Entry>
using Index = std::multimap<std::string, const Entry*, std::less<>>;

template <class Entry>
void enter(Index<Entry>& index, std::span<const Entry> table) {
  static const std::multimap<std::string_view, std::string> kFamilies = {
      {"text", "str"},       {"text", "bytes"},       {"text", "bytearray"},  {"sets", "set"},
      {"sets", "frozenset"}, {"io.*", "io.StringIO"}, {"io.*", "io.BytesIO"},
  };
  for (const Entry& entry : table) {
    for (const std::string_view name : library::words(entry.primitives)) {
      const std::string_view owner = name.substr(0, name.rfind('.'));
      const auto [first, last] = kFamilies.equal_range(owner);
      if (first == last) index.emplace(name, &entry);
      for (auto type = first; type != last; ++type) {
        index.emplace(type->second + std::string(name.substr(owner.size())), &entry);
      }
    }
  }
}

const Index<Rule>& inverses() {
  static const Index<Rule> kIndex = [] {
    Index<Rule> index;
    for (const Rules table :
         {comparison_rules(), membership_rules(), search_rules(), character_rules(), text_rules(),
          split_rules(), arithmetic_rules(), format_rules(), numeral_rules(), item_rules(),
          collection_rules(), codec_rules(), path_rules(), stream_rules(), pattern_rules(),
          group_rules(), utility_rules()}) {
      enter(index, table);
    }
    return index;
  }();
  return kIndex;
}

const Index<FaultRule>& faults() {
  static const Index<FaultRule> kIndex = [] {
    Index<FaultRule> index;
    enter(index, fault_rules());
    return index;
  }();
  return kIndex;
}

// The name under which the tables know a primitive that has several.
std::string_view plain(std::string_view name) {
  static const std::map<std::string_view, std::string_view> kSynonyms = {
      {"operator.and_", "and"},
      {"operator.or_", "or"},
      {"operator.is_", "is"},
      {"operator.is_not", "is"},
      {"operator.not_", "truth"},
      {"hmac.compare_digest", "eq"},
      {"bool.bit_length", "int.bit_length"},
      {"bool.to_bytes", "int.to_bytes"},
  };
  if (const auto found = kSynonyms.find(name); found != kSynonyms.end()) return found->second;
  std::string_view last = name.substr(name.rfind('.') + 1);
  const bool special = last.starts_with("__") && last.size() > 4;
  if (special) last = last.substr(2, last.size() - 4);
  return (special || name.starts_with("operator.")) && library::find(last) != nullptr ? last : name;
}

Step plain(Step step) {
  step.primitive = plain(step.primitive);
  return step;
}

// Gives a type to the movable arguments that have none yet. False if there are no such arguments.
bool assume_type(Attempt& a, const Step& step, const Value& blank) {
  bool any = false;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (!a.movable(i) || !is_vague(step.arguments[i])) continue;
    a.assume(i, blank);
    any = true;
  }
  return any;
}

// A rule may stop at a value that it cannot handle, such as an unhashable key. What it has offered
// by then still counts, here and in apply_rules().
std::vector<Rewrite> apply_fault_rules(const Step& step, void (*FaultRule::*part)(Attempt&),
                                       const Attempt::Aim& aim) {
  Attempt a(step, aim);
  const auto [first, last] = faults().equal_range(step.primitive);
  for (auto entry = first; entry != last; ++entry) {
    if (const auto rule = entry->second->*part) or_default([&] { rule(a); });
  }
  if (!a.empty()) return a.take();
  Attempt blind(step, aim);
  or_default([&] { try_other_types(blind); });
  return blind.take();
}

void apply_rules(Attempt& a, const Value& wanted) {
  const auto [first, last] = inverses().equal_range(a.name());
  for (auto entry = first; entry != last; ++entry) {
    or_default([&] { entry->second->invert(a, wanted); });
  }
}

std::vector<Rewrite> solve(const Step& step, const Value& goal) {
  Attempt a(step, [&](const Outcome& outcome) {
    if (outcome.error) return false;
    if (step.primitive.starts_with("re.") && goal.is(Kind::kBool)) {
      return is_true(outcome.result) == goal.as_bool();
    }
    return gives(outcome.result, goal);
  });
  apply_rules(a, goal);
  for (const Value& blank : {blank_like(goal), Value::integer(0), a.as_text({})}) {
    const bool telling = !is_vague(blank) && !blank.is(Kind::kBool);
    if (a.empty() && telling && assume_type(a, step, blank)) apply_rules(a, goal);
  }
  // The least edit of all, where the step gives what is wanted already.
  for (std::size_t i = 0; i < a.size() && !a.solved() && gives(a.result(), goal); ++i) {
    a.guess({{i, a[i]}});
  }
  return a.take();
}

}  // namespace

std::vector<Rewrite> invert(const Step& step, const Value& wanted) {
  if (step.movable == 0 || !wanted.known()) return {};
  const bool negated = step.primitive == "operator.not_" || step.primitive == "operator.is_not";
  Value goal = negated ? Value::boolean(!is_true(wanted)) : wanted;
  goal.origin = nullptr;
  return solve(plain(step), goal);
}

std::vector<Rewrite> mend(const Step& step, const Raised& /*error*/) {
  return apply_fault_rules(plain(step), &FaultRule::mend,
                           [](const Outcome& outcome) { return !outcome.error; });
}

std::vector<Rewrite> provoke(const Step& step, std::string_view exception) {
  return apply_fault_rules(plain(step), &FaultRule::provoke, [&](const Outcome& outcome) {
    return outcome.error && library::is_subtype(outcome.error->type, exception);
  });
}

bool invertible(std::string_view primitive) { return inverses().contains(plain(primitive)); }

}  // namespace branchseed::rules
