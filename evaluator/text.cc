#include "evaluator/text.h"

#include "evaluator/calls.h"
#include "evaluator/instances.h"
#include "evaluator/operations.h"

namespace branchseed::evaluator {
namespace {

// Printing a built-in value never raises, whatever it holds.
Value spelled(Interpreter& vm, std::string_view primitive, const Value& value) {
  std::vector<Value> arguments{value};
  if (auto result = vm.attempt(*library::find(primitive), arguments)) return *result;
  return is_mystery(value) ? vm.opaque({value}) : guessed(Value::str("<object>"));
}

Value text_or_fault(Interpreter& vm, const Value& result) {
  Value text = unwrapped(result);
  if (text.known() && !text.is(Kind::kStr)) {
    vm.fault({"TypeError", "the method must return a str"}, step::kIsInstance,
             {result, vm.program.external("str")});
  }
  return text;
}

Value printable(Interpreter& vm, const Value& value) {
  const Value plain = unwrapped(value);
  if (plain.is_number()) return guessed(plain, value.is(Kind::kObject));
  if (value.is(Kind::kObject) || value.is_sequence() || value.is_table()) {
    return guessed(str_of(vm, value));
  }
  return value;
}

}  // namespace

Value str_of(Interpreter& vm, const Value& value) {
  if (value.is(Kind::kStr)) return value;
  const auto* instance = value.as<Instance>();
  if (instance == nullptr) return spelled(vm, "str", value);
  if (auto own = call_special(vm, value, "__str__", {})) return text_or_fault(vm, *own);
  if (const Value* args = instance->attributes.find("args");
      args != nullptr && args->is_sequence() && instance->derives_from("BaseException")) {
    if (args->items().empty()) return Value::str(Text());
    const bool plain = args->items().size() == 1 && !instance->derives_from("KeyError");
    return guessed(str_of(vm, args->items().front()), !plain || is_doubtful(*args));
  }
  const Class* type = instance->project_class();
  if (instance->base.is(Kind::kStr)) {
    return guessed(instance->base, type != nullptr && type->is_enum);
  }
  return repr_of(vm, value);
}

Value repr_of(Interpreter& vm, const Value& value) {
  if (auto own = call_special(vm, value, "__repr__", {})) return text_or_fault(vm, *own);
  return spelled(vm, "repr", value);
}

Value format_of(Interpreter& vm, const Value& value, const Value& spec) {
  if (auto own = call_special(vm, value, "__format__", {spec})) return text_or_fault(vm, *own);
  if (spec.is(Kind::kStr) && spec.text().empty() && spec.origin == nullptr) {
    return str_of(vm, value);
  }
  // The versions differ on whether a member is formatted as its name or as its value.
  const Class* type = project_class_of(value);
  return vm.apply("format", {guessed(unwrapped(value), type != nullptr && type->is_enum), spec});
}

Value interpolate(Interpreter& vm, std::string_view primitive, std::vector<Value> arguments,
                  std::vector<library::Keyword> keywords) {
  if (auto result = vm.attempt(*library::find(primitive), arguments, keywords)) return *result;
  // The library cannot run the project's __str__, so it gets the text instead.
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    Value& argument = arguments[i];
    if (primitive == "mod" && argument.is(Kind::kTuple)) {
      std::vector<Value> items = argument.items();
      for (Value& item : items) item = printable(vm, item);
      argument = guessed(Value::tuple(std::move(items)));
    } else {
      argument = printable(vm, argument);
    }
  }
  for (library::Keyword& keyword : keywords) keyword.value = printable(vm, keyword.value);
  return vm.apply(primitive, std::move(arguments), keywords);
}

}  // namespace branchseed::evaluator
