#include "evaluator/operations.h"

#include "evaluator/calls.h"
#include "evaluator/comparisons.h"
#include "evaluator/instances.h"
#include "evaluator/iteration.h"
#include "evaluator/text.h"
#include "evaluator/unsettling.h"

namespace branchseed::evaluator {
namespace {

using ir::BinaryOp;

std::string special(std::string_view prefix, std::string_view name) {
  return "__" + std::string(prefix) + std::string(name) + "__";
}

std::optional<Value> implemented(std::optional<Value> result) {
  return result && is_external(*result, "NotImplemented") ? std::nullopt : std::move(result);
}

// Applies a primitive for which no operand's class has a method of its own.
Value inherited(Interpreter& vm, std::string_view name, std::vector<Value> operands,
                std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const auto* instance = operands[i].as<Instance>();
    if (instance == nullptr) continue;
    if (instance->is_open()) return vm.opaque(std::move(operands));
    if (!instance->base.known()) {
      vm.fault({"TypeError", "unsupported operand"}, name, std::move(operands));
    }
    operands[i] = unwrapped(operands[i]);
  }
  return vm.apply(name, std::move(operands));
}

// Whether the right operand is of a subclass that overrides the reflected method.
bool goes_first(const Value& right, const Value& left, std::string_view reflected_method) {
  const Class* base = project_class_of(left);
  const Class* derived = project_class_of(right);
  return base != nullptr && derived != nullptr && derived != base && derived->derives_from(*base) &&
         derived->find(reflected_method) != base->find(reflected_method);
}

bool is_type(const Value& value) {
  const auto* outside = value.as<External>();
  return value.as<Class>() != nullptr ||
         (outside != nullptr && (outside->is_class || outside->name.starts_with("typing.")));
}

// `int | None`, as the tuple that isinstance() takes for it.
std::optional<Value> type_union(Interpreter& vm, const Value& left, const Value& right) {
  const auto is_union = [](const Value& value) {
    return is_type(value) ||
           (value.is(Kind::kTuple) && !value.items().empty() && is_type(value.items().back()));
  };
  if (!is_union(left) && !is_union(right)) return std::nullopt;
  const auto member = [&](const Value& value) {
    return value.is(Kind::kNone) ? vm.program.external("NoneType") : value;
  };
  return Value::tuple({member(left), member(right)});
}

}  // namespace

Value unwrapped(const Value& value) {
  const auto* instance = value.as<Instance>();
  if (instance == nullptr || !instance->base.known()) return value;
  Value base = guessed(instance->base, value.guess);
  // A container's items say where they came from. A member of an enumeration is its value.
  if (base.origin == nullptr && (base.is_number() || base.is_text())) base.origin = value.origin;
  return base;
}

std::optional<Value> length_by_method(Interpreter& vm, const Value& value) {
  std::optional<Value> length = call_special(vm, value, "__len__", {});
  if (!length) return length;
  if (!length->is_integral()) {
    vm.doubt();
  } else if (length->as_int().sign() < 0) {
    vm.choose(0, vm.apply("lt", {*length, Value::integer(0)}), true);
    vm.raise("ValueError", "__len__ must not be negative");
  }
  return length;
}

bool has_own_truth(const Value& value) {
  const auto* instance = value.as<Instance>();
  return instance != nullptr && (instance->is_open() || instance->find_method("__bool__") ||
                                 instance->find_method("__len__"));
}

Value truth_of(Interpreter& vm, const Value& value) {
  if (value.is(Kind::kBool)) return value;
  if (!value.known()) return vm.derive("truth", {value}, {});
  const auto* instance = value.as<Instance>();
  if (instance == nullptr) {
    const auto* type = value.as<Class>();  // Its metaclass has a say.
    return guessed(vm.apply("truth", {value}), type != nullptr && type->is_open);
  }
  std::optional<Value> own = call_special(vm, value, "__bool__", {});
  if (own && !is_mystery(*own) && !own->is(Kind::kBool)) {
    vm.fault({"TypeError", "__bool__ must return a bool"}, step::kIsInstance,
             {*own, vm.program.external("bool")});
  }
  if (!own) own = length_by_method(vm, value);
  if (!own && instance->base.known()) own = instance->base;
  Value answer = own ? truth_of(vm, *own) : guessed(Value::boolean(true), instance->is_open());
  return answer.origin != nullptr ? answer : vm.derive("truth", {value}, answer);
}

Value unary(Interpreter& vm, ir::UnaryOp op, const Value& operand) {
  if (op == ir::UnaryOp::kNot) return negate(vm, truth_of(vm, operand));
  const std::string_view name = ir::primitive(op);
  if (auto result = call_special(vm, operand, special("", name), {})) return *result;
  return inherited(vm, name, {operand}, 1);
}

