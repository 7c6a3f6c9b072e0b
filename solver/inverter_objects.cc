// The part of Inverter that changes an object's state, by steps before the call.
#include <algorithm>

#include "solver/inverter.h"
#include "solver/tuning.h"
#include "value/capacity.h"

namespace branchseed::solver {
namespace {

using namespace evaluator;

// The call with what the field is to gain as its argument, if nothing says what that one is for.
std::optional<Value> given_the_change(const Value& setter, const Value& present,
                                      const Value& wanted, const Run& run) {
  Recipe call = *setter.as<Recipe>();
  if (call.slots.size() != 1 || !call.slots[0].is_required || call.slots[0].hint != nullptr ||
      !present.is(Kind::kList) || !wanted.is(Kind::kList) ||
      length_of(wanted) <= length_of(present)) {
    return std::nullopt;
  }
  const std::optional<Value> item = to_input(wanted.items().back(), run);
  if (!item || !item->is_number()) return std::nullopt;
  call.slots[0].value = *item;
  return make_recipe(std::move(call));
}

}  // namespace

std::optional<Edit> Inverter::with_step(const Value& object, const Value& step) const {
  if (test_.setup_steps() >= capacity::kSetupSteps) return std::nullopt;
  const Leaf* leaf = run_.leaf_of(object);
  if (leaf == nullptr) return std::nullopt;
  if (leaf->path.size() == 1) return Edit{.steps = {step_on(object_at(leaf->path), step)}};
  const std::uint32_t next = test_.objects();
  if (next == kObjects || leaf->path[0] + 1 != test_.statements.size()) return std::nullopt;
  return Edit{.leaves = {{leaf->made.origin->tag, subject_reference(next)}},
              .steps = {step_on(next, step)},
              .subject = leaf->input};
}

Edits Inverter::prepare() {
  const Class* type = class_made_by(test_.subject());
  Edits edits;
  if (type == nullptr || test_.subject().as<Recipe>() == nullptr ||
      test_.setup_steps() >= capacity::kSetupSteps) {
    return edits;
  }
  const auto reads_state = [](const Term& term) { return term.primitive == step::kField; };
  if (type->base_kind == Kind::kUnknown && std::ranges::none_of(run_.trace.terms, reads_state)) {
    return edits;
  }
  for (const Value& setter : factory_.setters(*type, "")) {
    edits.push_back({.steps = {setter}, .cost = kNextOption * static_cast<double>(edits.size())});
  }
  // A plain dict or list can be edited, where a container of the project's own cannot.
  std::set<std::string> replaced;
  for (const Term& term : run_.trace.terms) {
    const auto* held = term.primitive == step::kField ? term.result.as<Instance>() : nullptr;
    const Leaf* owner = held != nullptr ? run_.leaf_of(term.arguments[1]) : nullptr;
    if (owner == nullptr || owner->path != Path{0}) continue;
    const std::string name = to_utf8(term.arguments[2].text());
    const bool is_mapping = held->derives_from("collections.abc.Mapping");
    if ((is_mapping || held->find_method("__iter__") != nullptr) && !name.starts_with('_') &&
        replaced.insert(name).second) {
      edits.push_back({.steps = {assignment(name, is_mapping ? Value::dict() : Value::list({}))}});
    }
  }
  return edits;
}

Edits Inverter::at_field(const Term& term, const Value& wanted) {
  Edits edits = movable(term.arguments[0]) ? push(term.arguments[0], wanted) : Edits();
  const Class* type = term.arguments[1].as<Instance>()->project_class();
  const Leaf* leaf = run_.leaf_of(term.arguments[1]);
  if (type == nullptr || leaf == nullptr ||
      (type->module->is_model && !type->module->is_standard)) {
    return edits;
  }
  const auto add = [&](const Value& step, double cost) {
    if (std::optional<Edit> edit = with_step(term.arguments[1], step)) {
      offer(edits, {std::move(*edit)}, cost);
    }
  };
  const std::string name = to_utf8(term.arguments[2].text());
  const bool is_given = !edits.empty();
  // An argument that its constructor can make needs no name of its own.
  if (is_given && leaf->path.size() > 1) return edits;
  double cost = kSetter + (is_given ? kGuess : 0);
  for (const Value& setter : factory_.setters(*type, name)) {
    if (const std::optional<Value> aimed = given_the_change(setter, term.result, wanted, run_)) {
      add(*aimed, cost);
    }
    add(setter, std::exchange(cost, cost + kNextOption));
  }
  const std::optional<Value> input = to_input(wanted, run_);
  if (input && !name.starts_with('_') && !type->is_frozen) {
    add(assignment(name, *input), edits.empty() ? kSetter
                                  : is_given    ? kAssignment
                                                : kSetter + kGuess);
  }
  return edits;
}

}  // namespace branchseed::solver
