#include "solver/entries.h"

#include <algorithm>

#include "extractor/walk.h"
#include "solver/tuning.h"

namespace branchseed::solver {
namespace {

using namespace evaluator;
using Type = ir::Scope::Type;

Case plain_call(Recipe recipe) { return {{Value(), make_recipe(std::move(recipe))}}; }

const Class* ancestor(const Class& type, const ir::Scope& scope) {
  const auto found = std::ranges::find(type.order, &scope, &Class::scope);
  return found != type.order.end() ? *found : nullptr;
}

// The class that a scope defines, or the subclass that a decorator put in its place.
Value class_value(InputFactory& factory, const ir::Scope& scope) {
  Value found;
  if (scope.parent->type == Type::kModule) {
    found = factory.program().global(factory.home(), scope.name);
  } else if (scope.parent->type == Type::kClass) {
    const Value outer = class_value(factory, *scope.parent);
    const Value* member =
        outer.as<Class>() != nullptr ? outer.as<Class>()->find(scope.name) : nullptr;
    if (member != nullptr) found = *member;
  }
  found.guess = false;
  return found.as<Class>() != nullptr && ancestor(*found.as<Class>(), scope) != nullptr ? found
                                                                                        : Value();
}

// The name under which the namespace holds the function.
std::optional<std::string> name_of(const Namespace& names, const ir::Scope& scope) {
  const Value* own = names.find(scope.name);
  // One that is called `_` is meant to be reached through another, such as its dispatcher.
  if (own != nullptr && scope.name != "_" && find_function(*own, scope) != nullptr)
    return scope.name;
  for (const auto& [name, value] : names.entries()) {
    if (find_function(value, scope) != nullptr) return name;
  }
  return std::nullopt;
}

std::vector<Case> function_cases(InputFactory& factory, const ir::Scope& scope) {
  const Namespace& names = factory.home().frame->locals;
  const std::optional<std::string> name = name_of(names, scope);
  if (!name) return {};
  return {plain_call(factory.call_of(*names.find(*name), &scope))};
}

// The class, or else those that inherit the attribute from it. A base class often cannot work
// alone.
std::vector<Value> owners(InputFactory& factory, const Value& type, const std::string& name) {
  const Class& own = *type.as<Class>();
  std::vector<Value> found;
  if (!own.is_abstract()) found.push_back(type);
  for (const Value& subclass : factory.subclasses(own)) {
    const Class& other = *subclass.as<Class>();
    if (found.size() <= kEntrySubclasses && !other.is_abstract() &&
        (other.find(name) == own.find(name) || name == "__init__")) {
      found.push_back(subclass);
    }
  }
  return found;
}

std::vector<Case> method_cases(InputFactory& factory, const ir::Scope& scope) {
  const Value type = class_value(factory, *scope.parent);
  const Class* own = type.known() ? ancestor(*type.as<Class>(), *scope.parent) : nullptr;
  const std::optional<std::string> name =
      own != nullptr ? name_of(own->attributes, scope) : std::nullopt;
  if (!name) return {};
  const Value& member = *own->attributes.find(*name);
  const auto* descriptor = member.as<Descriptor>();
  const bool on_class = descriptor != nullptr && (descriptor->role == Descriptor::Role::kClass ||
                                                  descriptor->role == Descriptor::Role::kStatic);
  const bool constructs = *name == "__init__" || *name == "__new__" || *name == "__post_init__" ||
                          *name == "__attrs_post_init__";
  std::vector<Value> types = owners(factory, type, *name);
  if (on_class && !constructs && types.empty()) types.push_back(type);
  std::vector<Case> cases;
  for (const Value& owner : types) {
    if (constructs) {
      cases.push_back(plain_call(factory.call_of(owner, &scope)));
      continue;
    }
    Recipe use = factory.use_of(*owner.as<Class>(), *name, &scope);
    if (on_class) {
      use.callee = owner;
      cases.push_back(plain_call(std::move(use)));
    } else if (const std::vector<Value> subjects = factory.instances(owner); !subjects.empty()) {
      cases.push_back({{subjects.front(), make_recipe(std::move(use))}});
    }
  }
  return cases;
}

bool is_returned(const ir::Scope& inner) {
  bool found = false;
  ir::each_statement(inner.parent->body, [&](const ir::Stmt& statement) {
    const auto* result = statement.as<ir::Return>();
    if (result == nullptr || result->value == nullptr) return;
    const auto is_it = [&](const ir::Expr* expr) {
      const auto* name = expr->as<ir::Name>();
      const auto* lambda = expr->as<ir::Lambda>();
      return (name != nullptr && name->id == inner.name) ||
             (lambda != nullptr && lambda->scope == &inner);
    };
    const auto* wrapping = result->value->as<ir::Call>();
    found |=
        is_it(result->value) || (wrapping != nullptr && std::ranges::any_of(wrapping->args, is_it));
  });
  return found;
}

// An inner function runs when the outer one calls it, or else when its result is called.
std::vector<Case> inner_cases(InputFactory& factory, const ir::Scope& scope) {
  std::vector<Case> cases = initial_cases(factory, *scope.parent);
  if (scope.type == Type::kClass || !is_returned(scope)) return cases;
  for (const Case& outer : std::vector(cases)) {
    Recipe maker = outer.call();
    if (!maker.callee.known()) maker.callee = outer.subject();
    Recipe use;
    use.callee = make_recipe(std::move(maker));
    use.slots = factory.slots_of(scope, factory.home());
    cases.push_back(plain_call(std::move(use)));
  }
  return cases;
}

}  // namespace

std::vector<Case> initial_cases(InputFactory& factory, const ir::Scope& scope) {
  if (scope.parent == nullptr) return {};
  const Type around = scope.parent->type;
  if (around == Type::kFunction || around == Type::kLambda) return inner_cases(factory, scope);
  if (scope.type == Type::kClass) {
    return around == Type::kClass ? initial_cases(factory, *scope.parent) : std::vector<Case>();
  }
  if (around == Type::kModule) return function_cases(factory, scope);
  std::vector<Case> cases = method_cases(factory, scope);
  return cases.empty() ? initial_cases(factory, *scope.parent) : cases;
}

std::optional<Case> with_arguments(const Case& test, const pools::Observation& seen) {
  Recipe call = test.call();
  bool any = false;
  for (const auto& [name, value] : seen.arguments) {
    const auto slot = std::ranges::find(call.slots, name, &Slot::name);
    if (slot == call.slots.end() || value.guess || !to_source(value)) continue;
    if ((slot->role == Role::kStar && !value.is(Kind::kTuple)) ||
        (slot->role == Role::kStarStar && !value.is(Kind::kDict))) {
      continue;
    }
    slot->value = detached(value);
    any = true;
  }
  if (!any) return std::nullopt;
  Case recorded = test;
  recorded.statements.back() = make_recipe(std::move(call));
  return recorded;
}

}  // namespace branchseed::solver
