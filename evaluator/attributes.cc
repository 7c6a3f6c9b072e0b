#include "evaluator/attributes.h"

#include <algorithm>
#include <array>

#include "evaluator/calls.h"
#include "evaluator/classes.h"
#include "evaluator/comparisons.h"
#include "evaluator/enums.h"
#include "evaluator/externals.h"
#include "evaluator/instances.h"
#include "evaluator/iteration.h"
#include "evaluator/layout.h"
#include "evaluator/operations.h"
#include "evaluator/surroundings.h"
#include "evaluator/unsettling.h"

namespace branchseed::evaluator {
namespace {

using Found = std::optional<Value>;
using Role = Descriptor::Role;

Value text(std::string_view name) { return Value::str(name); }
bool is_dunder(std::string_view name) { return name.starts_with("__") && name.ends_with("__"); }

bool is_object_method(std::string_view name) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"__delattr__", "__eq__", "__format__", "__getattribute__", "__hash__", "__init__",
       "__init_subclass__", "__ne__", "__new__", "__reduce__", "__repr__", "__setattr__",
       "__str__"});
  return std::ranges::find(kNames, name) != kNames.end();
}

// What Python or the standard library adds to some classes, and what `object` has without a model.
bool may_be_added(std::string_view name) {
  static constexpr auto kNames = std::to_array<std::string_view>({"__abstractmethods__",
                                                                  "__annotations__",
                                                                  "__base__",
                                                                  "__dataclass_fields__",
                                                                  "__dataclass_params__",
                                                                  "__dict__",
                                                                  "__dir__",
                                                                  "__module__",
                                                                  "__orig_bases__",
                                                                  "__orig_class__",
                                                                  "__objclass__",
                                                                  "__replace__",
                                                                  "__parameters__",
                                                                  "__sizeof__",
                                                                  "__subclasshook__",
                                                                  "__weakref__",
                                                                  "__ge__",
                                                                  "__getstate__",
                                                                  "__gt__",
                                                                  "__le__",
                                                                  "__lt__",
                                                                  "__reduce_ex__",
                                                                  "_field_defaults",
                                                                  "_member_map_",
                                                                  "_member_names_",
                                                                  "_value2member_map_"});
  return std::ranges::find(kNames, name) != kNames.end();
}

// Code that has no model may have had a hand in the value. A run remembers its doubt, and an import
// leaves it in the value.
Value unsure(Interpreter& vm, Value value) {
  vm.doubt();
  return guessed(std::move(value), vm.is_import());
}

bool is_iterator_method(const Value& iterator, std::string_view name) {
  return name == "__next__" || name == "__iter__" ||
         (type_name(iterator) == "generator" &&
          (name == "send" || name == "throw" || name == "close"));
}

Found builtin_attribute(Interpreter& vm, const Value& object, const std::string& name) {
  if (name == "__class__") return type_of(vm, object);
  const std::string type = object.as<Iterator>() != nullptr ? "generator" : type_name(object);
  const std::optional<bool> exists =
      type == "generator" ? is_iterator_method(object, name) : library::has_attribute(type, name);
  if (exists == false) {
    const bool may_exist = is_object_method(name) || may_be_added(name) || name == "__doc__" ||
                           name == "__length_hint__" || name.starts_with("gi_");
    return type == "generator" && may_exist ? Found(vm.opaque({object})) : std::nullopt;
  }
  Value method = vm.program.external(type + "." + name);
  const auto* outside = method.as<External>();
  const library::Primitive* primitive = outside != nullptr ? outside->primitive : nullptr;
  // What has no model may be a method or a plain attribute.
  if (primitive == nullptr && type != "generator" && !(exists && is_dunder(name))) {
    return vm.opaque({object});
  }
  if (primitive != nullptr && primitive->use == library::Use::kProperty) {
    return vm.apply(primitive->name, {object});
  }
  if (primitive != nullptr && primitive->use == library::Use::kStatic) return method;
  return make<BoundMethod>(method, object);
}

