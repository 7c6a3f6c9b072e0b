#include "evaluator/calls.h"

#include <algorithm>

#include "evaluator/attributes.h"
#include "evaluator/builtins.h"
#include "evaluator/classes.h"
#include "evaluator/expressions.h"
#include "evaluator/generator.h"
#include "evaluator/instances.h"
#include "evaluator/models.h"
#include "evaluator/records.h"
#include "evaluator/statements.h"
#include "value/capacity.h"

namespace branchseed::evaluator {
namespace {

using Role = ir::Parameter::Role;

Value text(const std::string& name) { return Value::str(name); }

Value call_function(Interpreter& vm, const Function& function, CallArguments arguments) {
  const ir::Scope& scope = *function.scope;
  auto frame = std::make_shared<Frame>();
  frame->scope = &scope;
  frame->module = function.closure->module;
  frame->parent = function.closure;
  frame->result = Value::none();
  try {
    frame->arguments =
        bind_arguments(vm, scope.parameters, function.defaults, std::move(arguments));
  } catch (const Thrown&) {
    if (!is_stand_in(*frame->module)) throw;
    return vm.opaque({});  // The real function may have a parameter that its model lacks.
  }
  frame->locals.reserve(scope.locals.size());
  for (std::size_t i = 0; i < scope.parameters.size(); ++i) {
    frame->locals.set(scope.parameters[i].name, frame->arguments[i]);
  }
  if (scope.is_generator) return vm.generators.emplace_back(make<Generator>(vm, std::move(frame)));
  if (scope.is_async) return make<Coroutine>(std::move(frame));
  return run_body(vm, *frame);
}

// Whether a step tripped over a value's type. The real library may take that value, or refuse it
// in another way, unless its model declares `_SAME_STEPS`.
bool is_slip(const Value& exception) {
  const auto* error = exception.as<Instance>();
  if (error == nullptr ||
      !(is_external(error->type, "TypeError") || is_external(error->type, "AttributeError"))) {
    return false;
  }
  // Only the evaluator's own faults have a guess in a sure tuple; see also run_raise().
  const Value* args = error->attributes.find("args");
  return args != nullptr && !args->guess && is_doubtful(*args);
}

void run_model(Interpreter& vm, Frame& frame) {
  try {
    run_block(vm, frame, frame.scope->body);
  } catch (const Thrown& thrown) {
    // An exception ends a generator, where the real iterator could go on.
    const bool is_own =
        frame.scope->is_generator ||
        (is_slip(thrown.exception) && frame.module->frame->locals.find("_SAME_STEPS") == nullptr);
    if (is_own && is_stand_in(*frame.module)) vm.doubt();
    throw;
  }
}

// The value of a parameter that the call does not supply.
Value omitted(Interpreter& vm, const ir::Parameter& parameter, const std::optional<Value>& fallback,
              const Value& forwarded) {
  const bool could_be_given =
      forwarded.origin != nullptr && parameter.role != Role::kPositionalOnly;
  if (fallback) {
    return could_be_given
               ? vm.derive("dict.get", {forwarded, text(parameter.name), *fallback}, *fallback)
               : *fallback;
  }
  vm.fault({"TypeError", parameter.name + " is missing"}, "contains",
           {forwarded, text(parameter.name)});
}

}  // namespace

Value make_function(Interpreter& vm, Frame& frame, const ir::Scope& scope) {
  Value made = make<Function>();
  Function& function = *made.as<Function>();
  function.scope = &scope;
  function.closure = frame.shared_from_this();
  vm.journal().capture(frame);
  for (const ir::Parameter& parameter : scope.parameters) {
    auto& slot = function.defaults.emplace_back();
    if (parameter.default_value != nullptr) slot = evaluate(vm, frame, *parameter.default_value);
  }
  return made;
}

std::vector<Value> bind_arguments(Interpreter& vm, std::span<const ir::Parameter> parameters,
                                  std::span<const std::optional<Value>> defaults,
                                  CallArguments arguments) {
  std::vector<Value> bound(parameters.size());
  std::vector<bool> filled(parameters.size());
  const std::vector<Value>& given = arguments.positional;
  auto next = given.begin();
  Value* extra = nullptr;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Role role = parameters[i].role;
    if (role == Role::kStar) {
      bound[i] = Value::tuple({std::exchange(next, given.end()), given.end()});
      bound[i].origin = arguments.star_origin;
    } else if (role == Role::kStarStar) {
      extra = &(bound[i] = Value::dict());
    } else if (role != Role::kKeywordOnly && next != given.end()) {
      bound[i] = *next++;
    } else {
      continue;
    }
    filled[i] = true;
  }
  if (next != given.end()) vm.raise("TypeError", "too many arguments");
  for (library::Keyword& keyword : arguments.keywords) {
    const auto named = std::ranges::find_if(parameters, [&](const ir::Parameter& parameter) {
      return parameter.name == keyword.name &&
             (parameter.role == Role::kEither || parameter.role == Role::kKeywordOnly);
    });
    const auto at = static_cast<std::size_t>(named - parameters.begin());
    if (named != parameters.end() ? filled[at] : extra == nullptr) {
      vm.raise("TypeError", "unexpected argument " + keyword.name);
    }
    if (named == parameters.end()) {
      if (extra->table().find(text(keyword.name)) != nullptr)
        vm.raise("TypeError", "repeated argument " + keyword.name);
      extra->table().set(text(keyword.name), std::move(keyword.value));
    } else {
      bound[at] = std::move(keyword.value);
      filled[at] = true;
    }
  }
  if (extra != nullptr) {
    extra->origin = arguments.keywords_origin;
    if (arguments.forwarded.origin != nullptr) {
      *extra = vm.derive(step::kChanged, {arguments.forwarded}, *extra);
    }
  }
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (!filled[i]) bound[i] = omitted(vm, parameters[i], defaults[i], arguments.forwarded);
  }
  return bound;
}

