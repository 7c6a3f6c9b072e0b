// Visits the statements and expressions of a block, but not those of the scopes that it defines.
#pragma once

#include <functional>

#include "extractor/ir.h"

namespace branchseed::ir {

void each_statement(const Block& block, const std::function<void(const Stmt&)>& visit);
void each_expression(const Block& block, const std::function<void(const Expr&)>& visit);
void each_expression(const Expr& expr, const std::function<void(const Expr&)>& visit);

}  // namespace branchseed::ir
