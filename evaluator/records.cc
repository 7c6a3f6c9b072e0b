#include "evaluator/records.h"

#include <algorithm>

#include "evaluator/attributes.h"
#include "evaluator/calls.h"
#include "evaluator/instances.h"

namespace branchseed::evaluator {
namespace {

using Role = ir::Parameter::Role;

// The last name of an annotation such as `typing.ClassVar[int]`, quoted or not.
std::string annotation_head(const ir::Expr& annotation) {
  if (const auto* generic = annotation.as<ir::Subscript>()) {
    return annotation_head(*generic->object);
  }
  if (const auto* name = annotation.as<ir::Name>()) return name->id;
  if (const auto* dotted = annotation.as<ir::Attribute>()) return dotted->name;
  const auto* quoted = annotation.as<ir::Constant>();
  if (quoted == nullptr || !quoted->value.is(Kind::kStr)) return {};
  std::string text = to_utf8(quoted->value.text());
  text = text.substr(0, text.find('['));
  return text.substr(text.rfind('.') + 1);
}

Value field_names(const std::vector<Field>& fields) {
  std::vector<Value> names;
  for (const Field& field : fields) {
    if (field.in_init && !field.keyword_only) {
      names.push_back(Value::str(field.name));
    }
  }
  return Value::tuple(std::move(names));
}

Value make_constructor(const Class& type, bool makes_tuple) {
  Value made = make<Constructor>();
  Constructor& constructor = *made.as<Constructor>();
  constructor.makes_tuple = makes_tuple;
  constructor.module = type.module;
  constructor.fields = type.fields;
  constructor.parameters.push_back({"self", Role::kPositionalOnly, nullptr, nullptr});
  constructor.defaults.emplace_back();
  for (const Role role : {Role::kEither, Role::kKeywordOnly}) {
    for (const Field& field : type.fields) {
      if (!field.in_init || field.keyword_only != (role == Role::kKeywordOnly)) continue;
      constructor.parameters.push_back({field.parameter(), role, field.annotation, nullptr});
      constructor.defaults.push_back(field.factory ? make<Field>(field) : field.default_value);
    }
  }
  return made;
}

}  // namespace

std::vector<Field> annotated_fields(const Class& type) {
  std::vector<Field> fields;
  if (type.scope == nullptr) return fields;
  bool keyword_only = false;
  for (const ir::Stmt* statement : type.scope->body) {
    const auto* declared = statement->as<ir::Assign>();
    if (declared == nullptr || declared->targets.size() != 1) continue;
    const auto* name = declared->targets.front()->as<ir::Name>();
    const Value* given = name != nullptr ? type.attributes.find(name->id) : nullptr;
    const Field* described = given != nullptr ? given->as<Field>() : nullptr;
    if (name == nullptr || (declared->annotation == nullptr && described == nullptr)) continue;
    const std::string head =
        declared->annotation != nullptr ? annotation_head(*declared->annotation) : "";
    keyword_only |= head == "KW_ONLY";
    if (head == "ClassVar" || head == "KW_ONLY") continue;
    Field& field = fields.emplace_back(described != nullptr ? *described : Field());
    if (given != nullptr && described == nullptr) field.default_value = *given;
    field.name = name->id;
    field.annotation = declared->annotation;
    field.keyword_only |= keyword_only;
    field.init_only = head == "InitVar";
  }
  return fields;
}

void make_dataclass(Interpreter& vm, const Value& type, const DataclassOptions& options) {
  Class& own = *type.as<Class>();
  for (Field& field : annotated_fields(own)) {
    const Value* given = own.attributes.find(field.name);
    if (!options.takes_annotated && (given == nullptr || given->as<Field>() == nullptr)) continue;
    field.keyword_only |= options.keyword_only;
    if (options.strips_underscores && field.alias.empty()) {
      field.alias =
          field.name.substr(std::min(field.name.find_first_not_of('_'), field.name.size()));
    }
    if (own.attributes.find(field.name) != nullptr) {
      vm.journal().bind(type, own.attributes, field.name, field.default_value);
    }
    const auto inherited = std::ranges::find(own.fields, field.name, &Field::name);
    (inherited != own.fields.end() ? *inherited : own.fields.emplace_back()) = std::move(field);
  }
  own.is_record = true;
  own.is_frozen = options.frozen;
  own.compares_fields |= options.equality;
  own.orders_fields |= options.order;
  if (options.init && own.attributes.find("__init__") == nullptr) {
    vm.journal().bind(type, own.attributes, "__init__", make_constructor(own, false));
  }
  if (own.attributes.find("__match_args__") == nullptr) {
    vm.journal().bind(type, own.attributes, "__match_args__", field_names(own.fields));
  }
}

void make_named_tuple(Interpreter& vm, const Value& type, std::vector<Field> fields) {
  Class& own = *type.as<Class>();
  own.fields = std::move(fields);
  const auto define = [&](std::string_view name, Value value) {
    vm.journal().bind(type, own.attributes, name, std::move(value));
  };
  std::int64_t index = 0;
  for (const Field& field : own.fields) define(field.name, make<TupleField>(index++));
  define("__new__", make_constructor(own, true));
  define("_fields", field_names(own.fields));
  define("__match_args__", field_names(own.fields));
  const Value methods = vm.program.model("collections._NamedTuple").value_or(Value());
  if (const auto* donor = methods.as<Class>()) {
    for (const auto& [name, method] : donor->attributes.entries()) {
      if (own.attributes.find(name) == nullptr) define(name, method);
    }
  }
}

Value construct(Interpreter& vm, const Constructor& constructor, CallArguments arguments) {
  std::vector<Value> bound =
      bind_arguments(vm, constructor.parameters, constructor.defaults, std::move(arguments));
  const Value receiver = bound.front();
  if (constructor.makes_tuple) {
    if (receiver.as<Class>() == nullptr) return vm.opaque(std::move(bound));
    Value made = make<Instance>(receiver);
    made.as<Instance>()->base = Value::tuple({bound.begin() + 1, bound.end()});
    return made;
  }
  std::vector<Value> extras;
  for (const Field& field : constructor.fields) {
    const auto parameter =
        std::find_if(constructor.parameters.begin() + 1, constructor.parameters.end(),
                     [&](const ir::Parameter& one) { return one.name == field.parameter(); });
    std::optional<Value> value = field.default_value;
    if (parameter != constructor.parameters.end()) {
      value = bound[static_cast<std::size_t>(parameter - constructor.parameters.begin())];
    }
    if (field.factory && (!value || value->as<Field>() != nullptr)) {
      const Term* origin = value ? value->origin : nullptr;
      value = call(vm, *field.factory, {});
      value->origin = origin;
    }
    // A plain default that __init__ does not take stays with the class.
    if (!value || (!field.in_init && !field.factory)) continue;
    if (field.converter) value = call(vm, *field.converter, {{*value}});
    if (field.init_only) {
      extras.push_back(*value);
    } else {
      set_plain_attribute(vm, receiver, field.name, value);
    }
  }
  for (const Field& field : constructor.fields) {
    const auto* instance = receiver.as<Instance>();
    const Value* value = instance != nullptr ? instance->attributes.find(field.name) : nullptr;
    if (field.validator && value != nullptr) {
      call_model(vm, "attrs._validate",
                 {*field.validator, receiver, Value::str(field.name), *value});
    }
  }
  if (is_a(receiver, "pydantic.BaseModel")) call_model(vm, "pydantic._validate", {receiver});
  call_special(vm, receiver, "__attrs_post_init__", {});
  call_special(vm, receiver, "__post_init__", std::move(extras));
  return Value::none();
}

Value compared_fields(const Instance& instance) {
  std::vector<Value> values;
  for (const Field& field : instance.project_class()->fields) {
    const Value* value = instance.attributes.find(field.name);
    if (value == nullptr && field.default_value && !field.init_only) value = &*field.default_value;
    if (field.compared && value != nullptr) values.push_back(*value);
  }
  return Value::tuple(std::move(values));
}

}  // namespace branchseed::evaluator
