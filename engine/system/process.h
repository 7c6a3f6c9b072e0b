// The environment and the arguments of a process, between C's forms and ours.
#pragma once

#include <cstdlib>
#include <string>
#include <vector>

namespace branchseed {

// Empty if it is not set.
inline std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// As exec() takes them, with a null at the end. They point into `words`.
inline std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

}  // namespace branchseed