// What a class has from its built-in ancestors. `instance` is unknown when read through the class.
Found inherited_attribute(Interpreter& vm, const Class& type, const Value& instance,
                          const std::string& name) {
  if (name == "__doc__") return guessed(text(type.name));
  const std::string_view base = base_type_name(type.base_kind);
  const bool from_base = !base.empty() && library::has_attribute(base, name) == true;
  // The standard library's abstract classes leave that to `object`.
  const bool allocates = name == "__new__" && type.module->is_standard;
  if (!from_base && !allocates && (type.is_open || !is_object_method(name))) {
    const bool may_exist =
        type.is_open || (type.derives_from("BaseException") && name != "message") ||
        may_be_added(name) || (!base.empty() && !library::has_attribute(base, name).has_value()) ||
        (type.is_enum && is_dunder(name)) ||
        (!instance.known() && (name == "__call__" || has_slot(type, name)));
    return may_exist ? Found(vm.opaque({instance})) : std::nullopt;
  }
  if (type.is_open) vm.doubt();
  if (from_base && instance.known() && !is_dunder(name)) {
    return builtin_attribute(vm, unwrapped(instance), name);
  }
  const Value method = vm.program.external(std::string(from_base ? base : "object") + "." + name);
  return instance.known() && name != "__new__" ? make<BoundMethod>(method, instance) : method;
}

// In no particular order, and without the built-in ones.
Value ancestors(const Value& type) {
  std::vector<Value> found{type};
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (const auto* own = found[i].as<Class>()) {
      found.insert(found.end(), own->bases.begin(), own->bases.end());
    }
  }
  return guessed(Value::tuple(std::move(found)));
}

Found class_attribute(Interpreter& vm, const Value& value, const Class& type,
                      const std::string& name) {
  if (const Value* found = type.find(name)) {
    const Value bound =
        guessed(bind_attribute(vm, Value(*found), {}, value), type.module->changing.contains(name));
    return type.is_open && !type.is_enum ? unsure(vm, bound) : bound;
  }
  if (name == "__name__" || name == "__qualname__") return guessed(text(type.name), name[2] == 'q');
  if (name == "__members__" && type.is_enum) return type.members.as_dict();
  if (name == "__module__") return text(type.module->name);
  if (name == "__mro__") return ancestors(value);
  if (name == "__class__") return guessed(vm.program.external("type"), type.is_open);
  if (name == "register" && type.checks_abstract) {
    // Any class may be its subclass from here on, as with a hook of its own.
    vm.journal().bind(value, value.as<Class>()->attributes, "__subclasshook__", Value());
    return vm.opaque({});
  }
  if (name == "__subclasses__" || name == "__bases__" || name == "mro") return vm.opaque({});
  return inherited_attribute(vm, type, {}, name);
}

Found super_attribute(Interpreter& vm, const Super& super, const std::string& name) {
  const auto* instance = super.receiver.as<Instance>();
  const Value& type = instance != nullptr ? instance->type : super.receiver;
  const auto* own = type.as<Class>();
  const auto* after = super.owner.as<Class>();
  if (own == nullptr || after == nullptr) return vm.opaque({super.receiver});
  const Value self = instance != nullptr ? super.receiver : Value();
  if (const Value* found = own->find(name, after)) {
    return name == "__new__" ? *found : bind_attribute(vm, Value(*found), self, type);
  }
  return inherited_attribute(vm, *own, self, name);
}

Found external_attribute(Interpreter& vm, const External& outside, const std::string& name) {
  if (Found method = patched_method(outside, name)) return method;
  if (outside.primitive == nullptr) {
    if (const Found model = vm.program.model(outside.name)) return find_attribute(vm, *model, name);
  }
  if (name == "__name__" && outside.is_definite) {
    return text(std::string_view(outside.name).substr(outside.name.rfind('.') + 1));
  }
  const std::optional<bool> exists = library::has_attribute(outside.name, name);
  if (!is_dunder(name) && exists == false) return std::nullopt;
  if (is_dunder(name) && outside.is_definite && exists != true && !is_object_method(name))
    return vm.opaque({});
  return as_found(vm, outside.name, name, vm.program.external(outside.name + "." + name));
}

Value docstring(const ir::Scope& scope) {
  const auto* first = scope.body.empty() ? nullptr : scope.body.front()->as<ir::Evaluate>();
  const auto* constant = first != nullptr ? first->value->as<ir::Constant>() : nullptr;
  if (constant == nullptr || !constant->value.is(Kind::kStr)) return Value::none();
  // From Python 3.13, the compiler takes the indentation out.
  const Text& words = constant->value.text();
  return guessed(constant->value,
                 words.starts_with(U' ') || words.find_first_of(U"\t\n") != Text::npos);
}

