// What a condition reads from outside its function's arguments, as far as the source shows.
#pragma once

#include <map>
#include <string>

#include "cfg/cfg.h"
#include "evaluator/program.h"

namespace branchseed::pools {

struct Outside {
  std::string source;  // The first one from evaluator/sources.h.
  // The globals that a seed may set for it, by dotted name, each with a value to begin with. Where
  // an argument has a say too, only those that the import computes from a source.
  std::map<std::string, Value> settings;
};

Outside outside_of(evaluator::Program& program, const ModuleSource& source, const cfg::Graph& graph,
                   const cfg::Branch& branch);

}  // namespace branchseed::pools