Value run_body(Interpreter& vm, Frame& frame) {
  if (vm.call_depth >= capacity::kCallDepth) throw Halt{};
  const Scoped depth(vm.call_depth, vm.call_depth + 1);
  const Scoped place(vm.place, vm.place);
  vm.enter(frame);
  const Mark from = vm.mark();
  if (frame.module->is_model) {
    run_model(vm, frame);
  } else {
    run_block(vm, frame, frame.scope->body);
  }
  return vm.chosen(frame.result, frame, from, vm.mark());
}

Value call(Interpreter& vm, const Value& callee, CallArguments arguments) {
  vm.tick();
  const auto level = vm.nest();
  if (callee.guess) vm.doubt();
  const bool doubtful = callee.guess && vm.is_import();
  if (const auto* method = callee.as<BoundMethod>()) {
    arguments.positional.insert(arguments.positional.begin(), method->receiver);
    return guessed(call(vm, method->function, std::move(arguments)), doubtful);
  }
  if (const auto* function = callee.as<Function>()) {
    return guessed(call_function(vm, *function, std::move(arguments)), doubtful);
  }
  if (callee.as<External>() != nullptr) return call_external(vm, callee, std::move(arguments));
  if (callee.as<Class>() != nullptr) {
    return guessed(instantiate(vm, callee, std::move(arguments)), doubtful);
  }
  if (const auto* made = callee.as<Constructor>()) {
    return construct(vm, *made, std::move(arguments));
  }
  if (const auto* wrapper = callee.as<Descriptor>();
      wrapper != nullptr && wrapper->role == Descriptor::Role::kStatic) {
    return call(vm, wrapper->function, std::move(arguments));
  }
  const auto* instance = callee.as<Instance>();
  if (const Value* method = instance != nullptr ? instance->find_method("__call__") : nullptr) {
    return call(vm, bind_attribute(vm, *method, callee, instance->type), std::move(arguments));
  }
  if (is_callable(callee) == false) {
    vm.fault({"TypeError", "not callable"}, step::kCallable, {callee});
  }
  arguments.positional.push_back(callee);
  return vm.opaque(all_values(std::move(arguments)));
}

std::optional<Value> call_special(Interpreter& vm, const Value& object, std::string_view method,
                                  std::vector<Value> arguments) {
  const Value* found = method_of(object, method);
  if (found == nullptr) return std::nullopt;
  const Value bound = bind_attribute(vm, Value(*found), object, object.as<Instance>()->type);
  return guessed(call(vm, bound, {std::move(arguments)}), object.guess);
}

Value call_model(Interpreter& vm, std::string_view name, std::vector<Value> arguments) {
  return call(vm, vm.program.model(name).value_or(Value()), {std::move(arguments)});
}

std::optional<bool> is_callable(const Value& value) {
  if (is_mystery(value)) return std::nullopt;
  if (const auto* instance = value.as<Instance>()) {
    if (instance->find_method("__call__") != nullptr) return true;
    return instance->is_open() ? std::nullopt : std::optional(false);
  }
  if (const auto* outside = value.as<External>()) {
    return outside->name != "NotImplemented" && outside->name != "Ellipsis" &&
           outside->name != "datetime.timezone.utc";
  }
  const std::string type = type_name(value);
  return type == "function" || type == "method" || type == "type";
}

std::vector<Value> all_values(CallArguments arguments) {
  for (library::Keyword& keyword : arguments.keywords) {
    arguments.positional.push_back(std::move(keyword.value));
  }
  return std::move(arguments.positional);
}

}  // namespace branchseed::evaluator