Found function_attribute(Interpreter& vm, const Function& function, const std::string& name) {
  if (const Value* found = function.attributes.find(name)) return *found;
  if (name == "__name__") return text(function.scope->name);
  if (name == "__module__") return text(function.closure->module->name);
  if (name == "__globals__") unsettle_by_source(vm, *function.closure->module, {});
  if (name == "__qualname__") return guessed(text(function.scope->qualified));
  if (name == "__doc__")
    return guessed(docstring(*function.scope), function.closure->module->is_model);
  return is_dunder(name) && name != "__wrapped__" ? Found(vm.opaque({})) : std::nullopt;
}

Found versioned_attribute(Interpreter& vm, const Value& version, const std::string& name) {
  if (name != "major" && name != "minor") {
    return guessed(find_attribute(vm, version.as<ByVersion>()->values[1], name).value_or(Value()));
  }
  return vm.apply("getitem", {version, Value::integer(name == "major" ? 0 : 1)});
}

bool is_data_descriptor(const Value& attribute) {
  if (const auto* descriptor = attribute.as<Descriptor>()) {
    return descriptor->role == Role::kProperty;
  }
  return method_of(attribute, "__get__") &&
         (method_of(attribute, "__set__") || method_of(attribute, "__delete__"));
}

Found instance_attribute(Interpreter& vm, const Value& object, const Instance& instance,
                         const std::string& name) {
  const auto usual = [&] {
    Found own = call_special(vm, object, "__getattribute__", {text(name)});
    return own ? own : find_plain_attribute(vm, object, name);
  };
  if (instance.find_method("__getattr__") == nullptr) return usual();
  try {
    if (Found found = usual()) return found;
  } catch (const Thrown& thrown) {
    if (!is_a(thrown.exception, "AttributeError")) throw;
  }
  if (instance.is_input) {
    vm.choose(0, vm.derive(step::kHasAttribute, {object, text(name)}, Value::boolean(false)),
              false);
  }
  return call_special(vm, object, "__getattr__", {text(name)});
}

Found lookup(Interpreter& vm, const Value& object, const std::string& name) {
  if (!object.known()) {
    if (name == "f_globals" || name == "f_locals") unsettle(vm, object);
    return vm.opaque({object});
  }
  if (!object.is(Kind::kObject)) return builtin_attribute(vm, object, name);
  if (const auto* instance = object.as<Instance>()) {
    const Found found = instance_attribute(vm, object, *instance, name);
    const Class* type = instance->project_class();
    return found && type != nullptr && type->is_open && !type->is_enum ? unsure(vm, *found) : found;
  }
  if (const auto* outside = object.as<External>()) return external_attribute(vm, *outside, name);
  if (const auto* type = object.as<Class>()) return class_attribute(vm, object, *type, name);
  if (auto* module = object.as<Module>()) {
    if (name == "__dict__") return call_model(vm, "_Globals", {object});
    Found found = vm.program.attribute(*module, name);
    return found ? as_found(vm, module->name, name, *std::move(found)) : vm.opaque({});
  }
  if (const auto* super = object.as<Super>()) return super_attribute(vm, *super, name);
  if (const auto* function = object.as<Function>()) {
    const Found found = function_attribute(vm, *function, name);
    return found || !object.guess ? found : vm.opaque({});
  }
  if (const auto* method = object.as<BoundMethod>()) {
    if (name == "__self__") return method->receiver;
    return name == "__func__" ? method->function : lookup(vm, method->function, name);
  }
  if (const auto* descriptor = object.as<Descriptor>()) {
    if (name == "fget" || name == "__func__") return descriptor->function;
    return make<BoundMethod>(vm.program.external("property." + name), object);
  }
  if (object.as<Field>() != nullptr && (name == "validator" || name == "default")) {
    return make<BoundMethod>(vm.program.external("_evaluator.add_" + name), object);
  }
  if (object.as<ByVersion>() != nullptr) return versioned_attribute(vm, object, name);
  return builtin_attribute(vm, object, name);
}

}  // namespace

