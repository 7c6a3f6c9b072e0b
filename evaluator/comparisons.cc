#include "evaluator/comparisons.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "evaluator/calls.h"
#include "evaluator/externals.h"
#include "evaluator/instances.h"
#include "evaluator/iteration.h"
#include "evaluator/models.h"
#include "evaluator/operations.h"
#include "evaluator/records.h"

namespace branchseed::evaluator {
namespace {

using ir::CompareOp;
using Answer = std::optional<bool>;

Value as_value(Answer answer) { return answer ? Value::boolean(*answer) : Value(); }

CompareOp reflected(CompareOp op) {
  using enum CompareOp;
  if (op == kLt || op == kGt) return op == kLt ? kGt : kLt;
  if (op == kLe || op == kGe) return op == kLe ? kGe : kLe;
  return op;
}

double gap_between(const Value& left, const Value& right) {
  if (left.is_number() && right.is_number()) {
    const double gap = std::abs(left.as_double() - right.as_double());
    return std::isfinite(gap) ? gap : 0;
  }
  if (!left.is_text() || !right.is_text()) return 0;
  const Text& a = left.text();
  const Text& b = right.text();
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  return static_cast<double>(std::max(a.size(), b.size()) - shared);
}

Value identical(Interpreter& vm, const Value& left, const Value& right) {
  if (left.known() && right.known() && !left.is(Kind::kObject) && !right.is(Kind::kObject)) {
    return vm.apply("is", {left, right});
  }
  Answer answer;
  const auto* outside = left.as<External>();
  if (outside != nullptr && is_external(right, outside->name)) {
    answer = true;
  } else if (!is_mystery(left) && !is_mystery(right)) {
    answer = left.kind() == right.kind() && left.identity() == right.identity();
  }
  // From Python 3.13, one object stands for every empty duration.
  const bool varies =
      answer == false && is_a(left, "datetime.timedelta") && is_a(right, "datetime.timedelta");
  return vm.derive("is", {left, right}, guessed(as_value(answer), varies));
}

Value contains(Interpreter& vm, const Value& container, const Value& item) {
  if (const auto* instance = container.as<Instance>()) {
    if (auto result = call_special(vm, container, "__contains__", {item})) {
      return truth_of(vm, *result);
    }
    if (instance->base.known()) return contains(vm, instance->base, item);
    if (instance->is_open()) return vm.opaque({container, item});
    return call_model(vm, "_contains", {container, item});
  }
  if (const auto* type = container.as<Class>(); type != nullptr && type->is_enum) {
    // Before Python 3.12, anything but a member raises.
    if (item.as<Instance>() == nullptr) vm.doubt();
    return contains(vm, collect(vm, container), item);
  }
  if (container.as<Iterator>() != nullptr) return call_model(vm, "_contains", {container, item});
  std::vector<Value> arguments{container, container.is_text() ? unwrapped(item) : item};
  if (auto result = vm.attempt(*library::find("contains"), arguments)) return *result;
  if (container.is_sequence() || container.is_table()) {
    return call_model(vm, container.is_table() ? "_has_key" : "_contains", {container, item});
  }
  return vm.apply("contains", std::move(arguments));
}

// The answer of one operand's class, unless it has none or leaves it to the other.
std::optional<Value> ask(Interpreter& vm, CompareOp op, const Value& self, const Value& other) {
  const auto* instance = self.as<Instance>();
  if (instance == nullptr) return std::nullopt;
  const std::string method = "__" + std::string(ir::primitive(op)) + "__";
  std::optional<Value> result = call_special(vm, self, method, {other});
  if (!result && op == CompareOp::kNe) {
    result = ask(vm, CompareOp::kEq, self, other);
    return result ? std::optional(negate(vm, truth_of(vm, *result))) : std::nullopt;
  }
  if (result) return is_external(*result, "NotImplemented") ? std::nullopt : result;
  const Class* type = instance->project_class();
  if (type != nullptr && project_class_of(other) == type &&
      (op == CompareOp::kEq ? type->compares_fields : type->orders_fields)) {
    return compare(vm, op, compared_fields(*instance), compared_fields(*other.as<Instance>()));
  }
  return std::nullopt;
}

bool is_open(const Value& value) {
  const auto* instance = value.as<Instance>();
  return instance != nullptr ? instance->is_open() : is_mystery(value);
}

bool is_bare_instance(const Value& value) {
  const auto* instance = value.as<Instance>();
  return instance != nullptr && !instance->base.known();
}

bool is_of_subclass(const Value& one, const Value& other) {
  const Class* derived = project_class_of(one);
  const Class* base = project_class_of(other);
  return derived != nullptr && base != nullptr && derived != base && derived->derives_from(*base);
}

// Whether a metaclass that we do not run decides how the class compares.
bool has_metaclass(const Value& value) {
  const auto* type = value.as<Class>();
  return type != nullptr && type->is_open &&
         std::ranges::any_of(type->order, [](const Class* owner) {
           return owner->scope != nullptr &&
                  std::ranges::count(owner->scope->keywords, "metaclass", &ir::Keyword::name) != 0;
         });
}

Value order(Interpreter& vm, CompareOp op, const Value& left, const Value& right) {
  const std::string_view name = ir::primitive(op);
  if (is_of_subclass(right, left)) {
    if (auto result = ask(vm, reflected(op), right, left)) return *result;
  }
  if (auto result = ask(vm, op, left, right)) return *result;
  if (auto result = ask(vm, reflected(op), right, left)) return *result;
  if (is_bare_instance(left) || is_bare_instance(right)) {
    const bool is_equality = op == CompareOp::kEq || op == CompareOp::kNe;
    if (left.identity() != right.identity() && (is_open(left) || is_open(right))) {
      vm.doubt();
      return vm.derive(name, {left, right}, {});
    }
    if (!is_equality) vm.fault({"TypeError", "these have no order"}, name, {left, right});
    const bool equal = left.identity() == right.identity();
    return vm.derive(name, {left, right}, Value::boolean(equal == (op == CompareOp::kEq)));
  }
  std::vector<Value> operands{unwrapped(left), unwrapped(right)};
  operands[0].guess |= has_metaclass(left) || has_metaclass(right);
  vm.gap = gap_between(operands[0], operands[1]);
  if (auto result = vm.attempt(*library::find(name), operands)) return *result;
  if (operands[0].is_sequence() && operands[0].kind() == operands[1].kind()) {
    const Value pair = call_model(vm, "_first_difference", operands);
    if (pair.is_sequence()) return compare(vm, op, pair.items()[0], pair.items()[1]);
  }
  return vm.apply(name, std::move(operands));
}

// Abstract classes that take any class with the right method for a subclass.
std::string_view defining_method(std::string_view name) {
  static constexpr auto kMethods = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"collections.abc.Callable", "__call__"},
      {"collections.abc.Container", "__contains__"},
      {"collections.abc.Iterable", "__iter__"},
      {"collections.abc.Iterator", "__next__"},
      {"collections.abc.Reversible", "__reversed__"},
      {"collections.abc.Sized", "__len__"},
      {"contextlib.AbstractContextManager", "__enter__"},
      {"os.PathLike", "__fspath__"},
  });
  const auto* found = std::ranges::find(kMethods, name, &decltype(kMethods)::value_type::first);
  return found != kMethods.end() ? found->second : std::string_view();
}

