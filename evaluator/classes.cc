#include "evaluator/classes.h"

#include <algorithm>
#include <array>

#include "evaluator/attributes.h"
#include "evaluator/calls.h"
#include "evaluator/enums.h"
#include "evaluator/expressions.h"
#include "evaluator/instances.h"
#include "evaluator/layout.h"
#include "evaluator/records.h"
#include "evaluator/reflection.h"
#include "evaluator/statements.h"

namespace branchseed::evaluator {
namespace {

constexpr auto kExtensible = std::to_array<std::pair<std::string_view, Kind>>({
    {"int", Kind::kInt},
    {"float", Kind::kFloat},
    {"str", Kind::kStr},
    {"bytes", Kind::kBytes},
    {"bytearray", Kind::kByteArray},
    {"tuple", Kind::kTuple},
    {"list", Kind::kList},
    {"set", Kind::kSet},
    {"frozenset", Kind::kFrozenSet},
    {"dict", Kind::kDict},
});

// Ancestors that bring no behaviour of their own.
constexpr auto kInert = std::to_array<std::string_view>({
    "object",
    "typing.Generic",
    "typing.Protocol",
    "typing.NamedTuple",
    "abc.ABC",
    "enum.Enum",
    "enum.IntEnum",
    "enum.StrEnum",
    "collections.abc.Callable",
    "collections.abc.Collection",
    "collections.abc.Container",
    "collections.abc.Hashable",
    "collections.abc.Iterable",
    "collections.abc.Sized",
});

// The C3 linearisation, without the class itself. Where there is none, Python raises.
std::vector<const Class*> merge(std::vector<std::vector<const Class*>> lists, bool& fails) {
  std::vector<const Class*> merged;
  for (;;) {
    std::erase_if(lists, [](const auto& list) { return list.empty(); });
    if (lists.empty()) return merged;
    const auto is_free = [&](const std::vector<const Class*>& candidate) {
      return std::ranges::none_of(lists, [&](const auto& list) {
        return std::find(list.begin() + 1, list.end(), candidate.front()) != list.end();
      });
    };
    const auto found = std::ranges::find_if(lists, is_free);
    fails |= found == lists.end();
    const Class* next = (found != lists.end() ? *found : lists.front()).front();
    merged.push_back(next);
    for (auto& list : lists) std::erase(list, next);
  }
}

void inherit(Class& type, const Class& base) {
  type.externals.insert(type.externals.end(), base.externals.begin(), base.externals.end());
  type.is_open |= base.is_open || !base.members.entries().empty();
  type.checks_abstract |= base.checks_abstract;
  type.is_enum |= base.is_enum;
  if (type.base_kind == Kind::kUnknown) type.base_kind = base.base_kind;
  if (base.is_record && !type.is_record) {
    type.is_record = true;
    type.is_frozen = base.is_frozen;
    type.compares_fields = base.compares_fields;
    type.orders_fields = base.orders_fields;
    type.fields = base.fields;
  }
}

void inherit(Class& type, const std::string& name) {
  type.externals.push_back(name);
  type.is_enum |= name.starts_with("enum.");
  type.checks_abstract |=
      name == "abc.ABC" || name == "typing.Protocol" || name.starts_with("collections.abc.");
  std::string_view value_type = name;
  if (name == "enum.IntEnum") value_type = "int";
  if (name == "enum.StrEnum") value_type = "str";
  if (name == "typing.NamedTuple") value_type = "tuple";
  const auto* built_in =
      std::ranges::find(kExtensible, value_type, &decltype(kExtensible)::value_type::first);
  if (built_in != kExtensible.end()) {
    type.base_kind = built_in->second;
    type.externals.emplace_back(value_type);
  } else if (std::ranges::find(kInert, name) == kInert.end()) {
    type.is_open |= name != "BaseException" && !library::is_subtype(name, "BaseException");
  }
}

// It cannot be called, unless it has an `__init__` and Python is 3.11 or later.
bool is_protocol(const Class& type) {
  return std::ranges::any_of(
      type.bases, [](const Value& base) { return is_external(base, "typing.Protocol"); });
}

// A decorator that has no model may have made a method abstract.
bool may_be_abstract(const Class& type) {
  return type.checks_abstract && std::ranges::any_of(type.order, [&](const Class* owner) {
           return std::ranges::any_of(
               owner->attributes.entries(), [&](const Namespace::Entry& entry) {
                 return entry.second.guess && entry.second.as<Function>() != nullptr &&
                        type.find(entry.first) == &entry.second;
               });
         });
}

void run_hooks(Interpreter& vm, const Value& made, std::vector<library::Keyword> keywords) {
  const Class& type = *made.as<Class>();
  for (const auto& [name, attribute] : std::vector(type.attributes.entries())) {
    call_special(vm, attribute, "__set_name__", {made, Value::str(name)});
  }
  if (const Value* hook = type.find("__init_subclass__", &type)) {
    const auto* wrapper = hook->as<Descriptor>();
    call(vm, wrapper != nullptr ? wrapper->function : *hook, {{made}, std::move(keywords)});
  } else if (!keywords.empty() && !vm.is_import()) {
    vm.doubt();
  }
  // What we cannot read may refuse the class. At import, that would leave nothing to seed.
  if (type.is_open && !vm.is_import()) vm.doubt();
}

}  // namespace

std::string_view base_type_name(Kind kind) {
  const auto* found =
      std::ranges::find(kExtensible, kind, &decltype(kExtensible)::value_type::second);
  return found != kExtensible.end() ? found->first : std::string_view();
}

Value new_class(Interpreter& vm, Module& module, std::string name,
                const std::vector<Value>& bases) {
  Value made = make<Class>();
  Class& type = *made.as<Class>();
  type.name = std::move(name);
  type.module = &module;
  type.is_enum = module.is_model && module.name == "enum";
  if (module.is_model) type.externals.push_back(module.name + "." + type.name);
  std::vector<std::vector<const Class*>> lists;
  std::vector<const Class*> direct;
  for (Value base : bases) {
    type.is_open |= base.guess && base.as<External>() != nullptr;
    if (const auto* outside = base.as<External>(); outside != nullptr && !outside->primitive) {
      const Value model = vm.program.model(outside->name).value_or(Value());
      if (model.as<Class>() != nullptr) base = model;
    }
    if (const auto* own = base.as<Class>()) {
      inherit(type, *own);
      lists.push_back(own->order);
      direct.push_back(own);
    } else if (const auto* outside = base.as<External>()) {
      inherit(type, outside->name);
    } else {
      type.is_open = true;
    }
    type.bases.push_back(std::move(base));
  }
  lists.push_back(std::move(direct));
  type.order = merge(std::move(lists), type.is_open);
  type.order.insert(type.order.begin(), &type);
  return made;
}

Value define_class(Interpreter& vm, Frame& frame, const ir::Scope& scope) {
  std::vector<Value> bases;
  bases.reserve(scope.bases.size());
  for (const ir::Expr* base : scope.bases) bases.push_back(evaluate(vm, frame, *base));
  Value made = new_class(vm, *frame.module, scope.name, bases);
  Class& type = *made.as<Class>();
  type.scope = &scope;
  std::vector<library::Keyword> keywords;
  for (const ir::Keyword& keyword : scope.keywords) {
    Value value = evaluate(vm, frame, *keyword.value);
    if (keyword.name != "metaclass") {
      keywords.push_back({keyword.name, std::move(value)});
    } else if (is_external(value, "abc.ABCMeta")) {
      type.checks_abstract = true;
    } else {
      type.is_open = true;
    }
  }
  const auto body = std::make_shared<Frame>();
  body->scope = &scope;
  body->module = frame.module;
  body->parent = frame.shared_from_this();
  body->result = made;
  vm.journal().capture(*body);
  if (vm.is_import()) {
    run_definitions(vm, *body);
  } else {
    run_body(vm, *body);
  }
  for (const auto& [name, value] : body->locals.entries()) {
    vm.journal().bind(made, type.attributes, name, value);
  }
  if (!frame.module->is_model && type.attributes.find("__eq__") != nullptr &&
      type.attributes.find("__hash__") == nullptr) {
    vm.journal().bind(made, type.attributes, "__hash__", Value::none());
  }
  if (frame.parent != nullptr) {
    vm.journal().bind(made, type.attributes, kEnclosureName, make<Enclosure>(body->parent));
  }
  if (type.is_enum) make_members(vm, made);
  const auto names = [&](std::string_view base) {
    return std::ranges::any_of(bases, [&](const Value& one) { return is_external(one, base); });
  };
  if (names("typing.NamedTuple")) make_named_tuple(vm, made, annotated_fields(type));
  if (type.derives_from("pydantic.BaseModel")) make_dataclass(vm, made, {.keyword_only = true});
  if (names("typing.TypedDict")) return vm.program.external("dict");
  run_hooks(vm, made, std::move(keywords));
  return made;
}

Value allocate(Interpreter& vm, const Value& type, CallArguments arguments) {
  Value plain_type = type;
  plain_type.origin = nullptr;
  plain_type.guess = false;
  const auto* own = type.as<Class>();
  if (own == nullptr) {
    if (const auto* outside = type.as<External>(); outside != nullptr && !outside->primitive) {
      if (std::optional<Value> model = vm.program.model(outside->name)) {
        return allocate(vm, *model, std::move(arguments));
      }
    }
    return vm.opaque(all_values(std::move(arguments)));
  }
  if (own->is_abstract()) vm.raise("TypeError", own->name + " is abstract");
  Value made = make<Instance>(plain_type);
  Instance& instance = *made.as<Instance>();
  instance.serial = vm.serial;
  if (own->base_kind != Kind::kUnknown) {
    const Value base = vm.program.external(base_type_name(own->base_kind));
    instance.base =
        call(vm, base, is_mutable(own->base_kind) ? CallArguments() : std::move(arguments));
    if (!instance.base.known()) return instance.base;
  } else if (own->derives_from("BaseException")) {
    vm.journal().bind(made, instance.attributes, "args", Value::tuple(arguments.positional));
  }
  return made;
}

void initialise_base(Interpreter& vm, const Value& object, CallArguments arguments) {
  auto* instance = object.as<Instance>();
  if (instance == nullptr || instance->is_open()) return vm.doubt();
  const bool has_arguments = !arguments.positional.empty() || !arguments.keywords.empty();
  if (is_mutable(instance->base.kind())) {
    if (!has_arguments) return;
    const bool is_table = instance->base.is_table();
    call(vm, get_attribute(vm, instance->base, is_table ? "update" : "extend"),
         std::move(arguments));
  } else if (instance->derives_from("BaseException")) {
    const Class* type = instance->project_class();
    const auto is_plain = [&](const std::string& base) {
      return is_plain_exception(base, arguments);
    };
    if (type == nullptr || !std::ranges::all_of(type->externals, is_plain)) vm.doubt();
    vm.journal().bind(object, instance->attributes, "args", Value::tuple(arguments.positional));
  } else if (has_arguments) {
    vm.raise("TypeError", "the class takes no arguments");
  }
}

Value instantiate(Interpreter& vm, const Value& type, CallArguments arguments) {
  const Class& own = *type.as<Class>();
  if (own.is_enum) return find_member(vm, type, std::move(arguments));
  if (own.derives_from("type")) return vm.opaque(all_values(std::move(arguments)));
  if (own.is_open || is_protocol(own) || may_be_abstract(own)) vm.doubt();
  // The evaluator cannot tell when the last reference goes. The caller keeps a seed's own objects.
  if (vm.call_depth > 0 && own.find("__del__") != nullptr) vm.doubt();
  Value made;
  const Value* allocator = own.find("__new__");
  if (allocator != nullptr) {
    CallArguments with_class = arguments;
    with_class.positional.insert(with_class.positional.begin(), type);
    made = call(vm, bind_attribute(vm, Value(*allocator), {}, type), std::move(with_class));
  } else {
    made = allocate(vm, type, arguments);
  }
  auto* instance = made.as<Instance>();
  const Class* actual = project_class_of(made);
  if (actual == nullptr || !actual->derives_from(own)) return made;
  if (const Value* initialiser = actual->find("__init__")) {
    const Value result = call(vm, bind_attribute(vm, Value(*initialiser), made, instance->type),
                              std::move(arguments));
    if (!is_mystery(result) && !result.is(Kind::kNone))
      vm.raise("TypeError", "__init__ returned a value");
  } else if (is_mutable(own.base_kind) || (allocator == nullptr && !instance->base.known())) {
    initialise_base(vm, made, std::move(arguments));
  }
  return made;
}

}  // namespace branchseed::evaluator
