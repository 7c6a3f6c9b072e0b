// The tables of rules, one for each family. CONTRIBUTING.md says how to add a rule.
#pragma once

#include <span>
#include <string_view>

#include "rules/attempt.h"

namespace branchseed::rules {

// `primitives` are names with spaces between them. "text.strip" stands for the method of str, bytes
// and bytearray, "sets.union" for that of set and frozenset, and "io.*.read" for both streams'.
struct Rule {
  std::string_view primitives;
  void (*invert)(Attempt& a, const Value& wanted);
};

// Candidates that end a primitive's errors, and that cause them. Either may be null.
struct FaultRule {
  std::string_view primitives;
  void (*mend)(Attempt& a);
  void (*provoke)(Attempt& a);
};

// A rule for a primitive that gives a bool.
template <void (*Decide)(Attempt&, bool)>
void condition(Attempt& a, const Value& wanted) {
  if (wanted.is_number() || wanted.is(Kind::kNone)) Decide(a, truth(wanted));
}

// A rule for a primitive that gives a text.
template <void (*Write)(Attempt&, const Text&)>
void textual(Attempt& a, const Value& wanted) {
  if (wanted.is_text()) Write(a, wanted.text());
}

// A primitive may have a rule in several tables, as `add` has for numbers, texts and lists.
using Rules = std::span<const Rule>;
Rules arithmetic_rules();
Rules character_rules();
Rules codec_rules();
Rules collection_rules();
Rules comparison_rules();
Rules format_rules();
Rules group_rules();
Rules item_rules();
Rules membership_rules();
Rules numeral_rules();
Rules path_rules();
Rules pattern_rules();
Rules search_rules();
Rules split_rules();
Rules stream_rules();
Rules text_rules();
Rules utility_rules();
std::span<const FaultRule> fault_rules();

// The last resort of mend() and provoke(): arguments of other types.
void try_other_types(Attempt& a);

}  // namespace branchseed::rules