Answer derives(const Class& type, const External& base) {
  if (type.derives_from(base.name)) return true;
  const std::string_view method = defining_method(base.name);
  if (const Value* found = method.empty() ? nullptr : type.find(method)) {
    // A model has an instance there for a method that only some versions have.
    return found->as<Instance>() != nullptr ? Answer() : !found->is(Kind::kNone);
  }
  if (type.is_open || base.name == "collections.abc.Hashable" ||
      base.name == "collections.abc.Collection" || base.name.starts_with("typing.")) {
    return std::nullopt;
  }
  return false;
}

// The standard classes that the evaluator's own objects belong to, each between blanks.
std::string_view ancestry(std::string_view type) {
  if (type == "function") return " collections.abc.Callable types.FunctionType types.LambdaType ";
  if (type == "method") return " collections.abc.Callable types.MethodType ";
  if (type == "module") return " types.ModuleType ";
  if (type == "coroutine") {
    return " collections.abc.Awaitable collections.abc.Coroutine types.CoroutineType ";
  }
  if (type == "list_iterator") return " collections.abc.Iterable collections.abc.Iterator ";
  if (type != "generator") return {};
  return " collections.abc.Generator collections.abc.Iterable collections.abc.Iterator "
         "types.GeneratorType ";
}

Answer derives(const External& type, const External& base) {
  const std::string_view known = ancestry(type.name);
  if (!known.empty() && base.is_class && base.name != "object" &&
      !base.name.ends_with("Hashable")) {
    return known.find(" " + base.name + " ") != std::string_view::npos;
  }
  if (base.name == "object" || type.name == base.name ||
      library::is_subtype(type.name, base.name)) {
    return true;
  }
  // A function is no class, and a class is no built-in value.
  if (base.name == "type" && !known.empty()) return false;
  if (type.name == "type" && base.is_class && base.name.find('.') == std::string::npos)
    return false;
  if (base.name.starts_with("typing.") || !library::bases(type.name)) return std::nullopt;
  // No built-in value is an instance of a class that some library defines.
  const bool is_built_in = type.name.find('.') == std::string::npos;
  if (base.is_class || (is_built_in && !base.name.starts_with("collections.abc.") &&
                        !base.name.starts_with("numbers.") && !base.name.starts_with("types."))) {
    return false;
  }
  return std::nullopt;
}

