#include "evaluator/statements.h"

#include "evaluator/attributes.h"
#include "evaluator/calls.h"
#include "evaluator/classes.h"
#include "evaluator/conditions.h"
#include "evaluator/exceptions.h"
#include "evaluator/expressions.h"
#include "evaluator/instances.h"
#include "evaluator/iteration.h"
#include "evaluator/operations.h"
#include "evaluator/patterns.h"
#include "evaluator/unsettling.h"
#include "evaluator/variables.h"
#include "extractor/walk.h"
#include "value/capacity.h"

namespace branchseed::evaluator {
namespace {

// One costly statement must leave steps for the definitions after it.
constexpr std::size_t kStatementSteps = capacity::kModuleSteps / 2;
constexpr std::size_t kSpareSteps = 2'000;

bool is_definition_level(const Interpreter& vm, const Frame& frame) {
  return vm.is_import() && (frame.scope->type == ir::Scope::Type::kModule ||
                            frame.scope->type == ir::Scope::Type::kClass);
}

struct Visitor {
  Interpreter& vm;
  Frame& frame;
  const ir::Stmt& statement;

  Value of(const ir::Expr* expr) const {
    return expr != nullptr ? evaluate(vm, frame, *expr) : Value::none();
  }
  Flow run(const ir::Block& block) const { return run_block(vm, frame, block); }

  Flow operator()(const ir::Pass& /*node*/) const { return Flow::kNext; }
  Flow operator()(const ir::Break& /*node*/) const { return Flow::kBreak; }
  Flow operator()(const ir::Continue& /*node*/) const { return Flow::kContinue; }
  Flow operator()(const ir::Try& node) const { return run_try(vm, frame, node); }
  Flow operator()(const ir::With& node) const {
    // The manager may swallow an exception.
    const Scoped guarded(vm.in_try, vm.in_try || (vm.is_import() && !frame.module->is_model));
    return run_with(vm, frame, node);
  }
  Flow operator()(const ir::Raise& node) const { run_raise(vm, frame, node); }

  Flow operator()(const ir::Unsound& /*node*/) const {
    vm.doubt();
    frame.module->is_open = true;
    return Flow::kNext;
  }

  Flow operator()(const ir::Evaluate& node) const {
    of(node.value);
    return Flow::kNext;
  }

  Flow operator()(const ir::Assign& node) const {
    if (node.value == nullptr) return Flow::kNext;
    const Value value = of(node.value);
    for (const ir::Expr* target : node.targets) assign(vm, frame, *target, value);
    return Flow::kNext;
  }

  Flow operator()(const ir::AugAssign& node) const {
    const auto update = [&](const Value& old) {
      return binary_in_place(vm, node.op, old, of(node.value));
    };
    if (const auto* attribute = node.target->as<ir::Attribute>()) {
      const Value object = of(attribute->object);
      set_attribute(vm, object, attribute->name,
                    update(get_attribute(vm, object, attribute->name)));
    } else if (const auto* item = node.target->as<ir::Subscript>()) {
      const Value object = of(item->object);
      const Value key = of(item->index);
      set_item(vm, object, key, update(get_item(vm, object, key)));
    } else {
      assign(vm, frame, *node.target, update(of(node.target)));
    }
    return Flow::kNext;
  }

  Flow operator()(const ir::Delete& node) const {
    for (const ir::Expr* target : node.targets) erase(vm, frame, *target);
    return Flow::kNext;
  }

  Flow operator()(const ir::Return& node) const {
    frame.result = of(node.value);
    return Flow::kReturn;
  }

  Flow operator()(const ir::Assert& node) const {
    if (test(vm, frame, *node.test)) return Flow::kNext;
    of(node.message);
    vm.deliberate = vm.exception("AssertionError", "");
    throw Thrown{vm.deliberate};
  }

  Flow operator()(const ir::If& node) const {
    const std::uint32_t first = vm.mark().event;
    const auto run = [&](const ir::Block& arm) {
      const Scoped decision(frame.decision, {first, vm.mark().event});
      return run_block(vm, frame, arm);
    };
    for (const ir::Arm& arm : node.arms) {
      const std::size_t blind = vm.blind_choices;
      if (test(vm, frame, *arm.test)) {
        // A check that we cannot follow most likely passes.
        if (vm.blind_choices != blind && arm.body.back()->as<ir::Raise>() != nullptr) continue;
        return run(arm.body);
      }
      // Where an import might have gone either way, what the skipped arm binds is still needed.
      if (vm.blind_choices != blind && is_definition_level(vm, frame)) {
        try {
          run(arm.body);
        } catch (const Thrown&) {
          continue;
        }
      }
    }
    return run(node.orelse);
  }

  Flow operator()(const ir::While& node) const {
    while (test(vm, frame, *node.test)) {
      const Flow flow = run(node.body);
      if (flow == Flow::kBreak) return Flow::kNext;
      if (flow == Flow::kReturn) return flow;
    }
    return run(node.orelse);
  }

  Flow operator()(const ir::For& node) const {
    Mark from = vm.mark();
    Value iterable = vm.assume(frame, statement.id, 0, of(node.iterable));
    if (node.is_async && iterable.as<Instance>() != nullptr) iterable = vm.opaque({iterable});
    const Value iterator = iterate(vm, iterable);
    for (;; from = vm.mark()) {
      Pull next = pull(vm, iterator);
      const bool goes_on = vm.branch(frame, statement.id, next.more, from);
      // What the body does to a module's tables counts, even if we cannot tell how often it runs.
      if (!goes_on && (next.more.known() || !vm.is_import())) break;
      assign(vm, frame, *node.target, next.item.value_or(Value()));
      const Flow flow = run(node.body);
      if (flow == Flow::kBreak) return Flow::kNext;
      if (flow == Flow::kReturn) return flow;
      if (!goes_on) break;
    }
    return run(node.orelse);
  }

