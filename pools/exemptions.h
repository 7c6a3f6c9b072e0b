// Which outcomes are goals. Every count, list and search of goals follows this.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "cfg/cfg.h"
#include "extractor/loader.h"

namespace branchseed::pools {

// Why an outcome is no goal.
enum class Exemption : std::uint8_t {
  kNone,
  kImpossible,  // No run can take it, at least on this Python.
  kConstant,    // A literal operand, such as the `[]` of `x or []`, always has it.
  kFixed,       // The interpreter decides: TYPE_CHECKING, its version, its platform.
  kPragma,      // `# pragma: no cover` or `# pragma: no branch`.
};

using Exemptions = std::array<Exemption, 2>;  // By outcome.

// By BranchIndex. `minor` is that of the Python 3 that will run the code, if it is known. The
// loader is asked for the modules from which conditions take their names.
std::vector<Exemptions> exemptions(Loader& loader, const ModuleSource& source,
                                   const cfg::ModuleGraphs& graphs, std::optional<int> minor);

}  // namespace branchseed::pools