Answer derives(const Value& type, const Value& base) {
  if (base.is(Kind::kTuple)) {
    Answer answer = false;
    for (const Value& option : base.items()) {
      const Answer one = derives(type, option);
      if (one == true) return true;
      if (!one) answer.reset();
    }
    return answer;
  }
  const auto* own = type.as<Class>();
  const auto* outside = type.as<External>();
  if (const auto* project_base = base.as<Class>()) {
    if (own != nullptr && own->derives_from(*project_base)) return true;
    if (project_base->is_open && project_base->checks_abstract) return std::nullopt;
    if (has_metaclass(base) || project_base->find("__subclasshook__") != nullptr)
      return std::nullopt;
    if (project_base->derives_from("typing.Protocol")) return std::nullopt;
    if (own != nullptr) return false;
    if (is_external(type, "type") && !project_base->is_open) return false;
    if (outside != nullptr && (outside->is_class || outside->name.starts_with("re.") ||
                               !ancestry(outside->name).empty())) {
      return false;
    }
  } else if (const auto* outside_base = base.as<External>()) {
    if (own != nullptr) return derives(*own, *outside_base);
    if (outside != nullptr) return derives(*outside, *outside_base);
  }
  return std::nullopt;
}

// Whether a class may claim more instances than its ancestry shows, or be a tuple of classes.
bool may_claim_more(Interpreter& vm, const Value& type) {
  if (type.is(Kind::kTuple)) {
    return std::ranges::any_of(type.items(),
                               [&](const Value& one) { return may_claim_more(vm, one); });
  }
  if (const auto* own = type.as<Class>()) return own->is_open && !own->is_enum;
  const auto* outside = type.as<External>();
  return outside != nullptr && !outside->is_definite && is_importable(outside->name) != true &&
         !vm.program.model(outside->name);
}

bool has_other_class(const Value& value) {
  const auto* instance = value.as<Instance>();
  return instance != nullptr && (instance->find_method("__class__") != nullptr ||
                                 instance->attributes.find("__class__") != nullptr);
}

