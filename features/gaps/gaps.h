// What a suite leaves untested, in the units of coverage.py: the jumps of whole statements.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/engine.h"

namespace branchseed::gaps {

struct Module {
  std::string file;  // Absolute.
  std::string name;
  std::string root;  // The folder from which that name is imported.
  bool is_test = false;
};

// All of the source, sorted.
std::vector<Module> modules(Engine& engine);

struct Lines {
  std::uint32_t first = 0;
  std::uint32_t last = 0;  // Less than `first` if there are none.
};

// One outcome of an `if`, `elif`, `while`, `for` or `case`, or the entering of a handler.
struct Jump {
  std::string function;
  std::string kind;
  std::string text;  // Its header, on one line.
  bool outcome = true;
  Lines header;
  Lines guarded;                                    // Those that only this outcome leads to.
  std::vector<std::pair<std::string, bool>> goals;  // Each of them takes it.
  bool is_branch = false;  // For coverage.py, which counts only where control can go two ways.
  bool taken = false;
  bool stale = false;  // Not taken, except by code that has changed since.
};

// In source order, without those that are no goals.
std::vector<Jump> jumps(Engine& engine, std::string_view file);

}  // namespace branchseed::gaps
