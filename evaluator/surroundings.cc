#include "evaluator/surroundings.h"

#include <algorithm>
#include <cctype>
#include <ranges>

#include "evaluator/calls.h"
#include "evaluator/sources.h"

namespace branchseed::evaluator {
namespace {

using Way = Source::Way;

// unittest.mock.patch takes only these.
bool is_patchable(std::string_view dotted) {
  return std::ranges::all_of(std::views::split(dotted, '.'), [](const auto& part) {
    const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    return !part.empty() && std::isdigit(static_cast<unsigned char>(part.front())) == 0 &&
           std::ranges::all_of(part, is_word);
  });
}

Value found_at(std::string name, std::string place) {
  Value made = make<External>(std::move(name));
  made.as<External>()->found_at = std::move(place);
  return made;
}

bool are_texts(std::span<const Value> values) {
  return std::ranges::all_of(values, [](const Value& value) { return value.is(Kind::kStr); });
}

}  // namespace

Value as_found(Interpreter& vm, std::string_view module, std::string_view name, Value value) {
  if (vm.surroundings == nullptr) return value;
  const auto* outside = value.as<External>();
  if (outside == nullptr) {
    std::optional<Value> setting = vm.surroundings->setting(module, name, value);
    return setting && is_patchable(module) ? *std::move(setting) : value;
  }
  const Source* source = find_source(outside->name);
  if (source == nullptr || source->way == Way::kCalled || source->way == Way::kHandle) return value;
  std::string place = std::string(module) + "." + std::string(name);
  if (source->way == Way::kShared || (source->way == Way::kRebound && place == source->name)) {
    return guessed(call_model(vm, source->model, {}), value.guess);
  }
  if (source->way == Way::kRebound || !is_patchable(place)) return value;
  return guessed(found_at(outside->name, std::move(place)), value.guess);
}

std::optional<Value> patched_method(const External& type, const std::string& name) {
  if (type.found_at.empty() || find_source(type.name + "." + name) == nullptr) return std::nullopt;
  return found_at(type.name + "." + name, type.found_at);
}

std::optional<Value> call_source(Interpreter& vm, const External& callee,
                                 CallArguments& arguments) {
  const Source* source = find_source(callee.name);
  if (source == nullptr) return std::nullopt;
  std::vector<Value>& given = arguments.positional;
  if (source->way == Way::kPatched && !callee.found_at.empty() && vm.surroundings != nullptr) {
    if (!source->usual.empty()) {
      given.insert(given.begin(), library::call("json.loads", {Value::str(source->usual)}));
    }
    given.insert(given.begin(), Value::str(callee.found_at));
  } else if (source->way != Way::kHandle &&
             (source->way != Way::kCalled || vm.surroundings == nullptr)) {
    return std::nullopt;
  }
  return call(vm, vm.program.model(source->model).value_or(Value()), std::move(arguments));
}

Value read_outside(Interpreter& vm, const std::vector<Value>& arguments, bool is_optional) {
  if (vm.surroundings == nullptr || !arguments[0].is(Kind::kStr)) return vm.opaque({});
  return vm.surroundings->input(to_utf8(arguments[0].text()), detached(arguments[1]),
                                arguments.back(), is_optional);
}

Value arrange_outside(Interpreter& vm, const std::vector<Value>& arguments) {
  constexpr std::size_t kTexts = 4;
  if (vm.surroundings == nullptr || !are_texts(std::span(arguments).first(kTexts))) {
    return vm.opaque({});
  }
  const auto text = [&](std::size_t at) { return to_utf8(arguments[at].text()); };
  Arrangement arrangement{text(0), text(1), text(2), text(3)};
  for (const Value& part : std::span(arguments).subspan(kTexts)) {
    if (!to_source(arrangement.parts.emplace_back(detached(part)))) return vm.opaque({});
  }
  vm.surroundings->arrange(std::move(arrangement));
  return Value::none();
}

}  // namespace branchseed::evaluator