Value class_of(Interpreter& vm, const Value& value) {
  if (is_mystery(value) || value.as<ByVersion>() != nullptr) return {};
  if (const auto* instance = value.as<Instance>()) {
    const Class* own = instance->project_class();
    const Value* real =
        own != nullptr && own->module->is_model ? own->attributes.find("_stands_for") : nullptr;
    return real != nullptr ? *real : instance->type;
  }
  if (const auto* outside = value.as<External>()) {
    return outside->is_class ? vm.program.external("type") : Value();
  }
  return vm.program.external(type_name(value));
}

// A model's function may stand for any kind of callable.
bool is_model_function(const Value& value) {
  const auto* function = value.as<Function>();
  return function != nullptr && is_stand_in(*function->closure->module);
}

Value combine(Interpreter& vm, std::string_view step, std::vector<Value> conditions,
              bool decisive) {
  if (conditions.size() == 1) return conditions.front();
  Answer answer = !decisive;
  for (const Value& condition : conditions) {
    if (!condition.known()) {
      answer.reset();
    } else if (condition.as_bool() == decisive) {
      answer = decisive;
      break;
    }
  }
  return vm.derive(step, std::move(conditions), as_value(answer));
}

}  // namespace

Value compare(Interpreter& vm, CompareOp op, const Value& left, const Value& right) {
  const auto level = vm.nest();
  switch (op) {
    case CompareOp::kIs:
      return identical(vm, left, right);
    case CompareOp::kIsNot:
      return negate(vm, identical(vm, left, right));
    case CompareOp::kIn:
      return contains(vm, right, left);
    case CompareOp::kNotIn:
      return negate(vm, contains(vm, right, left));
    default:
      return order(vm, op, left, right);
  }
}

Value negate(Interpreter& vm, const Value& condition) {
  return vm.derive(step::kNot, {condition},
                   condition.is(Kind::kBool) ? Value::boolean(!condition.as_bool()) : Value());
}

Value all_of(Interpreter& vm, std::vector<Value> conditions) {
  return combine(vm, step::kBoth, std::move(conditions), false);
}

Value any_of(Interpreter& vm, std::vector<Value> conditions) {
  return combine(vm, step::kEither, std::move(conditions), true);
}

Value is_instance(Interpreter& vm, const Value& value, const Value& type) {
  if (type.known() && !type.is(Kind::kObject) && !type.is(Kind::kTuple)) {
    vm.fault({"TypeError", "not a class"}, step::kCallable, {type});
  }
  const Answer derived = derives(class_of(vm, value), type);
  const Value answer = guessed(
      as_value(derived), has_other_class(value) || (derived == true ? is_model_function(value)
                                                                    : may_claim_more(vm, type)));
  // What a container holds has no bearing on its type.
  if (value.origin == nullptr) return guessed(answer, value.guess || type.guess);
  return vm.derive(step::kIsInstance, {value, type}, answer);
}

Value is_subclass(Interpreter& vm, const Value& type, const Value& base) {
  if (type.known() && type.as<Class>() == nullptr && type.as<External>() == nullptr) {
    vm.fault({"TypeError", "not a class"}, step::kIsSubclass, {type, base});
  }
  return vm.derive(step::kIsSubclass, {type, base}, as_value(derives(type, base)));
}

Value type_of(Interpreter& vm, const Value& value) {
  Value type = class_of(vm, value);
  // The project knows a modelled class by its standard name.
  if (const auto* own = type.as<Class>();
      own != nullptr && own->module->is_model && !own->module->is_standard && own->scope) {
    type = vm.program.external(own->module->name + "." + own->name);
  }
  type.origin = nullptr;
  // One name stands for all the kinds of iterator.
  type.guess |= is_model_function(value) || is_external(type, "list_iterator");
  if (value.origin == nullptr) return guessed(type, value.guess);
  return vm.derive(step::kTypeOf, {value}, type);
}

}  // namespace branchseed::evaluator
