// Finding an input by trial, where a condition cannot be inverted: a square, a check digit.
//
// Only the steps between one input and the condition are computed again, which is far cheaper than
// a run.
#pragma once

#include "engine/solver/edit.h"

namespace branchseed::solver {

// Adds the steps that it computes to `work`.
Edits probe(const Value& condition, bool outcome, std::size_t& work);

}  // namespace branchseed::solver
