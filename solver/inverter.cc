#include "solver/inverter.h"

#include <algorithm>
#include <cmath>

#include "evaluator/interpreter.h"
#include "solver/substitution.h"
#include "solver/tuning.h"
#include "value/capacity.h"

namespace branchseed::solver {
namespace {

using namespace evaluator;

Edits best(Edits edits) {
  std::ranges::stable_sort(edits, {}, &Edit::cost);
  edits.resize(std::min(edits.size(), kInversionAnswers));
  return edits;
}

bool is_type_test(std::string_view name) {
  return name == step::kIsInstance || name == step::kIsSubclass || name == step::kHasAttribute ||
         name == step::kCallable || name == step::kTypeOf;
}

bool can_stand_at(const Leaf& leaf, const Value& input) {
  if (leaf.role == Role::kStar) return input.is(Kind::kTuple);
  if (leaf.role == Role::kStarStar) {
    return input.is(Kind::kDict) &&
           std::ranges::all_of(input.table().entries(), [](const Table::Entry& entry) {
             return entry.first.is(Kind::kStr);
           });
  }
  if (leaf.path.size() > 1) return true;
  // The subject keeps its methods.
  const Class* before = class_made_by(leaf.input);
  const Class* after = class_made_by(input);
  return before != nullptr && after != nullptr && after->derives_from(*before) &&
         (input.as<Class>() == nullptr) == (leaf.input.as<Class>() == nullptr);
}

// The known values that went into an unknown.
void feeding(const Value& value, std::vector<Value>& found, int& budget) {
  const bool is_opaque = value.origin != nullptr && (value.origin->primitive == step::kOpaque ||
                                                     value.origin->primitive == step::kAssumed);
  if (value.known() && !is_opaque) {
    if (movable(value)) found.push_back(value);
  } else if (value.origin != nullptr && --budget > 0) {
    for (const Value& argument : value.origin->arguments) feeding(argument, found, budget);
  }
}

std::vector<Value> feeding(const Term& term) {
  std::vector<Value> found;
  int budget = 32;
  for (const Value& argument : term.arguments) feeding(argument, found, budget);
  return found;
}

}  // namespace

rules::Step step_of(const Term& term) {
  return {term.primitive, term.arguments, term.keywords, term.result, term.movable};
}

Edits Inverter::flip(const Value& condition, bool outcome) {
  return condition.origin != nullptr ? best(through(*condition.origin, Value::boolean(outcome)))
                                     : Edits();
}

Edits Inverter::mend(const Event& fault) {
  const Term* term = fault.condition.origin;
  if (term == nullptr) return {};
  const bool is_missing = term->primitive == "contains" && (term->arguments[0].is(Kind::kDict) &&
                                                            !is_mutable(term->arguments[1].kind()));
  if (is_type_test(term->primitive) || is_missing) return flip(fault.condition, true);
  // Code that loops over a parameter more often means a list than a text.
  Edits edits =
      term->primitive == "list" ? push_each(term->arguments[0], {Value::list({})}) : Edits();
  offer(edits, by_rewrites(*term, rules::mend(step_of(*term), fault.error)),
        edits.empty() ? 0 : kNextOption);
  if (fault.error.type == "TypeError") offer(edits, retype(*term), edits.empty() ? 0 : kGuess);
  return best(std::move(edits));
}

Edits Inverter::provoke(const Term& term, const std::vector<Value>& exceptions) {
  Edits edits;
  for (const Value& type : exceptions) {
    ++work_;
    // A function that is an input can be told to raise anything.
    if (term.primitive == step::kField && term.arguments[2].text() == U"side_effect") {
      offer(edits, push(term.arguments[0], type));
    }
    if (type.as<External>() == nullptr) continue;
    const std::string& exception = type.as<External>()->name;
    if (!term.primitive.starts_with('<')) {
      offer(edits, by_rewrites(term, rules::provoke(step_of(term), exception)));
    }
    // None has no method.
    const bool is_method =
        term.primitive.find('.') != std::string_view::npos && (term.movable & 1U) != 0;
    if (is_method && library::is_subtype("AttributeError", exception)) {
      offer(edits, push_each(term.arguments[0], {Value::none(), Value::integer(1)}, "type"),
            kNextOption);
    }
  }
  return best(std::move(edits));
}

Edits Inverter::push(const Value& present, const Value& wanted) {
  if (present.known() && !present.guess && same(present, wanted)) return {Edit()};
  if (depth_ >= kInversionDepth || ++work_ > capacity::kInversionSteps) return {};
  const Scoped depth(depth_, depth_ + 1);
  Edits edits =
      present.origin != nullptr ? through(*present.origin, wanted) : by_parts(present, wanted);
  if (edits.empty() && present.origin == nullptr) edits = by_growth(present, wanted);
  if (edits.empty() && (present.is_text() || present.is_number())) {
    offer(edits, by_substitution(present, present, wanted), kGuess);
  }
  return best(std::move(edits));
}

Edits Inverter::push_each(const Value& present, const std::vector<Value>& options,
                          std::string_view kind) {
  Edits edits;
  double cost = 0;
  for (const Value& option : options) {
    if (same(present, option)) continue;
    Edits more = push(present, option);
    for (Edit& edit : more) {
      edit.kind = kind;
      edit.operand = option;
    }
    offer(edits, std::move(more), cost);
    cost += kNextOption;
  }
  return edits;
}

Edits Inverter::through(const Term& term, const Value& wanted) {
  const std::string_view name = term.primitive;
  if (!name.starts_with('<')) return at_primitive(term, wanted);
  if (name == step::kInput) return at_input(term, wanted);
  if (name == step::kField) return at_field(term, wanted);
  if (name == step::kChosen) return same(term.result, wanted) ? Edits() : at_chosen(term);
  if (name == step::kDefault) return at_default(term, wanted);
  if (name == step::kChanged) return at_changed(term, wanted);
  if (name == step::kMapped) return at_mapped(term, wanted);
  if (name == step::kOpaque) return at_opaque(term, wanted);
  if (name == step::kAssumed) return at_assumed(term, wanted);
  if (is_type_test(name)) return at_type_test(term, wanted);
  return wanted.is_integral() ? at_logic(term, truth(wanted)) : Edits();
}

Edits Inverter::at_primitive(const Term& term, const Value& wanted) {
  // A rule's work grows with its data. Most of a large table's or text's is counted afterwards, or
  // none would be left to take the rule's answers on to an input.
  constexpr std::size_t kMostInAdvance = capacity::kInversionSteps / 4;
  std::size_t work = length_of(wanted) / kElementsPerStep;
  for (const Value& argument : term.arguments) work += length_of(argument) / kElementsPerStep;
  const std::size_t advance = std::min(work, kMostInAdvance);
  work_ += advance + (term.primitive.starts_with("re.") ? kPatternWork : 0);
  Edits edits = by_rewrites(term, rules::invert(step_of(term), wanted));
  work_ += work - advance;
  // An edit of "None" would keep that word in the seed.
  if (term.primitive == "str" && term.arguments[0].is(Kind::kNone) && wanted.is(Kind::kStr) &&
      wanted.text().find(U"None") != Text::npos) {
    Text rest = wanted.text();
    Edits clean = push(term.arguments[0], Value::str(rest.erase(rest.find(U"None"), 4)));
    offer(clean, std::move(edits), kAgainstHint);
    return clean;
  }
  // No character of a text can be this, but an item of a list can.
  const Value& owner = term.arguments.front();
  if (term.primitive == "getitem" && owner.is(Kind::kStr) && term.arguments[1].is_integral() &&
      !(wanted.is(Kind::kStr) && wanted.text().size() == 1) && owner.origin != nullptr &&
      owner.origin->primitive == step::kInput) {
    const Value items = Value::list(elements(owner));
    library::call("setitem", {items, term.arguments[1], wanted});
    offer(edits, push(owner, items));
  }
  // Characters that were joined are to stay single.
  const auto is_character = [](const Value& item) {
    return item.is(Kind::kStr) && item.text().size() == 1;
  };
  if (term.primitive == "str.join" && owner.text().empty() && wanted.is(Kind::kStr) &&
      term.arguments[1].is_sequence() && !term.arguments[1].items().empty() &&
      std::ranges::all_of(term.arguments[1].items(), is_character)) {
    Edits single = push(term.arguments[1], Value::list(elements(wanted)));
    offer(single, std::move(edits), kNextOption);
    return single;
  }
  // A fixed suffix, such as base64's padding, may be one that the reader ignores.
  if (edits.empty() && term.primitive == "add" && term.movable == 1 && owner.is_text() &&
      wanted.is_text()) {
    offer(edits, push(owner, wanted), kGuess);
  }
  return edits;
}

Edits Inverter::by_rewrites(const Term& term, const std::vector<rules::Rewrite>& rewrites) {
  Edits edits;
  double cost = 0;
  for (const rules::Rewrite& rewrite : rewrites) {
    Edits all{Edit()};
    for (const auto& [index, value] : rewrite.arguments) {
      if (!all.empty()) all = combined(all, push(term.arguments[index], value));
    }
    for (Edit& edit : all) {
      // The truth of a match or a length says less than the rule beneath it.
      const bool is_vague = rewrite.kind.empty() || (rewrite.kind == "truth" && !edit.kind.empty());
      if (is_vague || rewrite.arguments.empty()) continue;
      if (edit.kind != "pattern" && edit.kind != "fragment") edit.kind = rewrite.kind;
      edit.operand = rewrite.arguments.front().second;
    }
    if (all.empty()) continue;
    offer(edits, std::move(all), cost + (rewrite.near ? kNextOption : 0));
    cost += kNextOption;
    if (edits.size() >= 2 * kInversionAnswers) break;
  }
  return edits;
}

Edits Inverter::by_substitution(const Value& present, const Value& seen, const Value& wanted) {
  Edits edits;
  for (const Term* source : sources_of(present)) {
    for (const Value& option : substitutions(source->result, seen, wanted)) {
      offer(edits, at_input(*source, option));
    }
    if (edits.size() >= kInversionAnswers) break;
  }
  return edits;
}

Edits Inverter::at_input(const Term& term, const Value& wanted) {
  const Leaf& leaf = run_.leaves[term.tag];
  std::optional<Value> input = to_input(wanted, run_);
  if (input && leaf.role == Role::kStar && input->is(Kind::kList)) {
    input = Value::tuple(input->items());
  }
  if (!input || !can_stand_at(leaf, *input)) return {};
  const auto to = [&](const Value& value, double cost) {
    // Long inputs are slow to run and hard to read.
    const double bulk =
        std::log2(1 + static_cast<double>(length_of(value)) /
                          (kShortInput + static_cast<double>(length_of(leaf.input))));
    return Edit{.leaves = {{term.tag, value}}, .cost = cost + kNextOption * std::floor(bulk)};
  };
  if (conforms(*input, leaf.hint)) return {to(*input, 0)};
  Edits edits;
  for (const Value& fitted : factory_.coerced(*input, leaf.hint)) {
    if (same(fitted, leaf.input) || !can_stand_at(leaf, fitted)) continue;
    edits.push_back(to(fitted, kNextOption * static_cast<double>(edits.size())));
  }
  if (leaf.key.empty()) edits.push_back(to(*input, kAgainstHint));
  return edits;
}

Edits Inverter::at_logic(const Term& term, bool wanted) {
  const auto flipped = [&](const Value& part, bool outcome) {
    if (depth_ >= kInversionDepth || part.origin == nullptr) return Edits();
    const Scoped depth(depth_, depth_ + 1);
    return through(*part.origin, Value::boolean(outcome));
  };
  if (term.primitive == step::kNot) return flipped(term.arguments[0], !wanted);
  Edits edits;
  double cost = 0;
  const bool needs_all = wanted == (term.primitive == step::kBoth);
  const bool holds = term.result.known() && term.result.as_bool() == wanted;
  for (const Value& part : term.arguments) {
    if (needs_all && !holds && part.known() && part.as_bool() == wanted) continue;
    offer(edits, flipped(part, wanted), cost);
    cost += kNextOption / 2;
  }
  return edits;
}

// Another way through the branches may lead to another constant, or to an input's value.
Edits Inverter::at_chosen(const Term& term) {
  Edits edits;
  if (!chosen_.insert(&term).second) return edits;
  for (std::size_t i = 1; i < term.arguments.size(); ++i) {
    const Value& condition = term.arguments[i];
    Edits more = best(through(*condition.origin, Value::boolean(!condition.as_bool())));
    more.resize(std::min(more.size(), kPerChoice));
    offer(edits, std::move(more), kNextOption * static_cast<double>(i));
  }
  return edits;
}

Edits Inverter::at_default(const Term& term, const Value& wanted) {
  Edits edits = movable(term.arguments[0]) ? push(term.arguments[0], wanted) : Edits();
  if (wanted.is(Kind::kObject) || truth(wanted)) offer(edits, push(term.arguments[1], wanted));
  return edits;
}

// With nothing else to go on, unmodelled code may well pass its argument through.
Edits Inverter::at_opaque(const Term& term, const Value& wanted) {
  Edits edits;
  if (wanted.is(Kind::kBool) || wanted.is(Kind::kNone)) return edits;
  for (const Value& argument : feeding(term)) {
    if (argument.kind() == wanted.kind() || argument.is(Kind::kNone)) {
      offer(edits, push_each(argument, {wanted}), kGuess);
    }
  }
  return edits;
}

Edits Inverter::at_assumed(const Term& term, const Value& wanted) {
  Edits edits;
  for (const Value& argument : feeding(term)) {
    offer(edits, push_each(argument, substitutions(argument, term.result, wanted)));
  }
  if (edits.empty()) {
    offer(edits, by_substitution(term.arguments[0], term.result, wanted), kNextOption);
  }
  for (Edit& edit : edits) edit.predictions.push_back({term.tag, detached(wanted)});
  if (const Term* inner = term.arguments[0].origin) offer(edits, through(*inner, wanted), kGuess);
  return edits;
}

}  // namespace branchseed::solver
