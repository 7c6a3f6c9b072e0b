#include "evaluator/conditions.h"

#include "evaluator/comparisons.h"
#include "evaluator/expressions.h"
#include "evaluator/operations.h"

namespace branchseed::evaluator {
namespace {

// A link of a chain that was not reached weighs more than any one comparison's gap.
constexpr double kLinkGap = 1e12;

struct Tested {
  Value value;
  bool outcome = false;
};

// Whether the condition is a test of something else, and not itself the value that is tested.
bool tests_operands(const ir::Expr& expr, const Value& value) {
  if (expr.as<ir::Compare>() != nullptr) return true;
  const auto* call = expr.as<ir::Call>();
  if (call == nullptr || (call->args.empty() && call->callee->as<ir::Attribute>() == nullptr)) {
    return false;
  }
  const std::string_view step = value.origin != nullptr ? value.origin->primitive : "";
  if (step.starts_with("re.")) return !step.starts_with("re.Match.");
  return !value.known() || (value.is(Kind::kBool) && step != "dict.get");
}

// Python does not ask for the truth of the last operand of an `and` or `or` that is used as a
// value. That is `is_result`: the outcome is then reported only where asking runs no code.
Tested probe(Interpreter& vm, Frame& frame, const ir::Expr& expr, bool is_result) {
  const auto level = vm.nest();
  if (const auto* logic = expr.as<ir::BoolOp>()) {
    Tested last;
    for (const ir::Expr* operand : logic->values) {
      const Value passed_over = std::move(last.value);
      last = probe(vm, frame, *operand, is_result && operand == logic->values.back());
      // In `value or default`, any true result can be had from the value.
      if (is_result && !logic->is_and && passed_over.origin != nullptr &&
          !passed_over.is(Kind::kBool) && !last.value.is(Kind::kObject)) {
        last.value = vm.derive(step::kDefault, {last.value, passed_over}, last.value);
      }
      if (last.outcome != logic->is_and) break;
    }
    return last;
  }
  if (const auto* unary = expr.as<ir::Unary>();
      unary != nullptr && unary->op == ir::UnaryOp::kNot) {
    const Tested inner = probe(vm, frame, *unary->operand, false);
    const bool plain = inner.value.known() && !inner.value.is(Kind::kObject);
    return {plain ? negate(vm, truth_of(vm, inner.value)) : Value::boolean(!inner.outcome),
            !inner.outcome};
  }
  const Mark from = vm.mark();
  vm.gap = 0;
  vm.tick();
  Value value = expr.as<ir::Compare>() != nullptr ? chain(vm, frame, expr, true)
                : expr.as<ir::Call>() != nullptr  ? evaluate_call(vm, frame, expr, true)
                                                  : evaluate(vm, frame, expr);
  if (is_result && (is_mystery(value) || has_own_truth(value))) return {std::move(value), false};
  if (!tests_operands(expr, value)) vm.note_operand(frame, expr.id, value, true);
  const bool outcome = vm.branch(frame, expr.id, truth_of(vm, value), from);
  return {std::move(value), outcome};
}

}  // namespace

bool test(Interpreter& vm, Frame& frame, const ir::Expr& expr) {
  return probe(vm, frame, expr, false).outcome;
}

Value select(Interpreter& vm, Frame& frame, const ir::Expr& expr) {
  return probe(vm, frame, expr, true).value;
}

Value chain(Interpreter& vm, Frame& frame, const ir::Expr& expr, bool as_branch) {
  const ir::Compare& node = *expr.as<ir::Compare>();
  std::size_t index = 0;
  const auto operand = [&](const ir::Expr& part) {
    Value value = evaluate(vm, frame, part);
    return as_branch ? vm.assume(frame, expr.id, index++, std::move(value)) : value;
  };
  Value left = operand(*node.first);
  std::vector<Value> links;
  for (const auto& [op, next] : node.rest) {
    Value right = operand(*next);
    Value result = compare(vm, op, left, right);
    if (node.rest.size() == 1) return result;
    links.push_back(truth_of(vm, result));
    if (links.back().known() && !links.back().as_bool()) break;
    left = std::move(right);
  }
  vm.gap += kLinkGap * static_cast<double>(node.rest.size() - links.size());
  return all_of(vm, std::move(links));
}

}  // namespace branchseed::evaluator
