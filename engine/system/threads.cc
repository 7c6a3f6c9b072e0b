#include "engine/system/threads.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>
#include <thread>
#include <vector>

#include "value/capacity.h"

namespace branchseed {
namespace {

struct Job {
  const std::size_t count;
  const std::function<void(std::size_t)>& work;
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
};

void* drain(void* argument) {
  Job& job = *static_cast<Job*>(argument);
  try {
    for (std::size_t i = job.next++; i < job.count && !job.failed; i = job.next++) job.work(i);
  } catch (...) {
    if (!job.failed.exchange(true)) job.failure = std::current_exception();
  }
  return nullptr;
}

std::size_t cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

// The lowest address of this thread's stack; the highest there is, if the system does not tell.
std::uintptr_t stack_limit() {
#ifdef __linux__
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    void* lowest = nullptr;
    std::size_t size = 0;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    return reinterpret_cast<std::uintptr_t>(lowest);
  }
#endif
  return UINTPTR_MAX;
}

}  // namespace

// std::thread cannot be given a stack size.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  Job job{.count = count, .work = work};
  const std::size_t wanted = std::min(count, cores());
  std::vector<pthread_t> threads;
  threads.reserve(wanted);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, capacity::kWorkerStackBytes);
  pthread_t thread{};
  while (threads.size() < wanted && pthread_create(&thread, &attributes, drain, &job) == 0) {
    threads.push_back(thread);
  }
  pthread_attr_destroy(&attributes);
  if (threads.empty()) drain(&job);  // The process may be under a limit on threads or memory.
  for (const pthread_t started : threads) pthread_join(started, nullptr);
  if (job.failure) std::rethrow_exception(job.failure);
}

void with_deep_stack(const std::function<void()>& work) {
  thread_local const std::uintptr_t limit = stack_limit();
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  if (here > limit && here - limit >= capacity::kCallerStackBytes) return work();
  in_parallel(1, [&](std::size_t) { work(); });
}

}  // namespace branchseed
