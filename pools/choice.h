// Which pool serves a branch, and why.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cfg/cfg.h"
#include "extractor/loader.h"

namespace branchseed::evaluator {
class Program;
}

namespace branchseed::pools {

enum class Pool : std::uint8_t { kNone, kStatic, kDynamic, kBoth };

constexpr std::string_view name(Pool pool) {
  constexpr std::array<std::string_view, 4> kNames{"none", "static", "dynamic", "both"};
  return kNames[static_cast<std::size_t>(pool)];
}

constexpr bool records_operands(Pool pool) { return pool == Pool::kDynamic || pool == Pool::kBoth; }

struct Choice {
  Pool pool = Pool::kNone;
  std::string reason;
};

// One choice for each of graphs.branches. It depends on the module and on those that the program
// loads, and on nothing else.
std::vector<Choice> choose_pools(evaluator::Program& program, const ModuleSource& source,
                                 const cfg::ModuleGraphs& graphs);

}  // namespace branchseed::pools
