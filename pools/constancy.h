// The conditions that no input can move. Private to pools/.
//
// A name for a plain value, as in `DEBUG = False`, is no constant: a test or another module may
// assign it. A name that is only ever given a fact about the interpreter stands for that fact.
#pragma once

#include <optional>
#include <vector>

#include "cfg/cfg.h"
#include "extractor/loader.h"

namespace branchseed::pools {

struct Constancy {
  bool by_interpreter = false;
  std::optional<bool> truth;  // Of a literal, and of such a test if it is known which way it goes.
};

// By BranchIndex.
std::vector<Constancy> find_constancy(Loader& loader, const ModuleSource& source,
                                      const cfg::ModuleGraphs& graphs, std::optional<int> minor);

}  // namespace branchseed::pools
