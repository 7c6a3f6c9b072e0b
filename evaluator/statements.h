// Running statements.
#pragma once

#include "evaluator/interpreter.h"

namespace branchseed::evaluator {

enum class Flow : std::uint8_t { kNext, kBreak, kContinue, kReturn };

Flow run_block(Interpreter& vm, Frame& frame, const ir::Block& block);

// Runs the body of a module or a class during an import. A statement that cannot be followed to
// its end leaves the names that it binds unknown, and the rest still runs.
void run_definitions(Interpreter& vm, Frame& frame);

}  // namespace branchseed::evaluator
