// Which outcomes a run can take at all, and which others it has to take first.
#pragma once

#include <vector>

#include "cfg/cfg.h"

namespace branchseed::cfg {

// False in dead code, against a constant condition, and for a miss of an irrefutable pattern.
bool possible(const ModuleGraphs& graphs, Outcome outcome);

// What leads to a vertex. A loop's head is both open and controlled by the loop's own outcomes.
struct Gate {
  bool open = false;            // Entering the scope is enough.
  std::vector<Outcome> any_of;  // The outcomes on which it is directly control dependent.
};

Gate gate_of(const Graph& graph, Vertex vertex);

}  // namespace branchseed::cfg
