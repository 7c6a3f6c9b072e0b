// The functions that a call of one function may run, across modules.
//
// A name leads to what the evaluator finds under it, tables of handlers included. A method counts
// once its class and its name have both been mentioned. So the answer errs towards too many.
#pragma once

#include <cstddef>
#include <vector>

#include "cfg/source_set.h"
#include "evaluator/program.h"

namespace branchseed::solver {

struct Callee {
  const SourceFile* file = nullptr;
  const ir::Scope* scope = nullptr;
  std::size_t depth = 0;   // In calls from the entry.
  std::size_t caller = 0;  // The position of the one that led here.
};

// The entry, then the nearest first. What only an operator would call comes last.
std::vector<Callee> callees(evaluator::Program& program, SourceSet& sources, const SourceFile& file,
                            const ir::Scope& entry);

}  // namespace branchseed::solver
