#include "evaluator/exceptions.h"

#include "evaluator/attributes.h"
#include "evaluator/calls.h"
#include "evaluator/comparisons.h"
#include "evaluator/expressions.h"
#include "evaluator/generator.h"
#include "evaluator/iteration.h"
#include "evaluator/library/objects.h"
#include "evaluator/models.h"
#include "evaluator/operations.h"
#include "evaluator/variables.h"
#include "extractor/walk.h"

namespace branchseed::evaluator {
namespace {

// How a piece of code ended. Handlers run outside C++'s `catch`, because they may yield.
struct Ending {
  Flow flow = Flow::kNext;
  std::optional<Value> exception;

  Flow pass_on() const {
    if (exception) throw Thrown{*exception};
    return flow;
  }
};

template <class Body>
Ending ending_of(const Body& body) {
  try {
    return {body(), std::nullopt};
  } catch (Thrown& thrown) {
    return {Flow::kNext, std::move(thrown.exception)};
  }
}

bool catches(Interpreter& vm, Frame& frame, const ir::Handler& handler, const Value& exception) {
  if (handler.type == nullptr) return true;
  Value plain = exception;
  plain.origin = nullptr;
  const Value type = evaluate(vm, frame, *handler.type);
  // Python refuses a class that is no exception.
  const Value root = vm.program.external("BaseException");
  if (const auto* outside = type.as<External>();
      outside != nullptr ? outside->is_class : type.as<Class>() != nullptr) {
    const Value fits = is_subclass(vm, type, root);
    if (fits.known() && !fits.as_bool()) vm.doubt();
  }
  return vm.choose(handler.id, is_instance(vm, plain, type), false);
}

// Whether the `try` asks if something outside the project has an attribute, which we take as given.
bool probes_outside(Interpreter& vm, Frame& frame, const ir::Try& node) {
  bool asks = false;
  for (const ir::Handler& handler : node.handlers) {
    if (handler.type == nullptr || frame.module->is_model) continue;
    ir::each_expression(*handler.type, [&](const ir::Expr& expr) {
      asks |= expr.as<ir::Name>() != nullptr && expr.as<ir::Name>()->id == "AttributeError";
    });
  }
  if (!asks) return false;
  bool found = false;
  ir::each_expression(node.body, [&](const ir::Expr& expr) {
    if (expr.as<ir::Attribute>() == nullptr) return;
    const Value value = vm.program.resolve(*frame.module, expr);
    found |= value.as<External>() != nullptr && is_mystery(value);
  });
  return found;
}

Flow run_guarded(Interpreter& vm, Frame& frame, const ir::Try& node) {
  const Mark from = vm.mark();
  const Ending body = ending_of([&] {
    const Scoped guarded(vm.in_try, vm.is_import() && (vm.in_try || !node.handlers.empty()));
    return run_block(vm, frame, node.body);
  });
  const Mark to = vm.mark();
  if (!body.exception) {
    if (probes_outside(vm, frame, node)) {
      vm.doubt_control();
    }
    for (const ir::Handler& handler : node.handlers) vm.handler(frame, handler.id, false, from, to);
    return body.flow != Flow::kNext ? body.flow : run_block(vm, frame, node.orelse);
  }
  for (const ir::Handler& handler : node.handlers) {
    if (!catches(vm, frame, handler, *body.exception)) continue;
    vm.handler(frame, handler.id, true, from, to);
    const Scoped handling(vm.handling, *body.exception);
    // `except*` wraps the exception in a group, which has no model.
    if (!handler.name.empty()) {
      store_name(vm, frame, handler.name, node.is_star ? Value() : *body.exception);
    }
    const Ending handled = ending_of([&] { return run_block(vm, frame, handler.body); });
    if (!handler.name.empty()) store_name(vm, frame, handler.name, std::nullopt);
    return handled.pass_on();
  }
  if (node.is_star) vm.doubt();
  return body.pass_on();
}

Flow run_managed(Interpreter& vm, Frame& frame, const ir::With& node, std::size_t index) {
  if (index == node.items.size()) return run_block(vm, frame, node.body);
  const ir::WithItem& item = node.items[index];
  const Value manager = evaluate(vm, frame, *item.manager);
  const auto method = [&](const char* plain, const char* awaited, std::vector<Value> arguments) {
    const std::string name = node.is_async ? awaited : plain;
    // Python looks for it in the class, and not in the instance.
    const auto* instance = manager.as<Instance>();
    if (!is_mystery(manager) &&
        (instance != nullptr ? !instance->is_open() && instance->find_method(name) == nullptr
                             : !manager.is(Kind::kObject) || manager.as<Function>() != nullptr ||
                                   manager.as<Iterator>() != nullptr)) {
      // Python 3.10 raises AttributeError instead.
      vm.fault({"TypeError", "not a context manager"}, step::kHasAttribute,
               {guessed(manager), Value::str(name)});
    }
    const Value callee = get_attribute(vm, manager, name);
    const Value result = call(vm, callee, {std::move(arguments)});
    return node.is_async ? await(vm, result) : result;
  };
  const bool is_stream = manager.as<library::Stream>() != nullptr;
  if (is_stream) call(vm, get_attribute(vm, manager, "tell"), {});  // Raises once it is closed.
  const Value entered = is_stream ? manager : method("__enter__", "__aenter__", {});
  const Ending body = ending_of([&] {
    if (item.target != nullptr) assign(vm, frame, *item.target, entered);
    return run_managed(vm, frame, node, index + 1);
  });
  if (is_stream) {
    call(vm, get_attribute(vm, manager, "close"), {});
  } else if (!body.exception) {
    method("__exit__", "__aexit__", {Value::none(), Value::none(), Value::none()});
  } else {
    const Scoped handling(vm.handling, *body.exception);
    const Value suppresses =
        method("__exit__", "__aexit__", {type_of(vm, *body.exception), *body.exception, Value()});
    if (vm.choose(item.manager->id, truth_of(vm, suppresses), false)) return Flow::kNext;
  }
  return body.pass_on();
}

// A model words its errors in its own way. What it passes on, such as a missing key, is exact.
void reword(const ir::Expr& raised, Instance& error) {
  const auto* made = raised.as<ir::Call>();
  const Value* args = error.attributes.find("args");
  if (made != nullptr && args != nullptr && made->args.size() == 1 &&
      made->args.front()->as<ir::Constant>() != nullptr) {
    error.attributes.set("args", guessed(*args));
  }
}

}  // namespace

void run_raise(Interpreter& vm, Frame& frame, const ir::Raise& node) {
  if (node.exception == nullptr) {
    if (vm.handling.as<Instance>() == nullptr) vm.raise("RuntimeError", "no active exception");
    throw Thrown{vm.handling};
  }
  Value exception = evaluate(vm, frame, *node.exception);
  if (exception.as<Class>() != nullptr || exception.as<External>() != nullptr) {
    exception = call(vm, exception, {});
  }
  if (node.cause != nullptr) {
    const Value cause = evaluate(vm, frame, *node.cause);
    if (!cause.is(Kind::kNone) && !cause.is(Kind::kObject)) vm.doubt();
  }
  auto* instance = exception.as<Instance>();
  if (instance != nullptr && is_stand_in(*frame.module)) reword(*node.exception, *instance);
  if (!exception.known()) {
    exception = guessed(vm.exception("Exception", ""));
  } else if (instance == nullptr ||
             !(instance->is_open() || instance->derives_from("BaseException"))) {
    vm.fault({"TypeError", "not an exception"}, step::kIsInstance,
             {exception, vm.program.external("ValueError")});
  }
  if (!frame.module->is_model) vm.deliberate = exception;
  throw Thrown{std::move(exception)};
}

Flow run_try(Interpreter& vm, Frame& frame, const ir::Try& node) {
  if (node.finally.empty()) return run_guarded(vm, frame, node);
  const Ending guarded = ending_of([&] { return run_guarded(vm, frame, node); });
  const Scoped handling(vm.handling, guarded.exception.value_or(vm.handling));
  const Flow flow = run_block(vm, frame, node.finally);
  return flow != Flow::kNext ? flow : guarded.pass_on();
}

Flow run_with(Interpreter& vm, Frame& frame, const ir::With& node) {
  return run_managed(vm, frame, node, 0);
}

}  // namespace branchseed::evaluator
