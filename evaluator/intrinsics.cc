#include "evaluator/intrinsics.h"

#include <algorithm>
#include <unordered_map>

#include "evaluator/attributes.h"
#include "evaluator/calls.h"
#include "evaluator/classes.h"
#include "evaluator/comparisons.h"
#include "evaluator/enums.h"
#include "evaluator/generator.h"
#include "evaluator/instances.h"
#include "evaluator/introspection.h"
#include "evaluator/operations.h"
#include "evaluator/record_intrinsics.h"
#include "evaluator/records.h"
#include "evaluator/reflection.h"
#include "evaluator/surroundings.h"
#include "evaluator/text.h"

namespace branchseed::evaluator {
namespace {

using Args = CallArguments;
using Role = Descriptor::Role;
constexpr std::size_t kMany = SIZE_MAX;

// The attribute's name in a call of getattr() or the like; nothing if it is unknown.
std::optional<std::string> attribute_name(Interpreter& vm, const Args& in) {
  const Value name = unwrapped(in.positional[1]);
  if (is_mystery(name)) return std::nullopt;
  if (!name.is(Kind::kStr)) {
    vm.fault({"TypeError", "the name must be a str"}, step::kIsInstance,
             {name, vm.program.external("str")});
  }
  if (name.guess) vm.doubt();
  return to_utf8(name.text());
}

// Nothing if reading the attribute raises AttributeError.
std::optional<Value> probe_attribute(Interpreter& vm, const Value& object,
                                     const std::string& name) {
  try {
    return find_attribute(vm, object, name);
  } catch (const Thrown& thrown) {
    if (!is_a(thrown.exception, "AttributeError")) throw;
  }
  return std::nullopt;
}

Value vars_of(Interpreter& vm, Args& in) {
  if (std::optional<Value> found = find_attribute(vm, in.positional[0], "__dict__")) return *found;
  vm.fault({"TypeError", "it has no __dict__"}, step::kHasAttribute,
           {in.positional[0], Value::str("__dict__")});
}

Value presence(Interpreter& vm, const Args& in, const std::optional<Value>& found) {
  const bool unsure = found && (is_mystery(in.positional[0]) || is_mystery(*found));
  return vm.derive(step::kHasAttribute, {in.positional[0], in.positional[1]},
                   unsure ? Value() : Value::boolean(found.has_value()));
}

Value has_attr(Interpreter& vm, Args& in) {
  const std::optional<std::string> name = attribute_name(vm, in);
  if (!name) return vm.opaque(in.positional);
  if (const std::optional<bool> exists = library::has_attribute(type_name(in.positional[0]), *name);
      exists && is_callable(in.positional[0]) == false) {
    return vm.derive(step::kHasAttribute, in.positional, Value::boolean(*exists));
  }
  return presence(vm, in, probe_attribute(vm, in.positional[0], *name));
}

Value get_attr(Interpreter& vm, Args& in) {
  const std::optional<std::string> name = attribute_name(vm, in);
  if (!name) return vm.opaque(in.positional);
  const std::optional<Value> found = probe_attribute(vm, in.positional[0], *name);
  if (in.positional.size() == 3) {
    vm.choose(0, presence(vm, in, found), true);
    return found.value_or(in.positional[2]);
  }
  if (!found) {
    vm.fault({"AttributeError", "no attribute " + *name}, step::kHasAttribute, in.positional);
  }
  return *found;
}

template <auto Setter>
Value set_attr(Interpreter& vm, Args& in) {
  const std::optional<std::string> name = attribute_name(vm, in);
  if (!name) return vm.opaque(in.positional);
  Setter(vm, in.positional[0], *name,
         in.positional.size() == 3 ? std::optional(in.positional[2]) : std::nullopt);
  return Value::none();
}

Value get_plain_attr(Interpreter& vm, Args& in) {
  const std::optional<std::string> name = attribute_name(vm, in);
  if (!name) return vm.opaque(in.positional);
  std::optional<Value> found = find_plain_attribute(vm, in.positional[0], *name);
  if (!found) vm.raise("AttributeError", "no attribute " + *name);
  return *found;
}

// Binds an instance's own attribute, past any descriptor: what `vars(x)[name] = value` does.
void put_own(Interpreter& vm, const Value& object, const std::string& name,
             std::optional<Value> value) {
  auto* instance = object.as<Instance>();
  if (instance == nullptr) return vm.doubt();
  // A flag that a run has combined keeps its value, by which a seed can name it.
  if (name == "_value_" && instance->serial == vm.serial && value && value->is(Kind::kInt)) {
    instance->attributes.set(name, detached(*value));
  }
  vm.journal().bind(object, instance->attributes, name, std::move(value));
}

Value next_item(Interpreter& vm, Args& in) {
  const Value& source = in.positional[0];
  const auto* instance = source.as<Instance>();
  const bool lacks_method =
      instance != nullptr ? !instance->is_open() && instance->find_method("__next__") == nullptr
                          : library::has_attribute(type_name(source), "__next__") == false;
  if (source.known() && (lacks_method || !source.is(Kind::kObject))) {
    vm.fault({"TypeError", "not an iterator"}, step::kHasAttribute,
             {source, Value::str("__next__")});
  }
  if (instance != nullptr && in.positional.size() == 1) {
    if (auto item = call_special(vm, source, "__next__", {})) return *item;
  }
  Pull next = pull(vm, iterate(vm, source));
  if (vm.choose(0, next.more, true)) return next.item.value_or(Value());
  if (in.positional.size() == 2) return in.positional[1];
  throw Thrown{vm.exception("StopIteration", "")};
}

Value resumed(Interpreter& vm, const std::optional<Value>& item) {
  if (!item) throw Thrown{vm.exception("StopIteration", "")};
  return *item;
}

// The generator behind `generator.method(...)`, if this evaluation made it.
Generator* own_generator(Interpreter& vm, const Args& in) {
  const auto is_it = [&](const Value& one) {
    return one.identity() == in.positional[0].identity();
  };
  return std::ranges::any_of(vm.generators, is_it) ? in.positional[0].as<Generator>() : nullptr;
}

// any() and all(). One more item could change the answer, so that is among its conditions.
template <bool Decisive>
Value quantify(Interpreter& vm, Args& in) {
  const Value iterator = iterate(vm, in.positional[0]);
  std::vector<Value> conditions;
  for (;;) {
    const Pull next = pull(vm, iterator);
    if (!next.more.known()) return vm.opaque({next.item.value_or(Value())});
    if (!next.item) {
      conditions.push_back(Decisive ? next.more : negate(vm, next.more));
      break;
    }
    Value condition = truth_of(vm, *next.item);
    if (!condition.known()) vm.doubt();
    const bool settles = condition.known() && condition.as_bool() == Decisive;
    if (settles || !condition.known() || condition.guess || condition.origin != nullptr) {
      // A Term tracks only its first arguments.
      constexpr std::size_t kKept = 30;
      if (conditions.size() == kKept) {
        conditions = {Decisive ? any_of(vm, conditions) : all_of(vm, conditions)};
      }
      conditions.push_back(std::move(condition));
    }
    if (settles) break;
  }
  return Decisive ? any_of(vm, std::move(conditions)) : all_of(vm, std::move(conditions));
}

Value hash_of(Interpreter& vm, Args& in) {
  const Value& value = in.positional[0];
  if (auto own = call_special(vm, value, "__hash__", {})) return *own;
  if (method_of(value, "__eq__") != nullptr) vm.raise("TypeError", "not hashable");
  std::vector<Value> arguments{Value::list({value})};
  const Class* type = project_class_of(value);
  // Raises if it cannot be hashed.
  if (!vm.attempt(*library::find("set"), arguments) && type != nullptr && type->compares_fields) {
    if (!type->is_frozen) vm.doubt();
    Args fields{{compared_fields(*value.as<Instance>())}};
    return hash_of(vm, fields);
  }
  return guessed(Value::integer(0));
}

// A method of str that looks keys up. The library cannot run a mapping's own methods.
Value consult(Interpreter& vm, std::string_view method, Args& in) {
  const auto* mapping = in.positional[1].as<Instance>();
  if (mapping != nullptr && (!mapping->base.known() || mapping->find_method("__missing__") ||
                             mapping->find_method("__getitem__"))) {
    return vm.opaque(in.positional);
  }
  return vm.apply(method, {unwrapped(in.positional[0]), unwrapped(in.positional[1])}, in.keywords);
}

Value make_property(Interpreter& /*vm*/, Args& in) {
  Value made = make<Descriptor>(Role::kProperty, option(in, 0, "fget").value_or(Value()));
  made.as<Descriptor>()->setter = option(in, 1, "fset");
  made.as<Descriptor>()->deleter = option(in, 2, "fdel");
  return made;
}

template <auto Part>
Value extend_property(Interpreter& vm, Args& in) {
  const auto* property = in.positional[0].as<Descriptor>();
  if (property == nullptr) return vm.opaque(in.positional);
  Value copy = make<Descriptor>(*property);
  copy.as<Descriptor>()->*Part = in.positional[1];
  return copy;
}

template <Role R>
Value make_descriptor(Interpreter& /*vm*/, Args& in) {
  return make<Descriptor>(R, in.positional[0]);
}

// (class, base): the class again, as an enumeration.
Value to_enum(Interpreter& vm, Args& in) {
  const auto* plain = in.positional[0].as<Class>();
  if (plain == nullptr) return vm.opaque(in.positional);
  Value made = new_class(vm, *plain->module, plain->name, {in.positional[1]});
  for (const auto& [name, value] : plain->attributes.entries()) {
    vm.journal().bind(made, made.as<Class>()->attributes, name, value);
  }
  make_members(vm, made);
  return made;
}

#define BODY(expression)                                    \
  []([[maybe_unused]] Interpreter& vm, Args& in) -> Value { \
    [[maybe_unused]] auto& a = in.positional;               \
    return expression;                                      \
  }

const Intrinsic kIntrinsics[] = {
    {"isinstance", 2, 2, BODY(is_instance(vm, a[0], a[1]))},
    {"issubclass", 2, 2, BODY(is_subclass(vm, a[0], a[1]))},
    {"type", 1, 1, BODY(type_of(vm, a[0]))},
    {"callable", 1, 1,
     [](Interpreter& vm, Args& in) {
       const std::optional<bool> answer = is_callable(in.positional[0]);
       return vm.derive(step::kCallable, in.positional, answer ? Value::boolean(*answer) : Value());
     }},
    {"bool", 1, 1, BODY(truth_of(vm, a[0]))},
    {"str", 1, 1, BODY(in.keywords.empty() ? str_of(vm, a[0]) : vm.apply("str", a, in.keywords))},
    {"repr", 1, 1, BODY(repr_of(vm, a[0]))},
    {"format", 1, 2, BODY(format_of(vm, a[0], a.size() == 2 ? a[1] : Value::str(Text())))},
    {"str.format", 1, kMany, BODY(interpolate(vm, "str.format", a, in.keywords))},
    {"str.format_map", 2, 2, BODY(consult(vm, "str.format_map", in))},
    {"str.translate", 2, 2, BODY(consult(vm, "str.translate", in))},
    {"hash", 1, 1, hash_of},
    {"hasattr", 2, 2, has_attr},
    {"getattr", 2, 3, get_attr},
    {"setattr", 3, 3, set_attr<set_attribute>},
    {"delattr", 2, 2, set_attr<set_attribute>},
    {"vars", 1, 1, vars_of},
    {"object", 0, 0, BODY(make<Instance>(vm.program.external("object")))},
    {"object.__setattr__", 3, 3, set_attr<set_plain_attribute>},
    {"object.__delattr__", 2, 2, set_attr<set_plain_attribute>},
    {"object.__getattribute__", 2, 2, get_plain_attr},
    {"object.__init_subclass__", 0, 1, BODY(Value::none())},
    {"super", 2, 2, BODY(make<Super>(a[0], a[1]))},
    {"iter", 1, 1, BODY(method_of(a[0], "__next__") ? a[0] : iterate(vm, a[0]))},
    {"next", 1, 2, next_item},
    {"generator.__next__", 1, 1, next_item},
    {"generator.__iter__", 1, 1, BODY(a[0])},
    {"generator.send", 2, 2,
     BODY(own_generator(vm, in) ? resumed(vm, own_generator(vm, in)->send(vm, a[1]))
                                : vm.opaque(a))},
    {"generator.throw", 2, 2,
     BODY(own_generator(vm, in) ? resumed(vm, own_generator(vm, in)->throw_in(vm, a[1]))
                                : vm.opaque(a))},
    {"any", 1, 1, quantify<true>},
    {"all", 1, 1, quantify<false>},
    {"enumerate", 1, 2,
     BODY(make_enumerate(vm, a[0], option(in, 1, "start").value_or(Value::integer(0))))},
    {"zip", 0, kMany, BODY(guessed(make_zip(vm, a), flag(in, "strict", false)))},
    {"map", 2, kMany, BODY(make_map(vm, a[0], {a.begin() + 1, a.end()}))},
    {"property", 0, 4, make_property},
    {"property.getter", 2, 2, extend_property<&Descriptor::function>},
    {"property.setter", 2, 2, extend_property<&Descriptor::setter>},
    {"property.deleter", 2, 2, extend_property<&Descriptor::deleter>},
    {"staticmethod", 1, 1, make_descriptor<Role::kStatic>},
    {"classmethod", 1, 1, make_descriptor<Role::kClass>},
    {"functools.cached_property", 1, 1, make_descriptor<Role::kCachedProperty>},
    {"enum.auto", 0, 0, BODY(vm.program.external("enum.auto"))},
    {"enum.unique", 1, 1, BODY(a[0])},
    {"typing.cast", 2, 2, BODY(a[1])},
    {"typing.final", 1, 1, BODY(a[0])},
    {"typing.no_type_check", 1, 1, BODY(a[0])},
    {"typing.overload", 1, 1, BODY(a[0])},
    {"typing.override", 1, 1, BODY(a[0])},
    {"typing.runtime_checkable", 1, 1, BODY(a[0])},
    {"logging.getLogger", 0, 1, BODY(vm.program.external("logging.Logger"))},
    {"dataclasses.field", 0, 0, make_field},
    {"attrs.ib", 0, 0, make_field},
    {"attrs.field", 0, 0, make_field},
    {"attrs.attrib", 0, 0, make_field},
    {"_evaluator.add_validator", 2, 2, add_validator},
    {"_evaluator.add_default", 2, 2, add_default},
    {"_evaluator.validator_of", 1, 1, validator_of},
    {"_evaluator.external", 1, 1, BODY(vm.program.external(to_utf8(a[0].text())))},
    {"_evaluator.to_dataclass", 1, 1, to_dataclass},
    {"_evaluator.to_enum", 2, 2, to_enum},
    {"_evaluator.to_named_tuple", 3, 3, to_named_tuple},
    {"_evaluator.own_attributes", 1, 1, BODY(own_attributes(vm, a[0]))},
    {"_evaluator.defines", 2, 2, BODY(defines(a[0], a[1]))},
    {"_evaluator.identity", 1, 1, BODY(identity_of(a[0]))},
    {"_evaluator.sort_of", 1, 1, BODY(sort_of(a[0]))},
    {"_evaluator.record_fields", 1, 1, BODY(record_fields(vm, a[0]))},
    {"_evaluator.put_attribute", 2, 3, set_attr<put_own>},
    {"_evaluator.untraced", 1, 1, BODY(detached(a[0]))},
    {"_evaluator.perhaps", 1, 1,
     [](Interpreter& vm, Args& in) {
       const Scoped optional(vm.may_be_skipped, true);
       return call(vm, in.positional[0], {});
     }},
    {"dir", 1, 1, BODY(names_of(vm, a[0]))},
    {"_evaluator.likely", 1, 1, BODY(guessed(a[0]))},
    {"_evaluator.is_known", 1, 1, BODY(Value::boolean(!is_mystery(a[0])))},
    {"_evaluator.trusted", 1, 1, BODY((a[0].guess = false, a[0]))},
    {"_evaluator.traced_as", 2, 2, BODY((a[0].origin = a[1].origin, a[0]))},
    {"_evaluator.awaited", 1, 1, BODY(a[0].as<Coroutine>() != nullptr ? await(vm, a[0]) : a[0])},
    {"_evaluator.parameters", 1, 1, BODY(parameters_of(vm, a[0]))},
    {"_evaluator.fields", 1, 1, BODY(fields_of(vm, a[0]))},
    {"_evaluator.is_sure", 1, 1, BODY(Value::boolean(!is_mystery(a[0]) && !is_doubtful(a[0])))},
    {"_evaluator.can_arrange", 0, 0, BODY(Value::boolean(vm.surroundings != nullptr))},
    {"_evaluator.outside", 2, 3, BODY(read_outside(vm, a, false))},
    {"_evaluator.ambient", 2, 3, BODY(read_outside(vm, a, true))},
    {"_evaluator.arrange", 4, kMany, BODY(arrange_outside(vm, a))},
    {"_evaluator.error", 1, 1, BODY(vm.exception(to_utf8(a[0].text()), ""))},
    {"_evaluator.unsaid", 0, 0, BODY(Value())},
    {"_evaluator.unknown", 0, kMany, BODY(vm.opaque(a))},
};

#undef BODY

}  // namespace

std::optional<Value> keyword(const CallArguments& in, std::string_view name) {
  const auto found = std::ranges::find(in.keywords, name, &library::Keyword::name);
  return found != in.keywords.end() ? std::optional(found->value) : std::nullopt;
}

std::optional<Value> option(const CallArguments& in, std::size_t at, std::string_view name) {
  std::optional<Value> value = at < in.positional.size() ? in.positional[at] : keyword(in, name);
  return value && value->is(Kind::kNone) ? std::nullopt : value;
}

bool flag(const CallArguments& in, std::string_view name, bool fallback) {
  const std::optional<Value> value = keyword(in, name);
  return value && value->is(Kind::kBool) ? value->as_bool() : fallback;
}

const Intrinsic* find_intrinsic(std::string_view name, std::size_t count) {
  static const auto kByName = [] {
    std::unordered_map<std::string_view, const Intrinsic*> index;
    for (const Intrinsic& intrinsic : kIntrinsics) index.emplace(intrinsic.name, &intrinsic);
    return index;
  }();
  const auto found = kByName.find(name);
  if (found == kByName.end()) return nullptr;
  return count >= found->second->fewest && count <= found->second->most ? found->second : nullptr;
}

}  // namespace branchseed::evaluator
