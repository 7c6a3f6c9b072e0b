// Finding an input by trial, where a condition cannot be inverted: a square, a check digit, a
// character that one pattern refuses and the next accepts, a table's member that passes a later
// test.
//
// Only the steps between one input and the condition are computed again, which is far cheaper than
// a run.
#pragma once

#include "solver/edit.h"

namespace branchseed::solver {

// Edits that give an event's condition the outcome, and leave those just before it as they were.
// Adds the steps that it computes to `work`.
Edits probe(const Run& run, std::size_t event, bool outcome, std::size_t& work);

}  // namespace branchseed::solver
