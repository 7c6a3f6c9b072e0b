// Threads whose stacks are deep enough for the parser and the evaluator, which recurse.
#pragma once

#include <cstddef>
#include <functional>

namespace branchseed {

// Told how many files are done, of how many. It is called from any thread, one at a time.
using Progress = std::function<void(std::size_t, std::size_t)>;

// Calls `work` with each number below `count`, on up to one thread per core, and waits for them.
// The first exception stops the rest and is thrown here.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

// Calls `work` and waits: on this thread if enough of its stack is left, else on another.
void with_deep_stack(const std::function<void()>& work);

}  // namespace branchseed
