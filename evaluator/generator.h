// Generators and coroutines.
#pragma once

#include <exception>
#include <memory>
#include <optional>

#include "evaluator/iteration.h"

namespace branchseed::evaluator {

class Generator final : public Iterator {
 public:
  Generator(Interpreter& vm, std::shared_ptr<Frame> frame);
  std::string type_name() const override { return "generator"; }

  // Run the body to its next `yield`. Nothing if it returned instead.
  std::optional<Value> send(Interpreter& vm, Value value);
  std::optional<Value> throw_in(Interpreter& vm, Value exception);
  const Value& result() const { return frame_->result; }
  bool is_async() const { return frame_->scope->is_async; }

  // From inside the body.
  Value yield(Value value);
  Value yield_from(const Value& iterable);

  // If the body is paused inside a `finally` or the like: the position in the trace where it
  // paused. Python runs that code when the last reference goes, which may be any time since.
  std::optional<std::uint32_t> awaits_cleanup_since() const;

  // Unwinds a paused body without running any more of it.
  void abandon();

 private:
  Pull next(Interpreter& vm) override;
  std::optional<Value> resume();

  Interpreter* vm_;  // Null once the body has ended.
  std::shared_ptr<Frame> frame_;
  void* stack_ = nullptr;
  std::unique_ptr<Fiber> fiber_;
  bool is_running_ = false;
  bool is_abandoned_ = false;
  ir::NodeId paused_at_ = 0;
  std::uint32_t paused_since_ = 0;
  std::optional<Value> passed_;  // What was sent in, or yielded out.
  std::exception_ptr failure_;   // Likewise.
};

// Nothing that the evaluator models ever waits, so a coroutine runs in one go when it is awaited.
struct Coroutine final : Identified {
  explicit Coroutine(std::shared_ptr<Frame> body) : frame(std::move(body)) {}
  std::string type_name() const override { return "coroutine"; }

  std::shared_ptr<Frame> frame;
};

Value await(Interpreter& vm, const Value& awaitable);

}  // namespace branchseed::evaluator
