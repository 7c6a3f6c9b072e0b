#include "evaluator/fiber.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <cstdint>

#include "value/capacity.h"

#if defined(__SANITIZE_ADDRESS__)
#define BRANCHSEED_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define BRANCHSEED_ASAN
#endif
#endif
#ifdef BRANCHSEED_ASAN
#include <sanitizer/common_interface_defs.h>
#endif

namespace branchseed::evaluator {
namespace {

constexpr std::size_t kGuardBytes = std::size_t{64} << 10;

struct Extent {
  const void* bottom = nullptr;
  std::size_t size = 0;
};

// AddressSanitizer has to be told which stack is in use.
void leave([[maybe_unused]] void** saved, [[maybe_unused]] const Extent& to) {
#ifdef BRANCHSEED_ASAN
  __sanitizer_start_switch_fiber(saved, to.bottom, to.size);
#endif
}

void arrive([[maybe_unused]] void* saved, [[maybe_unused]] Extent& from) {
#ifdef BRANCHSEED_ASAN
  __sanitizer_finish_switch_fiber(saved, &from.bottom, &from.size);
#endif
}

}  // namespace

StackPool::~StackPool() {
  for (void* stack : all_) munmap(stack, capacity::kGeneratorStackBytes);
}

void* StackPool::take() {
  if (!free_.empty()) {
    void* stack = free_.back();
    free_.pop_back();
    return stack;
  }
  if (all_.size() >= capacity::kLiveGenerators) return nullptr;
  void* stack = mmap(nullptr, capacity::kGeneratorStackBytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (stack == MAP_FAILED) return nullptr;
  mprotect(stack, kGuardBytes, PROT_NONE);
  return all_.emplace_back(stack);
}

struct Fiber::State {
  // makecontext passes ints only, so the pointer comes in halves.
  static void start(unsigned high, unsigned low) {
    const auto address = static_cast<std::uintptr_t>(std::uint64_t{high} << 32U | low);
    auto* self = reinterpret_cast<State*>(address);  // NOLINT(performance-no-int-to-ptr)
    arrive(nullptr, self->outer_stack);
    self->body();
    leave(nullptr, self->outer_stack);
  }

  std::function<void()> body;
  ucontext_t inner{};
  ucontext_t outer{};
  Extent inner_stack;
  Extent outer_stack;
};

Fiber::Fiber(void* stack, std::function<void()> body) : state_(std::make_unique<State>()) {
  state_->body = std::move(body);
  getcontext(&state_->inner);
  state_->inner.uc_stack.ss_sp = static_cast<char*>(stack) + kGuardBytes;
  state_->inner.uc_stack.ss_size = capacity::kGeneratorStackBytes - kGuardBytes;
  state_->inner.uc_link = &state_->outer;
  state_->inner_stack = {state_->inner.uc_stack.ss_sp, state_->inner.uc_stack.ss_size};
  const auto address = static_cast<std::uint64_t>(reinterpret_cast<std::uintptr_t>(state_.get()));
  makecontext(&state_->inner, reinterpret_cast<void (*)()>(&State::start), 2,
              static_cast<unsigned>(address >> 32U), static_cast<unsigned>(address));
}

Fiber::~Fiber() = default;

void Fiber::resume() {
  void* saved = nullptr;
  leave(&saved, state_->inner_stack);
  swapcontext(&state_->outer, &state_->inner);
  arrive(saved, state_->inner_stack);
}

void Fiber::suspend() {
  void* saved = nullptr;
  leave(&saved, state_->outer_stack);
  swapcontext(&state_->inner, &state_->outer);
  arrive(saved, state_->outer_stack);
}

}  // namespace branchseed::evaluator
