#include "features/web/provenance.h"

#include <algorithm>
#include <set>

namespace branchseed::web {
namespace {

using evaluator::Event;

constexpr int kSearchedTerms = 400;

bool is_key(const Value& value) { return value.is(Kind::kStr) || value.is(Kind::kInt); }

bool is_any(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

void add(std::vector<Field>& fields, Field field) {
  const auto is_it = [&](const Field& known) { return name_of(known) == name_of(field); };
  if (std::ranges::none_of(fields, is_it)) fields.push_back(std::move(field));
}

void mark_unknowns(const Value& value, std::set<const Term*>& terms) {
  if (value.known() || value.origin == nullptr || !terms.insert(value.origin).second) return;
  for (const Value& argument : value.origin->arguments) mark_unknowns(argument, terms);
}

}  // namespace

// Where the value stands in the request, if it is a piece of it or a plain copy of one.
std::optional<Field> Provenance::place_of(const Value& value) const {
  const Term* term = value.origin;
  if (term == nullptr) return std::nullopt;
  if (term->primitive == step::kInput) {
    const solver::Path& path = run_.leaves[term->tag].path;
    if (path.size() != 2 || path[0] != statement_) return std::nullopt;
    return Field{Value::str(kParts.at(path[1]))};
  }
  if (term->primitive == step::kDefault) return place_of(term->arguments[1]);
  if (term->arguments.empty() || term->arguments[0].is_text()) return std::nullopt;
  if (is_any(term->primitive, {step::kChanged, step::kMapped, "dict.copy", "list"}) ||
      (term->primitive == "dict" && term->arguments[0].is(Kind::kDict))) {
    return place_of(term->arguments[0]);
  }
  if (!is_any(term->primitive, {"getitem", "dict.get", "dict.pop", "dict.setdefault"}) ||
      !is_key(term->arguments[1])) {
    return std::nullopt;
  }
  std::optional<Field> field = place_of(term->arguments[0]);
  if (field) field->push_back(evaluator::detached(term->arguments[1]));
  return field;
}

void Provenance::gather(const Value& value, std::vector<Field>& found, int& budget) const {
  if (--budget < 0 || !evaluator::movable(value)) return;
  if (std::optional<Field> field = place_of(value)) return add(found, std::move(*field));
  if (value.origin == nullptr) {
    for (const Value& item : elements(value)) {
      gather(item, found, budget);
      if (value.is(Kind::kDict)) gather(*value.table().find(item), found, budget);
    }
    return;
  }
  const std::vector<Value>& arguments = value.origin->arguments;
  // One item of a container that the code has built says nothing of the others.
  if (is_any(value.origin->primitive, {"getitem", "dict.get"}) && is_key(arguments[1])) {
    const std::optional<Value> item = value_at(arguments[0], {arguments[1]});
    if (item && item->origin != nullptr) return gather(*item, found, budget);
  }
  if (value.origin->primitive == "contains" && arguments[0].is(Kind::kDict) &&
      arguments[1].is(Kind::kStr)) {
    if (std::optional<Field> field = place_of(arguments[0])) {
      field->push_back(evaluator::detached(arguments[1]));
      return add(found, std::move(*field));
    }
  }
  for (const Value& argument : arguments) gather(argument, found, budget);
}

std::vector<Field> Provenance::fields(std::size_t first_event, std::size_t end_event) const {
  std::vector<Field> found;
  for (std::size_t i = first_event; i < end_event; ++i) {
    const Event& event = run_.trace.events[i];
    int budget = kSearchedTerms;
    // A model's own choices read every field.
    if (event.type != Event::Type::kChoice) gather(event.condition, found, budget);
  }
  return found;
}

std::vector<Reference> Provenance::references() const {
  std::set<const Term*> deciding;
  for (const Event& event : run_.trace.events) mark_unknowns(event.condition, deciding);
  std::vector<Reference> references;
  for (const Term& term : run_.trace.terms) {
    const bool is_look_up = is_any(term.primitive, {"eq", "ne", "contains", "getitem", "dict.get"});
    if (is_look_up ? std::ranges::none_of(term.arguments, evaluator::is_mystery)
                   : term.primitive != step::kOpaque || term.result.known()) {
      continue;
    }
    std::vector<Value> arguments;
    for (const Value& argument : term.arguments) {
      // A query's parameters, or a key of several parts.
      const bool is_group = argument.is_sequence() && argument.origin == nullptr;
      for (const Value& one : is_group ? argument.items() : std::vector{argument}) {
        const auto* instance = one.as<evaluator::Instance>();
        arguments.push_back(instance != nullptr ? instance->base : one);
      }
    }
    for (const Value& argument : arguments) {
      std::vector<Field> fields;
      int budget = kSearchedTerms;
      if (is_key(argument) || argument.is(Kind::kNone)) gather(argument, fields, budget);
      if (fields.size() != 1 || fields[0].size() < 2) continue;
      auto known = std::ranges::find(references, name_of(fields[0]),
                                     [](const Reference& one) { return name_of(one.field); });
      if (known == references.end()) {
        known = references.insert(known, {fields[0], evaluator::detached(argument)});
      }
      known->decides |= is_look_up || deciding.contains(&term);
    }
  }
  return references;
}

}  // namespace branchseed::web
