#include "features/web/server_state.h"

#include "evaluator/effects.h"
#include "evaluator/iteration.h"

namespace branchseed::web {
namespace {

using namespace evaluator;

constexpr int kDepth = 16;

// Nobody keeps an empty table except to fill it.
bool is_empty_container(const Value& value) {
  const auto* instance = value.as<Instance>();
  const Value& plain = instance != nullptr ? instance->base : value;
  return is_mutable(plain.kind()) && !truth(plain);
}

// A model says whether its instances hold the application's values, or only its own.
bool holds_state(const Class* type) {
  if (type == nullptr) return false;
  const Value* says = type->find("_holds_state");
  return says != nullptr && says->is(Kind::kBool) ? says->as_bool() : !type->module->is_model;
}

}  // namespace

ServerState::ServerState(Site& site) : site_(site) {
  const std::vector<Module*> modules = site.program().loaded();
  for (const Module* module : modules) {
    changed_.insert(module->changing.begin(), module->changing.end());
    for (const ir::Scope& scope : module->source->module->scopes) {
      changed_.insert(scope.nonlocals.begin(), scope.nonlocals.end());
      const bool is_method =
          scope.parent != nullptr && scope.parent->type == ir::Scope::Type::kClass;
      if (is_method && !scope.name.ends_with("init__")) changed_.merge(receiver_use(scope).changed);
    }
  }
  for (Module* module : modules) visit({}, module->frame->locals, true, 0);
  for (const Route& route : site.routes()) visit(route.model, false, 0);
}

std::unique_ptr<Journal> ServerState::hide() const {
  auto journal = std::make_unique<Journal>();
  for (const Name& one : names_) journal->bind(one.owner, *one.names, one.name, Value());
  for (const auto& [dict, key] : entries_) {
    journal->save(dict);
    dict.table().set(key, Value());
  }
  return journal;
}

void ServerState::visit(const Value& owner, Namespace& names, bool is_own, int depth) {
  if (!seen_.insert(&names).second) return;
  for (const auto& [name, value] : std::vector(names.entries())) {
    const bool is_plain = !value.is(Kind::kObject) || is_empty_container(value);
    if (is_own && value.as<Iterator>() != nullptr) {
      names.set(name, site_.call("Counter"));
    } else if (is_own && is_plain && !name.starts_with("__") &&
               (changed_.contains(name) || is_empty_container(value))) {
      names_.push_back({owner, &names, name});
    } else {
      visit(value, is_own, depth + 1);
    }
  }
}

void ServerState::visit_function(const Value& value, int depth) {
  Function& function = *value.as<Function>();
  // The model of a cache keeps nothing, but `get_store()` under one gives the same store each time.
  if (function.attributes.find("cache_clear") != nullptr) {
    const Function* wrapped = underlying_function(value);
    if (wrapped != nullptr && wrapped->scope->parameters.empty()) {
      const Value result = site_.call(value);
      const Value constant = site_.call("constant", {result});
      if (result.known() && constant.known()) function = *constant.as<Function>();
    }
  }
  for (Frame* frame = function.closure.get(); frame->parent != nullptr;
       frame = frame->parent.get()) {
    if (frame->scope->type == ir::Scope::Type::kClass) continue;
    visit(value, frame->locals, !frame->module->is_model, depth);
  }
}

void ServerState::visit(const Value& value, bool is_own, int depth) {
  if (depth > kDepth || value.is_text() || value.identity() == nullptr ||
      !seen_.insert(value.identity()).second) {
    return;
  }
  if (value.is(Kind::kDict)) {
    for (const auto& [key, item] : std::vector(value.table().entries())) {
      if (is_own && is_empty_container(item)) entries_.emplace_back(value, key);
      visit(item, is_own, depth + 1);
    }
  } else if (value.is_sequence()) {
    for (const Value& item : std::vector(value.items())) visit(item, is_own, depth + 1);
  } else if (auto* instance = value.as<Instance>()) {
    const bool holds = holds_state(instance->project_class());
    visit(value, instance->attributes, holds, depth);
    visit(instance->base, holds, depth);
  } else if (auto* type = value.as<Class>(); type != nullptr && !type->module->is_model) {
    if (!type->is_enum) visit(value, type->attributes, holds_state(type), depth);
  } else if (const auto* method = value.as<BoundMethod>()) {
    visit(method->receiver, is_own, depth + 1);
  } else if (value.as<Function>() != nullptr) {
    visit_function(value, depth);
  }
}

}  // namespace branchseed::web
