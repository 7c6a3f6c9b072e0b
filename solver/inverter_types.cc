// The part of Inverter that gives an input another type.
#include <algorithm>

#include "solver/inverter.h"
#include "solver/tuning.h"

namespace branchseed::solver {
namespace {

using namespace evaluator;

bool is_filled(const Value& value) {
  return value.known() && (value.is(Kind::kObject) || truth(value));
}

// The present value in the other type, so that what held for its contents may still hold.
std::vector<Value> conversions(const Value& present, const Value& sample) {
  if (!is_filled(present) || present.is(Kind::kObject) || sample.is(Kind::kObject)) return {};
  if (present.is_text() && sample.is_text()) {
    const bool is_narrow = std::ranges::all_of(present.text(), [](char32_t c) { return c < 0x80; });
    return is_narrow ? std::vector{Value::text(sample.kind(), present.text())}
                     : std::vector<Value>();
  }
  if (present.is_sequence() && sample.is_sequence()) {
    return {Value::collection(sample.kind(), present.items())};
  }
  if (present.is(Kind::kInt) && sample.is(Kind::kFloat)) return {Value::real(present.as_double())};
  return {};
}

bool is_of(const Value& input, const Value& type) {
  if (type.is(Kind::kTuple)) {
    return std::ranges::any_of(type.items(), [&](const Value& each) { return is_of(input, each); });
  }
  return (type.as<Class>() != nullptr || type.as<External>() != nullptr) &&
         fits(input, Option{type});
}

}  // namespace

Edits Inverter::to_other_type(const Value& present, const Value& excluded) {
  std::vector<Value> options;
  // The annotation's other types come first.
  if (present.origin != nullptr && present.origin->primitive == step::kInput) {
    options = factory_.samples(run_.leaves[present.origin->tag].hint, is_filled(present));
  }
  for (const char* name : {"int", "str", "NoneType", "list", "bytes", "float", "dict", "object"}) {
    for (const Value& sample : factory_.samples(factory_.program().external(name), true)) {
      options.push_back(sample);
    }
  }
  std::erase_if(options, [&](const Value& option) {
    return is_of(option, excluded) || option.kind() == present.kind();
  });
  return push_each(present, options, "type");
}

Edits Inverter::at_type_test(const Term& term, const Value& wanted) {
  const Value& present = term.arguments[0];
  const std::string_view name = term.primitive;
  if (name != step::kTypeOf && !wanted.is_integral()) return {};
  if (name == step::kTypeOf ? !wanted.is(Kind::kObject) : !truth(wanted)) {
    if (name == step::kIsSubclass) {
      return push_each(present, {factory_.program().external("object")}, "type");
    }
    return to_other_type(present, name == step::kIsInstance ? term.arguments[1] : Value());
  }
  if (name == step::kIsSubclass) {
    const Value& base = term.arguments[1];
    return push_each(present, base.is(Kind::kTuple) ? base.items() : std::vector{base}, "type");
  }
  if (name == step::kIsInstance && term.arguments[1].origin != nullptr &&
      present.origin == nullptr) {
    return {};
  }
  const Value type = name == step::kTypeOf ? wanted
                     : name == step::kIsInstance
                         ? term.arguments[1]
                         : factory_.program().external("collections.abc.Callable");
  const auto options = [&](bool filled) {
    if (name == step::kHasAttribute) {
      return factory_.with_attribute(to_utf8(term.arguments[1].text()),
                                     to_input(present, run_).value_or(Value()), filled);
    }
    std::vector<Value> found;
    for (const Value& sample : factory_.samples(type, filled)) {
      if (filled) std::ranges::copy(conversions(present, sample), std::back_inserter(found));
      found.push_back(sample);
    }
    const auto* own = name == step::kIsInstance ? type.as<Class>() : nullptr;
    for (const Value& subclass :
         own != nullptr ? factory_.subclasses(*own) : std::vector<Value>()) {
      if (found.size() <= kTriedSubclasses) {
        std::ranges::copy(factory_.instances(subclass), std::back_inserter(found));
      }
    }
    return found;
  };
  if (name == step::kHasAttribute && !term.arguments[1].is(Kind::kStr)) return {};
  Edits edits = push_each(present, options(is_filled(present)), "type");
  std::vector<Value> others = options(!is_filled(present));
  std::erase_if(others, [](const Value& option) { return option.as<Recipe>() != nullptr; });
  offer(edits, push_each(present, others, "type"), kOtherFilling);
  // An object may expect its user to set the attribute.
  const auto* instance = name == step::kHasAttribute ? present.as<Instance>() : nullptr;
  if (instance != nullptr && instance->is_input && !instance->project_class()->module->is_model &&
      !term.arguments[1].text().starts_with('_')) {
    const Value step = assignment(to_utf8(term.arguments[1].text()), Value::none());
    if (std::optional<Edit> edit = with_step(present, step)) {
      offer(edits, {std::move(*edit)}, 2 * kOtherFilling);
    }
  }
  return edits;
}

// For a TypeError that the rules cannot judge, as an operand is one of the project's objects.
Edits Inverter::retype(const Term& term) {
  Edits edits;
  for (std::size_t i = 0; i < term.arguments.size() && i < 2; ++i) {
    const Value& present = term.arguments[i];
    if (present.origin == nullptr) continue;
    const auto* peer = term.arguments.size() == 2 ? term.arguments[1 - i].as<Instance>() : nullptr;
    if (peer != nullptr) {
      offer(edits, push_each(present, factory_.samples(peer->type, true), "type"));
    }
    if (peer != nullptr || present.as<Instance>() != nullptr) {
      offer(edits, to_other_type(present, {}), kOtherFilling);
    }
  }
  return edits;
}

}  // namespace branchseed::solver
