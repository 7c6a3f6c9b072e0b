// The part of attributes.h that sets and deletes.
#include <algorithm>

#include "evaluator/attributes.h"
#include "evaluator/calls.h"
#include "evaluator/classes.h"
#include "evaluator/instances.h"
#include "evaluator/layout.h"
#include "evaluator/surroundings.h"
#include "evaluator/unsettling.h"

namespace branchseed::evaluator {
namespace {

using Role = Descriptor::Role;

Value text(std::string_view name) { return Value::str(name); }

Namespace* names_of(const Value& object) {
  if (auto* type = object.as<Class>()) return &type->attributes;
  if (auto* function = object.as<Function>()) return &function->attributes;
  if (auto* instance = object.as<Instance>()) return &instance->attributes;
  return nullptr;
}

// Whether a property or another descriptor took the change.
bool set_through_descriptor(Interpreter& vm, const Value& object, const Value& attribute,
                            const std::optional<Value>& value) {
  std::vector<Value> arguments{object};
  if (value) arguments.push_back(*value);
  if (const auto* property = attribute.as<Descriptor>()) {
    if (property->role != Role::kProperty) return false;
    const std::optional<Value>& hook = value ? property->setter : property->deleter;
    if (!hook) vm.raise("AttributeError", "the property is read-only");
    call(vm, *hook, {std::move(arguments)});
    return true;
  }
  if (attribute.as<TupleField>() != nullptr) vm.raise("AttributeError", "the field is read-only");
  if (call_special(vm, attribute, value ? "__set__" : "__delete__", arguments)) return true;
  if (method_of(attribute, value ? "__delete__" : "__set__") != nullptr) {
    vm.raise("AttributeError", "the descriptor allows only the other change");
  }
  return false;
}

// Raises unless the instance has room for the attribute.
void check_room(Interpreter& vm, const Value& object, const std::string& name) {
  const Class* type = project_class_of(object);
  if (type == nullptr) return;
  if (type->is_enum && (name == "name" || name == "value")) vm.doubt();
  const library::Primitive* inherited =
      library::find(std::string(base_type_name(type->base_kind)) + "." + name);
  if (inherited != nullptr && inherited->use == library::Use::kProperty) vm.doubt();
  const std::optional<bool> has_room = has_dict(*type);
  if (has_room == true) return;
  if (has_slot(*type, name)) {
    // A subclass's attribute hides the slot.
    if (type->find(name) != nullptr && type->fields.empty()) vm.doubt();
    return;
  }
  if (!has_room) return vm.doubt();
  vm.fault({"AttributeError", "cannot set " + name}, step::kHasAttribute, {object, text(name)});
}

}  // namespace

void set_plain_attribute(Interpreter& vm, const Value& object, const std::string& name,
                         std::optional<Value> value) {
  if (value) value->guess |= vm.is_tainted;
  const auto* instance = object.as<Instance>();
  if (const Value* shared = method_of(object, name)) {
    if (is_foreign(*shared)) vm.doubt();
    if (set_through_descriptor(vm, object, Value(*shared), value)) return;
  }
  if (auto* module = object.as<Module>()) {
    if (vm.surroundings != nullptr) vm.surroundings->rebound(module->name, name);
    return vm.journal().bind(*vm.program.load(*module->source).frame, name, std::move(value));
  }
  Namespace* names = names_of(object);
  const bool is_bare = instance != nullptr && is_external(instance->type, "object");
  if (names == nullptr || is_bare) {
    if (!is_bare && (!object.known() || object.is(Kind::kObject))) {
      unsettle(vm, object, name);
      if (vm.is_import() && is_external(object, "builtins")) {
        for (Module* module : vm.program.loaded()) module->is_open = true;
      }
      return vm.doubt();
    }
    vm.fault({"AttributeError", "cannot set " + name}, step::kHasAttribute, {object, text(name)});
  }
  if (!value && names->find(name) == nullptr) vm.raise("AttributeError", "no attribute " + name);
  check_room(vm, object, name);
  auto* type = object.as<Class>();
  // Python settles which methods are abstract when it makes the class.
  if (type != nullptr && type->is_abstract()) {
    const Value* replaced = type->find(name);
    if (name == "__abstractmethods__" ||
        (replaced != nullptr && underlying_function(*replaced) != nullptr)) {
      vm.doubt();
      type->is_open |= vm.is_import();
    }
  }
  if (name == "__class__" || name == "__dict__" || name == "__bases__" ||
      (type != nullptr && (type->is_open || type->members.find(name) != nullptr))) {
    vm.doubt();
    if (name.starts_with("__")) unsettle(vm, object);
  }
  if (auto* function = object.as<Function>();
      function != nullptr &&
      (name == "__code__" || name == "__defaults__" || name == "__kwdefaults__")) {
    vm.doubt();
    if (vm.is_import()) std::ranges::fill(function->defaults, Value());
  }
  vm.journal().bind(object, *names, name, std::move(value));
}

void set_attribute(Interpreter& vm, const Value& object, const std::string& name,
                   std::optional<Value> value) {
  if (const Class* type = project_class_of(object)) {
    std::vector<Value> arguments{text(name)};
    if (value) arguments.push_back(*value);
    if (call_special(vm, object, value ? "__setattr__" : "__delattr__", arguments)) return;
    const auto is_guarded = [&](const Field& field) {
      return field.name == name && (field.converter || field.validator);
    };
    if (type->is_open || std::ranges::any_of(type->fields, is_guarded)) vm.doubt();
    if (type->is_frozen) {
      // A plain subclass may set what is no field.
      if (std::ranges::count(type->fields, name, &Field::name) == 0 &&
          type->attributes.find("__match_args__") == nullptr)
        vm.doubt();
      vm.raise("dataclasses.FrozenInstanceError", "the instance is frozen");
    }
  }
  set_plain_attribute(vm, object, name, std::move(value));
}

}  // namespace branchseed::evaluator