Value binary(Interpreter& vm, BinaryOp op, const Value& left, const Value& right) {
  const std::string_view name = ir::primitive(op);
  if (op == BinaryOp::kMod && left.is(Kind::kStr)) return interpolate(vm, name, {left, right}, {});
  if (!left.is(Kind::kObject) && !right.is(Kind::kObject)) return vm.apply(name, {left, right});
  if (goes_first(right, left, special("r", name))) {
    if (auto result = implemented(call_special(vm, right, special("r", name), {left})))
      return *result;
  }
  if (auto result = implemented(call_special(vm, left, special("", name), {right}))) return *result;
  if (auto result = implemented(call_special(vm, right, special("r", name), {left}))) {
    return *result;
  }
  if (op == BinaryOp::kOr) {
    if (auto result = type_union(vm, left, right)) return *result;
  }
  // Bytes take any mapping for their format's values.
  const bool formats = op == BinaryOp::kMod && left.is_text();
  if (formats || is_mystery(left) || is_mystery(right)) return vm.opaque({left, right});
  return inherited(vm, name, {left, right}, 2);
}

Value binary_in_place(Interpreter& vm, BinaryOp op, const Value& left, const Value& right) {
  if (is_view(left)) unsettle(vm, left);
  const std::string_view name = ir::primitive(op);
  if (auto result = implemented(call_special(vm, left, special("i", name), {right}))) {
    return *result;
  }

  const Value target = unwrapped(left);
  // Python refuses `n *= sequence` for some subclasses of int.
  if (op == BinaryOp::kMul && left.is(Kind::kObject) && target.is_integral() &&
      !unwrapped(right).is_number()) {
    return vm.opaque({left, right});
  }
  const std::string in_place = "i" + std::string(name);
  if (!is_mutable(target.kind()) || library::find(in_place) == nullptr) {
    return binary(vm, op, left, right);
  }
  const bool extends = op == BinaryOp::kAdd && target.is(Kind::kList);
  vm.apply(in_place, {target, extends ? collect(vm, right) : unwrapped(right)});
  return left;
}

Value get_item(Interpreter& vm, const Value& object, const Value& key) {
  if (!object.is(Kind::kObject)) {
    return vm.apply("getitem", {object, object.is_table() ? key : unwrapped(key)});
  }
  if (auto result = call_special(vm, object, "__getitem__", {key})) return *result;
  if (const auto* type = object.as<Class>(); type != nullptr && type->is_enum) {
    return vm.apply("getitem", {type->members.as_dict(), key});
  }
  if (const auto* type = object.as<Class>()) {
    if (const Value* hook = type->find("__class_getitem__")) {
      const auto* wrapper = hook->as<Descriptor>();
      const Value made = call(vm, wrapper != nullptr ? wrapper->function : *hook, {{object, key}});
      return made.known() ? made : object;
    }
    // A metaclass may give anything, and a plain class raises.
    if (!type->module->is_model && (type->is_open || type->externals.empty())) vm.doubt();
  }
  if (is_external(object, "sys.modules") && key.is(Kind::kStr) && !key.guess) {
    const Value found = vm.program.import(to_utf8(key.text()));
    if (found.as<Module>() != nullptr && found.as<Module>()->started) return found;
  }
  if (is_type(object)) return object;  // A generic class stands for its instantiations.
  const auto* instance = object.as<Instance>();
  if (instance != nullptr && instance->base.is(Kind::kDict) &&
      instance->find_method("__missing__")) {
    if (!vm.choose(0, compare(vm, ir::CompareOp::kIn, key, instance->base), false)) {
      return *call_special(vm, object, "__missing__", {key});
    }
  }
  return inherited(vm, "getitem", {object, key}, 1);
}

void set_item(Interpreter& vm, const Value& object, const Value& key, Value value) {
  if (call_special(vm, object, "__setitem__", {key, value})) return;
  // It may be some module's globals.
  if (!object.known() && key.is(Kind::kStr)) unsettle(vm, object, to_utf8(key.text()));
  if (value.as<Iterator>() != nullptr && type_name(key) == "slice") value = collect(vm, value);
  inherited(vm, "setitem", {object, key, std::move(value)}, 1);
}

void delete_item(Interpreter& vm, const Value& object, const Value& key) {
  if (!call_special(vm, object, "__delitem__", {key})) inherited(vm, "delitem", {object, key}, 1);
}

void put(Interpreter& vm, Value& dict, const Value& key, Value value) {
  if (key.is(Kind::kStr) || key.is_integral()) {
    dict.guess |= key.guess;
    dict.table().set(key, std::move(value));
  } else {
    vm.apply("setitem", {dict, key, std::move(value)});
  }
}

Value make_set(Interpreter& vm, std::vector<Value> items) {
  return vm.apply("set", {Value::list(std::move(items))});
}

Value as_dict(Interpreter& vm, const Value& mapping) {
  Value plain = unwrapped(mapping);
  vm.refresh(plain);
  if (plain.is(Kind::kDict)) return plain;
  if (is_mystery(plain)) return vm.opaque({plain});
  Value copy = call_model(vm, "_entries", {mapping});
  return copy.is(Kind::kDict) ? copy : Value();
}

}  // namespace branchseed::evaluator
