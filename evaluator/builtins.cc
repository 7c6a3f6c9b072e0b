#include "evaluator/builtins.h"

#include <algorithm>
#include <array>

#include "evaluator/calls.h"
#include "evaluator/classes.h"
#include "evaluator/externals.h"
#include "evaluator/instances.h"
#include "evaluator/intrinsics.h"
#include "evaluator/iteration.h"
#include "evaluator/layout.h"
#include "evaluator/operations.h"
#include "evaluator/surroundings.h"
#include "evaluator/text.h"
#include "evaluator/unsettling.h"

namespace branchseed::evaluator {
namespace {

using Pair = std::pair<std::string_view, std::string_view>;

// The special method that a function asks an instance for.
struct Hook {
  std::string_view function;
  std::string_view method;
  Kind result = Kind::kUnknown;  // Where Python checks what it returns.
};

constexpr auto kHooks = std::to_array<Hook>({
    {"abs", "__abs__"},
    {"bytes", "__bytes__", Kind::kBytes},
    {"divmod", "__divmod__"},
    {"float", "__float__", Kind::kFloat},
    {"int", "__int__", Kind::kInt},
    {"len", "__len__"},
    {"operator.index", "__index__", Kind::kInt},
    {"os.fspath", "__fspath__"},
    {"reversed", "__reversed__"},
    {"round", "__round__"},
});

// The model that takes over where a primitive would have to run the project's code.
constexpr auto kFallbacks = std::to_array<Pair>({
    {"dict", "_dict"},
    {"dict.update", "_update"},
    {"json.load", "_load_json"},
    {"list.count", "_count"},
    {"list.index", "_index"},
    {"list.remove", "_remove"},
    {"list.sort", "_sort"},
    {"max", "_max"},
    {"min", "_min"},
    {"re.Pattern.sub", "re._substitute"},
    {"re.Pattern.subn", "re._substitute_and_count"},
    {"re.sub", "re._sub"},
    {"reversed", "_reversed"},
    {"sorted", "_sorted"},
    {"sum", "_sum"},
    {"tuple.count", "_count"},
    {"tuple.index", "_index"},
});

// Primitives that read the items of their last positional argument.
constexpr auto kConsumers = std::to_array<std::string_view>({
    "bytearray",
    "bytearray.extend",
    "bytearray.join",
    "bytes",
    "bytes.join",
    "frozenset",
    "list",
    "list.extend",
    "math.fsum",
    "math.prod",
    "set",
    "set.difference",
    "set.difference_update",
    "set.intersection",
    "set.isdisjoint",
    "set.issubset",
    "set.issuperset",
    "set.union",
    "set.update",
    "sorted",
    "str.join",
    "tuple",
    "frozenset.difference",
    "frozenset.intersection",
    "frozenset.isdisjoint",
    "frozenset.issubset",
    "frozenset.issuperset",
    "frozenset.union",
});

bool runs_code(const Value& value) {
  return value.is(Kind::kObject) &&
         (value.as<Instance>() != nullptr || value.as<Iterator>() != nullptr ||
          value.as<External>() != nullptr || is_callable(value) == true);
}

bool keeps_arguments(std::string_view name) {
  return name.starts_with("list.") || name.starts_with("dict.") || name.starts_with("set.") ||
         name.starts_with("tuple.");
}

// Replaces the evaluator's objects by the values that the library can take for them.
void prepare(Interpreter& vm, std::string_view name, std::vector<Value>& arguments) {
  const bool consumes = std::ranges::find(kConsumers, name) != kConsumers.end();
  for (Value& argument : arguments) {
    const bool is_read =
        (consumes && &argument == &arguments.back()) ||
        ((name == "dict.fromkeys" || name == "int.from_bytes") && &argument == arguments.data());
    // Collecting also makes each item that a list takes over say where it came from.
    const bool is_traced = name == "list.extend" && argument.origin != nullptr;
    if (is_read && (runs_code(argument) || argument.as<Class>() != nullptr || is_traced)) {
      argument = collect(vm, argument);
    } else if (name.starts_with("os.") && method_of(argument, "__fspath__") != nullptr) {
      argument = *call_special(vm, argument, "__fspath__", {});
    } else if (&argument == arguments.data() || !keeps_arguments(name)) {
      argument = unwrapped(argument);
    }
  }
}

// The library cannot run a key's own `__hash__`, but an empty dict lacks it whatever that gives.
std::optional<Value> get_from_empty(Interpreter& vm, std::vector<Value> given) {
  if (given.size() < 2 || given.size() > 3 || !given[0].is(Kind::kDict)) return std::nullopt;
  const auto is_empty = [&] {
    vm.refresh(given[0]);
    return !given[0].guess && given[0].table().size() == 0;
  };
  const auto code = is_empty() ? call_special(vm, given[1], "__hash__", {}) : std::nullopt;
  if (!code) return std::nullopt;
  if (!code->is_integral() || !is_empty()) return vm.opaque(std::move(given));
  const Value absent = given.size() == 3 ? given[2] : Value::none();
  return vm.derive("dict.get", std::move(given), absent);
}

Value call_primitive(Interpreter& vm, const library::Primitive& primitive,
                     CallArguments arguments) {
  std::vector<Value>& given = arguments.positional;
  if (const auto* type = given.empty() ? nullptr : given[0].as<Class>();
      type != nullptr && type->is_enum &&
      (primitive.name == "len" || primitive.name == "reversed")) {
    given[0] = collect(vm, given[0]);
  }
  const bool has_objects = std::ranges::any_of(given, runs_code);
  const auto* hook = std::ranges::find(kHooks, primitive.name, &Hook::function);
  if (has_objects && hook != kHooks.end()) {
    const std::optional<Value> own =
        hook->method == "__len__"
            ? length_by_method(vm, given[0])
            : call_special(vm, given[0], hook->method, {given.begin() + 1, given.end()});
    if (own && hook->result != Kind::kUnknown && !unwrapped(*own).is(hook->result)) vm.doubt();
    if (own) return *own;
  }
  const auto* row = std::ranges::find(kFallbacks, primitive.name, &Pair::first);
  const std::string_view fallback = row != kFallbacks.end() ? row->second : "";
  const auto use_model = [&] {
    return call(vm, vm.program.model(fallback).value_or(Value()), std::move(arguments));
  };
  if (!fallback.empty() && primitive.name.starts_with("list.") && !given.empty()) {
    given[0] = unwrapped(given[0]);
  }
  const bool takes_key = std::ranges::any_of(arguments.keywords, [](const library::Keyword& one) {
    return (one.name == "key" || one.name == "repl") && runs_code(one.value);
  });
  if (!fallback.empty() && (takes_key || (has_objects && primitive.name != "sorted"))) {
    return use_model();
  }
  prepare(vm, primitive.name, given);
  if (std::optional<Value> result = vm.attempt(primitive, given, arguments.keywords)) {
    return *result;
  }
  if (primitive.name == "dict.get" && arguments.keywords.empty()) {
    if (std::optional<Value> result = get_from_empty(vm, given)) return *result;
  }
  if (!fallback.empty() && !primitive.name.starts_with("re.")) {
    return use_model();
  }
  for (const Value& argument : given) {
    const auto* instance = argument.as<Instance>();
    if (instance != nullptr && !instance->is_open() && !keeps_arguments(primitive.name) &&
        (primitive.name == "len" || primitive.name.starts_with("re.") ||
         primitive.name.starts_with("str."))) {
      vm.fault({"TypeError", "the wrong type"}, primitive.name, given, arguments.keywords);
    }
  }
  return vm.apply(primitive.name, std::move(given), arguments.keywords);
}

Value print(Interpreter& vm, const CallArguments& arguments) {
  for (const Value& argument : arguments.positional) {
    if (method_of(argument, "__str__") || method_of(argument, "__repr__")) str_of(vm, argument);
  }
  for (const auto& [name, value] : arguments.keywords) {
    const bool is_usual = name == "flush" || value.is(Kind::kNone) ||
                          (name == "file" ? value.as<External>() != nullptr : value.is(Kind::kStr));
    if (!is_usual) vm.opaque({value});
  }
  return Value::none();
}

bool cannot_refuse(std::string_view name, const CallArguments& arguments) {
  if (name == "typing.assert_never" || name == "typing.get_type_hints") return false;
  const Value first = arguments.positional.empty() ? Value() : arguments.positional.front();
  if (name == "inspect.signature") return underlying_function(first) != nullptr;
  if (name == "warnings.warn" && arguments.positional.size() > 1)
    return arguments.positional[1].is(Kind::kObject);
  return !name.ends_with(".write") || first.is(Kind::kStr);
}

// `dict.__getitem__(self, key)`, `object.__new__(cls)`: a built-in ancestor's special method.
std::optional<Value> call_inherited(Interpreter& vm, std::string_view name,
                                    CallArguments& arguments) {
  std::vector<Value>& given = arguments.positional;
  const std::size_t dot = name.find(".__");
  if (dot == std::string_view::npos || !name.ends_with("__") || given.empty()) return std::nullopt;
  const std::string_view type = name.substr(0, dot);
  const std::string_view method = name.substr(dot + 3, name.size() - dot - 5);
  if (type != "object" && !library::bases(type)) return std::nullopt;
  const Value receiver = given.front();
  if (method == "new" || method == "init") {
    given.erase(given.begin());
    const auto* made = receiver.as<Class>();
    const bool takes_none =
        method == "new" && made != nullptr && !made->module->is_model && made->externals.empty();
    if (takes_none && !(given.empty() && arguments.keywords.empty())) vm.doubt();
    if (method == "new") return allocate(vm, receiver, std::move(arguments));
    initialise_base(vm, receiver, std::move(arguments));
    return Value::none();
  }
  if (const Intrinsic* shared =
          find_intrinsic("object" + std::string(name.substr(dot)), given.size())) {
    return shared->call(vm, arguments);
  }
  given.front() = unwrapped(receiver);
  if (given.front().is(Kind::kObject)) {
    if (method == "hash") return guessed(Value::integer(0));
    if (method == "repr" || method == "str") {
      return guessed(Value::str("<object>"));
    }
    return std::nullopt;
  }
  if (method == "getitem" && method_of(receiver, "__missing__") != nullptr && given.size() == 2 &&
      !vm.choose(0, vm.apply("contains", given), false)) {
    return call_special(vm, receiver, "__missing__", {given[1]});
  }
  if (method == "iter") return iterate(vm, given.front());
  if (method == "len" || method == "contains" || method == "repr" || method == "str" ||
      method.ends_with("item")) {
    return vm.apply(method, given);
  }
  // With operands of other types, an operator's method answers NotImplemented.
  if (library::find(method) == nullptr || given.size() != 2) return std::nullopt;
  given.back() = unwrapped(given.back());
  return guessed(vm.apply(method, given), given[0].kind() != given[1].kind());
}

}  // namespace

Value call_external(Interpreter& vm, const Value& callee, CallArguments arguments) {
  const External& outside = *callee.as<External>();
  const std::string& name = outside.name;
  if (const Intrinsic* intrinsic = find_intrinsic(name, arguments.positional.size())) {
    const bool changes_any =
        (name == "setattr" || name == "delattr" || name == "_evaluator.put_attribute") &&
        is_doubtful(arguments.positional[1]);
    if (changes_any) unsettle(vm, arguments.positional[0]);
    return intrinsic->call(vm, arguments);
  }
  if (name.starts_with("dict.") && !arguments.positional.empty() &&
      is_view(arguments.positional[0])) {
    unsettle(vm, arguments.positional[0]);
    return vm.opaque(all_values(std::move(arguments)));
  }
  if (std::optional<Value> result = call_source(vm, outside, arguments)) return *result;
  if (outside.primitive != nullptr) {
    return call_primitive(vm, *outside.primitive, std::move(arguments));
  }
  if (const std::optional<Value> model = vm.program.model(name)) {
    return call(vm, *model, std::move(arguments));
  }
  if (std::optional<Value> result = call_inherited(vm, name, arguments)) return *result;
  if (name == "sys.exit" || name == "exit") throw Thrown{vm.exception("SystemExit", "")};
  if (name == "BaseException" || library::is_subtype(name, "BaseException")) {
    if (!is_plain_exception(name, arguments)) vm.doubt();
    Value made = make<Instance>(vm.program.external(name));
    made.as<Instance>()->attributes.set("args", Value::tuple(std::move(arguments.positional)));
    return made;
  }
  if (name == "print") return print(vm, arguments);
  if (name == "importlib.import_module" && arguments.positional.size() == 1 &&
      arguments.positional[0].is(Kind::kStr)) {
    const Value& wanted = arguments.positional[0];
    const Value found = vm.program.import(to_utf8(wanted.text()));
    if (found.as<Module>() != nullptr && wanted.origin == nullptr)
      return guessed(found, wanted.guess);
  }
  if (is_harmless(name) && cannot_refuse(name, arguments)) return {};
  std::vector<Value> given = all_values(std::move(arguments));
  expose(vm, given, is_importable(name) == true || is_builtin_name(name));
  Value result = vm.opaque(std::move(given));
  if (!is_foreign_class(name)) return result;
  Value made = make<Instance>(vm.program.external(name));
  made.origin = result.origin;
  return made;
}

bool is_modelled(Program& program, const External& callee) {
  return callee.primitive != nullptr || callee.name == "inspect.signature" ||
         find_intrinsic(callee.name, 1) != nullptr || find_intrinsic(callee.name, 2) != nullptr ||
         program.model(callee.name).has_value();
}

}  // namespace branchseed::evaluator
