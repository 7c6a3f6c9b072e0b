#include "evaluator/record_intrinsics.h"

#include <algorithm>

#include "evaluator/classes.h"
#include "evaluator/intrinsics.h"
#include "evaluator/records.h"

namespace branchseed::evaluator {

Value make_field(Interpreter& /*vm*/, CallArguments& in) {
  Value made = make<Field>();
  Field& field = *made.as<Field>();
  field.default_value = keyword(in, "default");
  field.factory = keyword(in, "default_factory");
  if (!field.factory) field.factory = keyword(in, "factory");
  // attrs.Factory() gives a field too.
  if (const auto* inner = field.default_value ? field.default_value->as<Field>() : nullptr) {
    field.factory = inner->factory;
    field.default_value.reset();
  }
  field.converter = option(in, SIZE_MAX, "converter");
  field.validator = option(in, SIZE_MAX, "validator");
  if (const std::optional<Value> alias = keyword(in, "alias"); alias && alias->is(Kind::kStr)) {
    field.alias = to_utf8(alias->text());
  }
  field.in_init = flag(in, "init", true);
  field.compared = flag(in, "compare", true);
  field.keyword_only = flag(in, "kw_only", false);
  return made;
}

Value to_dataclass(Interpreter& vm, CallArguments& in) {
  if (in.positional[0].as<Class>() == nullptr) return vm.opaque(in.positional);
  make_dataclass(vm, in.positional[0],
                 {flag(in, "init", true), flag(in, "eq", true), flag(in, "order", false),
                  flag(in, "frozen", false), flag(in, "kw_only", false),
                  flag(in, "strips_underscores", false), flag(in, "auto_attribs", true)});
  return in.positional[0];
}

// `@size.validator`, on a field of attrs.
Value add_validator(Interpreter& /*vm*/, CallArguments& in) {
  if (auto* field = in.positional[0].as<Field>()) {
    field->validator =
        field->validator ? Value::list({*field->validator, in.positional[1]}) : in.positional[1];
  }
  return in.positional[1];
}

// `@size.default`. That method is not run.
Value add_default(Interpreter& /*vm*/, CallArguments& in) {
  if (auto* field = in.positional[0].as<Field>()) field->factory = Value();
  return in.positional[1];
}

Value validator_of(Interpreter& /*vm*/, CallArguments& in) {
  const auto* field = in.positional[0].as<Field>();
  return field != nullptr ? field->validator.value_or(Value::none()) : Value::none();
}

// (name, field names, defaults), each as the model has prepared it.
Value to_named_tuple(Interpreter& vm, CallArguments& in) {
  const auto& given = in.positional;
  const auto is_str = [](const Value& value) { return value.is(Kind::kStr); };
  if (!is_str(given[0]) || !given[1].is_sequence() || !given[2].is_sequence() ||
      !std::ranges::all_of(given[1].items(), is_str)) {
    return vm.opaque(given);
  }
  std::vector<Field> fields(given[1].items().size());
  const std::vector<Value>& defaults = given[2].items();
  for (std::size_t i = 0; i < fields.size(); ++i) {
    fields[i].name = to_utf8(given[1].items()[i].text());
    const std::size_t from_end = fields.size() - i;
    if (from_end <= defaults.size()) fields[i].default_value = defaults[defaults.size() - from_end];
  }
  Module& module = vm.place.source != nullptr
                       ? vm.program.load(*vm.place.source)
                       : *vm.program.model("collections._NamedTuple")->as<Class>()->module;
  Value made = new_class(vm, module, to_utf8(given[0].text()), {vm.program.external("tuple")});
  make_named_tuple(vm, made, std::move(fields));
  return made;
}

}  // namespace branchseed::evaluator
