// The texts that a context's code tested values against, where the test does not spell them out:
// named constants, the keys of tables, and operands that only the run told.
#pragma once

#include <span>
#include <vector>

#include "cfg/source_set.h"
#include "evaluator/program.h"
#include "features/contexts/strings/strings.h"
#include "pools/dynamic_pool.h"

namespace branchseed {

struct Compared {
  std::vector<strings::Pair> named;
  std::vector<strings::Pair> recorded;
};

struct FileInContext {
  evaluator::Program& program;
  const SourceFile& file;
  const pools::DynamicPools& recorded;
  std::string_view context;
  std::span<const std::uint32_t> lines;  // That it executed, ascending.
};

void find_compared(const FileInContext& where, Compared& into);

}  // namespace branchseed