bool is_foreign(const Value& attribute) {
  if (const Class* type = project_class_of(attribute)) {
    return type->is_open && type->find("__get__") == nullptr;
  }
  if (attribute.as<Function>() != nullptr || attribute.as<Descriptor>() != nullptr) {
    return attribute.guess;
  }
  const auto* outside = attribute.as<External>();
  return is_mystery(attribute) && (outside == nullptr || is_importable(outside->name) != true);
}

Value bind_attribute(Interpreter& vm, const Value& attribute, const Value& instance,
                     const Value& type) {
  if (is_foreign(attribute)) vm.doubt();
  if (attribute.as<Function>() != nullptr || attribute.as<Constructor>() != nullptr) {
    return instance.known() ? guessed(make<BoundMethod>(attribute, instance), attribute.guess)
                            : attribute;
  }
  if (const auto* descriptor = attribute.as<Descriptor>()) {
    Value function = guessed(descriptor->function, attribute.guess);
    if (descriptor->role == Role::kStatic) return function;
    if (descriptor->role == Role::kClass) return make<BoundMethod>(function, type);
    return instance.known() ? call(vm, function, {{instance}}) : attribute;
  }
  if (const auto* field = attribute.as<TupleField>(); field != nullptr && instance.known()) {
    return vm.apply("getitem", {unwrapped(instance), Value::integer(field->index)});
  }
  // `__hash__ = object.__hash__` and the like.
  if (const auto* outside = attribute.as<External>();
      outside != nullptr && instance.known() && outside->name.ends_with("__")) {
    return make<BoundMethod>(attribute, instance);
  }
  const Value owner = instance.known() ? instance : Value::none();
  return call_special(vm, attribute, "__get__", {owner, type}).value_or(attribute);
}

Found find_plain_attribute(Interpreter& vm, const Value& object, const std::string& name) {
  auto* instance = object.as<Instance>();
  if (instance == nullptr) return lookup(vm, object, name);
  const Class* type = instance->project_class();
  const Value* shared = instance->find_method(name);
  const Value* own = instance->attributes.find(name);
  if (own != nullptr && (shared == nullptr || !is_data_descriptor(*shared))) {
    if (type != nullptr && type->is_enum && object.origin != nullptr) {
      return member_attribute(vm, object, name);
    }
    Value value = shared != nullptr && is_foreign(*shared) ? unsure(vm, *own) : *own;
    vm.refresh(value);
    return instance->is_input ? vm.track(step::kField, {value, object, text(name)}, value) : value;
  }
  if (shared != nullptr) {
    const Value attribute = guessed(*shared, type->module->changing.contains(name));
    Value value = bind_attribute(vm, attribute, object, instance->type);
    const auto* descriptor = attribute.as<Descriptor>();
    if (descriptor != nullptr && descriptor->role == Role::kCachedProperty) {
      if (has_dict(*type) != true) vm.doubt();
      vm.journal().bind(object, instance->attributes, name, value);
    }
    const bool is_setting = instance->is_input && !attribute.is(Kind::kObject);
    return is_setting ? vm.track(step::kField, {value, object, text(name)}, value) : value;
  }
  if (name == "__class__") return type_of(vm, object);
  if (name == "__dict__") {
    if (type != nullptr && (type->is_enum || has_dict(*type) != true)) return vm.opaque({object});
    return call_model(vm, "_Attributes", {object});
  }
  if (!is_dunder(name) && instance->attributes.find(kUnsettled) != nullptr)
    return vm.opaque({object});
  if (type != nullptr) return inherited_attribute(vm, *type, object, name);
  if (is_external(instance->type, "object") && !is_dunder(name)) return std::nullopt;
  return vm.opaque({object});
}

Found find_attribute(Interpreter& vm, const Value& object, const std::string& name) {
  const auto level = vm.nest();
  Found found = lookup(vm, object, name);
  // A guessed receiver marks the result of its method's call, and so need not mark the method.
  if (found && found->as<BoundMethod>() == nullptr) found->guess |= object.guess;
  return found;
}

Value get_attribute(Interpreter& vm, const Value& object, const std::string& name) {
  if (Found found = find_attribute(vm, object, name)) return *std::move(found);
  vm.fault({"AttributeError", "no attribute " + name}, step::kHasAttribute, {object, text(name)});
}

}  // namespace branchseed::evaluator
