#include "features/web/likely.h"

#include <algorithm>

namespace branchseed::web {
namespace {

bool is_error_status(const ir::Expr* expr) {
  const auto* constant = expr->as<ir::Constant>();
  return constant != nullptr && constant->value.is(Kind::kInt) && constant->value.as_int() >= 400;
}

bool refuses(const ir::Stmt& statement) {
  if (statement.as<ir::Raise>() != nullptr) return true;
  const auto* result = statement.as<ir::Return>();
  const auto* plain = statement.as<ir::Evaluate>();
  const ir::Expr* value = result != nullptr  ? result->value
                          : plain != nullptr ? plain->value
                                             : nullptr;
  if (value == nullptr) return false;
  if (const auto* parts = value->as<ir::Display>()) {
    return std::ranges::any_of(parts->items, is_error_status);
  }
  const auto* call = value->as<ir::Call>();
  return call != nullptr &&
         (std::ranges::any_of(call->args, is_error_status) ||
          std::ranges::any_of(call->keywords, is_error_status, &ir::Keyword::value));
}

bool guards(const cfg::Branch& branch) {
  const auto* decision = branch.statement->as<ir::If>();
  return decision != nullptr && std::ranges::any_of(decision->arms, [&](const ir::Arm& arm) {
           return arm.header.begin <= branch.span.begin && branch.span.end <= arm.header.end &&
                  !arm.body.empty() && refuses(*arm.body.back());
         });
}

std::optional<bool> likely_outcome(const cfg::Branch& branch) {
  if (branch.condition == nullptr) {
    return branch.statement->as<ir::For>() != nullptr ? std::optional(true) : std::nullopt;
  }
  if (guards(branch)) return branch.concludes[0] == true || branch.concludes[1] == false;
  const auto* comparison = branch.condition->as<ir::Compare>();
  if (comparison == nullptr) return true;
  const ir::CompareOp op = comparison->rest.front().first;
  return op == ir::CompareOp::kEq || op == ir::CompareOp::kIn || op == ir::CompareOp::kIsNot;
}

}  // namespace

void mark_likely_outcomes(const cfg::ModuleGraphs& graphs, pools::DynamicPools& pools) {
  for (const cfg::Branch& branch : graphs.branches) {
    if (const std::optional<bool> outcome = likely_outcome(branch)) {
      pools.mark_taken(branch.id, *outcome);
    }
  }
}

}  // namespace branchseed::web
