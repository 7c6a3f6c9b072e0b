// Visits the statements and expressions of a block, but not those of the scopes that it defines.
#pragma once

#include <functional>

#include "extractor/ir.h"

namespace branchseed::evaluator {

void each_statement(const ir::Block& block, const std::function<void(const ir::Stmt&)>& visit);
void each_expression(const ir::Block& block, const std::function<void(const ir::Expr&)>& visit);
void each_expression(const ir::Expr& expr, const std::function<void(const ir::Expr&)>& visit);

}  // namespace branchseed::evaluator
