#include "evaluator/introspection.h"

#include <functional>

#include "evaluator/instances.h"

namespace branchseed::evaluator {
namespace {

const Class* own_class(const Value& value) {
  const auto* instance = value.as<Instance>();
  return instance != nullptr ? instance->project_class() : value.as<Class>();
}

}  // namespace

Value own_attributes(Interpreter& vm, const Value& value) {
  const auto* instance = value.as<Instance>();
  const auto* function = value.as<Function>();
  if (instance == nullptr && function == nullptr) return vm.opaque({value});
  const Namespace& names = instance != nullptr ? instance->attributes : function->attributes;
  return guessed(names.as_dict(), instance != nullptr && instance->is_open());
}

Value defines(const Value& value, const Value& name) {
  if (!name.is(Kind::kStr) || is_mystery(value)) return {};
  const Class* type = own_class(value);
  if (type != nullptr && type->find(to_utf8(name.text())) != nullptr) return Value::boolean(true);
  return guessed(Value::boolean(false), type != nullptr && type->is_open);
}

Value identity_of(const Value& value) {
  if (!is_mutable(value.kind()) && !value.is(Kind::kObject)) return Value::none();
  return Value::integer(static_cast<std::int64_t>(std::hash<const void*>{}(value.identity())));
}

Value sort_of(const Value& value) {
  // The project's class may have the name of a standard one.
  const Class* type = project_class_of(value);
  if (type != nullptr && !type->module->is_model) return Value::str("<instance>");
  return Value::str(std::string_view(is_mystery(value) ? "" : type_name(value)));
}

Value record_fields(Interpreter& vm, const Value& value) {
  const Class* type = own_class(value);
  if (type == nullptr || !type->is_record) return vm.opaque({value});
  std::vector<Value> fields;
  fields.reserve(type->fields.size());
  for (const Field& field : type->fields) {
    fields.push_back(Value::tuple(
        {Value::str(field.name), Value::boolean(field.in_init), Value::boolean(!field.init_only)}));
  }
  return guessed(Value::list(std::move(fields)), type->is_open);
}

Value names_of(Interpreter& vm, const Value& value) {
  const auto* instance = value.as<Instance>();
  const Class* type = own_class(value);
  if (type == nullptr) return vm.opaque({value});
  ir::Names names;
  for (const Class* owner : type->order) {
    for (const auto& entry : owner->attributes.entries()) names.insert(entry.first);
  }
  if (instance != nullptr) {
    for (const auto& entry : instance->attributes.entries()) names.insert(entry.first);
  }
  std::vector<Value> sorted;
  sorted.reserve(names.size());
  for (const std::string& name : names) sorted.push_back(Value::str(name));
  return guessed(Value::list(std::move(sorted)));
}

}  // namespace branchseed::evaluator
