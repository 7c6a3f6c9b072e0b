// The part of InputFactory that reads signatures.
#include <algorithm>

#include "evaluator/classes.h"
#include "evaluator/effects.h"
#include "evaluator/instances.h"
#include "evaluator/interpreter.h"
#include "solver/input_factory.h"
#include "solver/tuning.h"

namespace branchseed::solver {
namespace {

using namespace evaluator;

const Function* search(const Value& value, const ir::Scope& scope, int depth) {
  if (!value.is(Kind::kObject) || depth > kWrapperDepth) return nullptr;
  const auto within = [&](const Namespace& names) -> const Function* {
    for (const auto& entry : names.entries()) {
      if (const Function* found = search(entry.second, scope, depth + 2)) return found;
    }
    return nullptr;
  };
  if (const auto* descriptor = value.as<Descriptor>()) {
    const Function* found = search(descriptor->function, scope, depth);
    return found != nullptr || !descriptor->setter ? found
                                                   : search(*descriptor->setter, scope, depth);
  }
  if (const auto* instance = value.as<Instance>()) return within(instance->attributes);
  const auto* function = value.as<Function>();
  if (function == nullptr || function->scope == &scope) return function;
  // What functools.singledispatch has registered.
  if (const Value* known = function->attributes.find("_model_functions");
      known != nullptr && known->is_sequence()) {
    for (const Value& each : known->items()) {
      if (const Function* found = search(each, scope, depth + 2)) return found;
    }
  }
  for (const Frame* frame = function->closure.get(); frame->parent != nullptr;
       frame = frame->parent.get()) {
    if (frame->scope->type == ir::Scope::Type::kClass) break;
    if (const Function* found = within(frame->locals)) return found;
  }
  return nullptr;
}

// Whether a call passes its keywords on to that function.
bool reaches_directly(const Value& value, const Function& function) {
  if (const auto* descriptor = value.as<Descriptor>()) {
    return reaches_directly(descriptor->function, function);
  }
  const auto* outer = value.as<Function>();
  if (outer == nullptr || outer == &function) return outer != nullptr;
  const Value* wrapped = outer->attributes.find("__wrapped__");
  return outer->closure->module->is_model && wrapped != nullptr &&
         outer->attributes.find("_model_functions") == nullptr &&
         reaches_directly(*wrapped, function);
}

std::vector<Slot> anything() {
  const Value items = Value::tuple({});
  const Value entries = Value::dict();
  return {{"args", Role::kStar, nullptr, items, items},
          {"kwargs", Role::kStarStar, nullptr, entries, entries}};
}

bool is_variadic(const std::vector<Slot>& slots) {
  return !slots.empty() && std::ranges::all_of(slots, &Slot::is_starred);
}

// For state that a method changes through another name, which the source does not show plainly.
bool sounds_like_a_change(std::string_view method) {
  return std::ranges::any_of(std::array{"__setitem__", "add", "append", "feed", "insert", "push",
                                        "put", "register", "set"},
                             [&](std::string_view verb) { return method.starts_with(verb); });
}

bool changes(InputFactory& factory, const Class& type, const ir::Scope& method,
             const std::string& field, int depth) {
  const ReceiverUse& use = factory.use_of_receiver(method);
  if (field.empty() ? !use.changed.empty() || sounds_like_a_change(method.name)
                    : use.changed.contains(field)) {
    return true;
  }
  const auto through = [&](const std::string& name) {
    const Value* member = type.find(name);
    const auto* property = member != nullptr ? member->as<Descriptor>() : nullptr;
    if (property != nullptr && property->setter) member = &*property->setter;
    const Function* inner = member != nullptr ? underlying_function(*member) : nullptr;
    return inner != nullptr && inner->scope != &method &&
           changes(factory, type, *inner->scope, field, depth - 1);
  };
  return depth > 0 &&
         (std::ranges::any_of(use.called, through) || std::ranges::any_of(use.changed, through));
}

}  // namespace

const Function* find_function(const Value& value, const ir::Scope& scope) {
  return search(value, scope, 0);
}

std::vector<Slot> InputFactory::make_slots(std::span<const ir::Parameter> parameters,
                                           std::span<const std::optional<Value>> defaults,
                                           Module& module) {
  std::vector<Slot> slots;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const ir::Parameter& parameter = parameters[i];
    Slot slot{parameter.name, parameter.role, hints_.of_annotation(module, parameter.annotation)};
    const auto* variable =
        parameter.annotation != nullptr ? parameter.annotation->as<ir::Name>() : nullptr;
    if (variable != nullptr && type_arguments_.contains(variable->id)) {
      slot.hint = type_arguments_[variable->id];
    }
    if (parameter.role == Role::kStar || parameter.role == Role::kStarStar) {
      const bool is_tuple = parameter.role == Role::kStar;
      slot.initial = is_tuple ? Value::tuple({}) : Value::dict();
      Option container{program_.external(is_tuple ? "tuple" : "dict"), {slot.hint}};
      if (!is_tuple) container.arguments.insert(container.arguments.begin(), nullptr);
      slot.hint = std::make_shared<std::vector<Option>>(1, std::move(container));
    } else if (defaults[i]) {
      slot.initial = *defaults[i];
      if (parameter.annotation == nullptr) slot.hint = hints_.of_default(slot.initial);
    } else {
      slot.initial = initial_value(slot.hint);
      slot.is_required = true;
    }
    slot.value = slot.initial;
    slots.push_back(std::move(slot));
  }
  return slots;
}

