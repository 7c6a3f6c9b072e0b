// What functions change, read from their source without running them.
#pragma once

#include <functional>

#include "extractor/ir.h"

namespace branchseed::evaluator {

// Calls `visit` with each name or attribute that the block rebinds or whose value it changes.
void each_change(const ir::Block& block, const std::function<void(const ir::Expr&)>& visit);

// The globals and class attributes that some function of the module rebinds or changes in place.
ir::Names changing_names(const ir::Module& module);

// What a method does with its receiver.
struct ReceiverUse {
  ir::Names changed;  // Attributes that it rebinds or changes in place.
  ir::Names called;   // Methods.
};
ReceiverUse receiver_use(const ir::Scope& method);

}  // namespace branchseed::evaluator
