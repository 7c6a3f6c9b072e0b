#include "evaluator/generator.h"

#include <algorithm>
#include "evaluator/calls.h"
#include "evaluator/instances.h"
#include "extractor/walk.h"

namespace branchseed::evaluator {
namespace {

// Whether closing a generator that is paused at the statement runs any of its code.
bool has_cleanup(const ir::Scope& scope, ir::NodeId paused_at) {
  const auto catches_exit = [](const ir::Handler& handler) {
    bool found = handler.type == nullptr;
    if (found) return found;
    ir::each_expression(*handler.type, [&](const ir::Expr& expr) {
      const auto* name = expr.as<ir::Name>();
      found |= name != nullptr && (name->id == "GeneratorExit" || name->id == "BaseException");
    });
    return found;
  };
  bool found = false;
  ir::each_statement(scope.body, [&](const ir::Stmt& statement) {
    const auto* guarded = statement.as<ir::Try>();
    if (statement.as<ir::With>() != nullptr ||
        (guarded != nullptr &&
         (!guarded->finally.empty() || std::ranges::any_of(guarded->handlers, catches_exit)))) {
      ir::each_statement({&statement},
                         [&](const ir::Stmt& inner) { found |= inner.id == paused_at; });
    }
  });
  return found;
}

}  // namespace

Generator::Generator(Interpreter& vm, std::shared_ptr<Frame> frame)
    : Iterator(vm), vm_(&vm), frame_(std::move(frame)) {
  frame_->generator = this;
  vm.journal().capture(*frame_);
}

std::optional<Value> Generator::resume() {
  Interpreter& vm = *vm_;
  if (is_running_) vm.raise("ValueError", "generator already executing");
  if (fiber_ == nullptr) {
    stack_ = vm.program.stacks().take();
    if (stack_ == nullptr) throw Halt{};
    fiber_ = std::make_unique<Fiber>(stack_, [this] {
      try {
        if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
        run_body(*vm_, *frame_);
      } catch (...) {
        failure_ = std::current_exception();
      }
      vm_ = nullptr;
    });
  }
  {
    // The paused body's own scopes have not put these back.
    const Scoped nesting(vm.program.nesting(), vm.program.nesting());
    const Scoped depth(vm.call_depth, vm.call_depth);
    const Scoped place(vm.place, vm.place);
    const Scoped handling(vm.handling, vm.handling);
    const Scoped in_try(vm.in_try, vm.in_try);
    const Scoped skipped(vm.may_be_skipped, vm.may_be_skipped);
    const Scoped running(is_running_, true);
    fiber_->resume();
  }
  if (vm_ != nullptr) return std::exchange(passed_, std::nullopt);
  fiber_.reset();
  passed_.reset();
  vm.program.stacks().give_back(stack_);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  return std::nullopt;
}

std::optional<Value> Generator::send(Interpreter& vm, Value value) {
  if (vm_ != &vm) return std::nullopt;
  if (fiber_ == nullptr && !value.is(Kind::kNone))
    vm.raise("TypeError", "the generator has not begun");
  passed_ = std::move(value);
  try {
    return resume();
  } catch (const Thrown& thrown) {
    if (!is_a(thrown.exception, "StopIteration")) throw;
  }
  vm.raise("RuntimeError", "generator raised StopIteration");
}

std::optional<Value> Generator::throw_in(Interpreter& vm, Value exception) {
  if (exception.as<Instance>() == nullptr) exception = call(vm, exception, {});
  if (vm_ != &vm || is_running_) throw Thrown{std::move(exception)};
  failure_ = std::make_exception_ptr(Thrown{std::move(exception)});
  return resume();
}

Pull Generator::next(Interpreter& vm) {
  std::optional<Value> item = send(vm, Value::none());
  const bool more = item.has_value();
  return {std::move(item), Value::boolean(more)};
}

Value Generator::yield(Value value) {
  const Place place = vm_->place;
  paused_at_ = place.site;
  paused_since_ = vm_->mark().event;
  passed_ = std::move(value);
  fiber_->suspend();
  if (is_abandoned_) throw Halt{};
  vm_->place = place;
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  return std::exchange(passed_, std::nullopt).value_or(Value::none());
}

Value Generator::yield_from(const Value& iterable) {
  const Value iterator = iterate(*vm_, iterable);
  while (std::optional<Value> item = advance(*vm_, iterator)) {
    // Python would pass on what is sent or thrown in.
    try {
      if (!yield(std::move(*item)).is(Kind::kNone)) vm_->doubt();
    } catch (const Thrown&) {
      vm_->doubt();
      throw;
    }
  }
  const auto* inner = iterator.as<Generator>();
  return inner != nullptr ? inner->result() : Value::none();
}

std::optional<std::uint32_t> Generator::awaits_cleanup_since() const {
  const bool is_paused = vm_ != nullptr && fiber_ != nullptr && !frame_->module->is_model;
  return is_paused && has_cleanup(*frame_->scope, paused_at_) ? std::optional(paused_since_)
                                                              : std::nullopt;
}

void Generator::abandon() {
  if (vm_ != nullptr && fiber_ != nullptr) {
    Interpreter& vm = *vm_;
    const Scoped nesting(vm.program.nesting(), vm.program.nesting());
    is_abandoned_ = true;
    fiber_->resume();
    fiber_.reset();
    vm.program.stacks().give_back(stack_);
  }
  vm_ = nullptr;
  failure_ = nullptr;
  passed_.reset();
}

Value await(Interpreter& vm, const Value& awaitable) {
  auto* coroutine = awaitable.as<Coroutine>();
  if (coroutine == nullptr || coroutine->frame == nullptr) return vm.opaque({awaitable});
  const std::shared_ptr<Frame> frame = std::move(coroutine->frame);
  return run_body(vm, *frame);
}

}  // namespace branchseed::evaluator