std::vector<Slot> InputFactory::slots_of(const ir::Scope& function, Module& module) {
  std::vector<std::optional<Value>> defaults;
  for (const ir::Parameter& parameter : function.parameters) {
    auto& fallback = defaults.emplace_back();
    if (parameter.default_value == nullptr) continue;
    const auto* constant = parameter.default_value->as<ir::Constant>();
    fallback =
        constant != nullptr ? constant->value : program_.resolve(module, *parameter.default_value);
  }
  return make_slots(function.parameters, defaults, module);
}

std::vector<Slot> InputFactory::slots_of(const Value& value, const ir::Scope* scope,
                                         bool has_receiver, bool& by_position) {
  if (const auto* made = value.as<Constructor>()) {
    return make_slots(std::span(made->parameters).subspan(1), std::span(made->defaults).subspan(1),
                      *made->module);
  }
  // A command finds its function's arguments on the command line.
  if (method_of(value, "_model_takes_nothing") != nullptr) return {};
  const Function* function = scope != nullptr ? find_function(value, *scope) : nullptr;
  if (function == nullptr) function = underlying_function(value);
  if (function == nullptr) return anything();
  by_position |= value.guess || !reaches_directly(value, *function);
  const std::vector<ir::Parameter>& parameters = function->scope->parameters;
  const std::size_t skipped =
      has_receiver && !parameters.empty() && parameters[0].role != Role::kStar ? 1 : 0;
  return make_slots(std::span(parameters).subspan(skipped),
                    std::span(function->defaults).subspan(skipped), *function->closure->module);
}

Recipe InputFactory::call_of(const Value& callee, const ir::Scope* scope) {
  Recipe recipe;
  recipe.callee = callee;
  Value type = callee;
  if (const auto* outside = callee.as<External>()) {
    type = program_.model(outside->name).value_or(callee);
  }
  const auto* own = type.as<Class>();
  if (own == nullptr) {
    recipe.slots = slots_of(type, scope, false, recipe.by_position);
    return recipe;
  }
  const Value* initialiser = own->find("__init__");
  const Value* allocator = own->find("__new__");
  if (initialiser != nullptr) {
    recipe.slots = slots_of(*initialiser, scope, true, recipe.by_position);
  }
  // One that only passes its arguments on has its base's signature.
  for (const Class* owner : own->order) {
    const Value* inherited = owner->attributes.find("__init__");
    if (inherited != nullptr && !owner->module->is_model && is_variadic(recipe.slots) &&
        recipe.slots.size() == 2) {
      recipe.slots = slots_of(*inherited, scope, true, recipe.by_position);
    }
  }
  if (allocator != nullptr && (initialiser == nullptr || is_variadic(recipe.slots))) {
    recipe.slots = slots_of(*allocator, scope, true, recipe.by_position);
  }
  recipe.by_position |= initialiser != nullptr && allocator != nullptr;
  if (initialiser == nullptr && allocator == nullptr &&
      (own->is_open || own->base_kind != Kind::kUnknown || own->derives_from("BaseException"))) {
    recipe.slots = anything();
    // The value that it extends is then an input too.
    if (own->base_kind != Kind::kUnknown) {
      const Value empty = samples(program_.external(base_type_name(own->base_kind)), false).front();
      recipe.slots = {
          {"value", Role::kPositionalOnly, hints_.of_default(empty), empty, empty, true}};
    }
  }
  return recipe;
}

