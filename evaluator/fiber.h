// A function that runs on a stack of its own, and so can pause anywhere. Generators are these.
#pragma once

#include <functional>
#include <memory>
#include <vector>

namespace branchseed::evaluator {

// Mapping a stack costs more than most generators' whole work, so stacks are used again.
class StackPool {
 public:
  StackPool() = default;
  StackPool(const StackPool&) = delete;
  StackPool& operator=(const StackPool&) = delete;
  ~StackPool();

  void* take();  // Null if capacity::kLiveGenerators are in use, or memory has run out.
  void give_back(void* stack) { free_.push_back(stack); }

 private:
  std::vector<void*> all_;
  std::vector<void*> free_;
};

// The C++ runtime keeps one list of caught exceptions per thread, so never switch inside `catch`.
class Fiber {
 public:
  // `body` must not throw, and must have returned before the fiber is destroyed.
  Fiber(void* stack, std::function<void()> body);
  ~Fiber();

  void resume();   // Returns when the body pauses or ends.
  void suspend();  // From inside the body.

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace branchseed::evaluator