  Flow operator()(const ir::Match& node) const {
    const Mark from = vm.mark();
    const Value subject = of(node.subject);
    for (const ir::Case& option : node.cases) {
      const ir::NodeId site = option.pattern->id;
      const Value fits = match(vm, frame, *option.pattern, vm.assume(frame, site, 0, subject));
      if (vm.branch(frame, site, fits, from) &&
          (option.guard == nullptr || test(vm, frame, *option.guard))) {
        return run(option.body);
      }
    }
    return Flow::kNext;
  }

  Flow operator()(const ir::Import& node) const {
    run_import(vm, frame, node);
    return Flow::kNext;
  }

  Flow operator()(const ir::ImportFrom& node) const {
    run_import(vm, frame, node);
    return Flow::kNext;
  }

  Flow operator()(const ir::TypeAlias& node) const {
    store_name(vm, frame, node.name, Value());
    return Flow::kNext;
  }

  Flow operator()(const ir::Define& node) const {
    const ir::Scope& scope = *node.scope;
    std::vector<Value> decorators;
    decorators.reserve(scope.decorators.size());
    for (const ir::Expr* decorator : scope.decorators) decorators.push_back(of(decorator));
    Value value = scope.type == ir::Scope::Type::kClass ? define_class(vm, frame, scope)
                                                        : make_function(vm, frame, scope);
    for (; !decorators.empty(); decorators.pop_back()) {
      const Value decorated = call(vm, decorators.back(), {{value}});
      if (decorated.known()) {
        value = guessed(decorated, value.guess);
        continue;
      }
      // Most decorators that we cannot read leave a thing that is called in the same way.
      value.guess = true;
      if (auto* type = value.as<Class>()) type->is_open = true;
    }
    store_name(vm, frame, node.binds, std::move(value));
    return Flow::kNext;
  }
};

Flow run_statement(Interpreter& vm, Frame& frame, const ir::Stmt& statement) {
  vm.tick();
  const auto level = vm.nest();
  if (!frame.module->is_model) vm.place = {frame.module->source, frame.scope, statement.id};
  return std::visit(Visitor{vm, frame, statement}, statement.node);
}

// Whether a module refuses to be imported here. Any other exception is more likely our own mistake.
bool ends_import(const ir::Stmt& statement, const Value& exception) {
  bool refuses = is_a(exception, "ImportError");
  ir::each_statement({&statement}, [&](const ir::Stmt& inner) {
    refuses |= inner.as<ir::Assert>() != nullptr || inner.as<ir::Raise>() != nullptr;
  });
  return refuses;
}

// After a statement was cut short, nothing that it names can be relied on.
void forget(Interpreter& vm, Frame& frame, const ir::Stmt& failed) {
  frame.module->is_open = true;
  if (auto* type = frame.result.as<Class>();
      type != nullptr && failed.as<ir::Assign>() == nullptr) {
    type->is_open = true;
  }
  unsettle_statement(vm, frame, failed);
  const auto unbind = [&](const ir::Expr& expr) {
    if (const auto* name = expr.as<ir::Name>()) frame.locals.set(name->id, {});
  };
  ir::each_expression({&failed}, [&](const ir::Expr& expr) {
    const auto* name = expr.as<ir::Name>();
    const Value* value = name != nullptr ? frame.locals.find(name->id) : nullptr;
    if (value != nullptr && failed.as<ir::Assign>() == nullptr) vm.program.distrust(*value);
  });
  ir::each_statement({&failed}, [&](const ir::Stmt& statement) {
    if (const auto* assignment = statement.as<ir::Assign>()) {
      for (const ir::Expr* target : assignment->targets) unbind(*target);
    } else if (const auto* update = statement.as<ir::AugAssign>()) {
      unbind(*update->target);
    }
  });
}

}  // namespace

Flow run_block(Interpreter& vm, Frame& frame, const ir::Block& block) {
  for (const ir::Stmt* statement : block) {
    if (const Flow flow = run_statement(vm, frame, *statement); flow != Flow::kNext) return flow;
  }
  return Flow::kNext;
}

void run_definitions(Interpreter& vm, Frame& frame) {
  const Scoped limit(vm.step_limit, vm.step_limit);
  for (const ir::Stmt* statement : frame.scope->body) {
    const Scoped taint(vm.is_tainted, vm.is_tainted);
    if (frame.parent == nullptr) {
      vm.step_limit =
          vm.steps + (vm.steps < capacity::kModuleSteps ? kStatementSteps : kSpareSteps);
    }
    try {
      run_statement(vm, frame, *statement);
      if (vm.is_tainted) unsettle_statement(vm, frame, *statement);
    } catch (const Thrown& thrown) {
      if (frame.parent == nullptr && !vm.is_tainted && ends_import(*statement, thrown.exception)) {
        frame.result = thrown.exception;
      }
      forget(vm, frame, *statement);
    } catch (const Halt&) {
      forget(vm, frame, *statement);
    }
  }
}

}  // namespace branchseed::evaluator