Recipe InputFactory::use_of(const Class& type, const std::string& name, const ir::Scope* scope) {
  Recipe recipe;
  recipe.name = name;
  recipe.by_position = name.starts_with("__") && name.ends_with("__") && name != "__call__";
  const Value* member = type.find(name);
  if (member == nullptr) {
    recipe.slots = anything();
    return recipe;
  }
  const auto* descriptor = member->as<Descriptor>();
  const auto* instance = member->as<Instance>();
  const bool is_property =
      descriptor != nullptr ? descriptor->role == Descriptor::Role::kProperty ||
                                  descriptor->role == Descriptor::Role::kCachedProperty
                            : instance != nullptr && instance->find_method("__call__") == nullptr;
  if (!is_property) {
    const bool is_static = descriptor != nullptr && descriptor->role == Descriptor::Role::kStatic;
    recipe.slots = slots_of(*member, scope, !is_static, recipe.by_position);
  } else if (descriptor != nullptr && descriptor->setter && scope != nullptr &&
             find_function(*descriptor->setter, *scope)) {
    recipe.form = Recipe::Form::kSet;
    recipe.slots = slots_of(*descriptor->setter, scope, true, recipe.by_position);
    recipe.slots.resize(1);
    recipe.slots[0].is_required = true;
  } else {
    recipe.form = Recipe::Form::kGet;
  }
  return recipe;
}

const ReceiverUse& InputFactory::use_of_receiver(const ir::Scope& method) {
  const auto known = uses_.find(&method);
  return known != uses_.end() ? known->second : uses_[&method] = receiver_use(method);
}

const std::vector<Value>& InputFactory::setters(const Class& type, const std::string& field) {
  const auto [entry, is_new] = setters_.try_emplace({type.scope, field});
  std::vector<Value>& found = entry->second;
  if (!is_new || type.scope == nullptr) return found;
  for (const Class* owner : type.order) {
    for (const auto& [name, member] : owner->attributes.entries()) {
      const bool is_hidden = name.starts_with('_') && name != "__setitem__" && name != "__call__" &&
                             name != "__enter__";
      if (is_hidden || type.find(name) != &member) continue;
      const auto* property = member.as<Descriptor>();
      const Function* method =
          underlying_function(property != nullptr && property->setter ? *property->setter : member);
      if (method != nullptr && changes(*this, type, *method->scope, field, 2)) {
        found.push_back(make_recipe(use_of(type, name, method->scope)));
      }
    }
  }
  // What takes an argument tends to add to the state, and the rest to take from it.
  std::ranges::stable_partition(found,
                                [](const Value& use) { return !use.as<Recipe>()->slots.empty(); });
  // A dict or a list is its own state.
  const char* inherited = type.base_kind == Kind::kDict   ? "__setitem__"
                          : type.base_kind == Kind::kList ? "append"
                                                          : nullptr;
  if (inherited != nullptr && field.empty() && type.find(inherited) == nullptr) {
    Recipe use;
    use.name = inherited;
    use.slots.assign(type.base_kind == Kind::kDict ? 2 : 1,
                     {"item", Role::kPositionalOnly, nullptr, Value::none(), Value::none(), true});
    found.insert(found.begin(), make_recipe(std::move(use)));
  }
  found.resize(std::min(found.size(), kSetters));
  return found;
}

}  // namespace branchseed::solver
