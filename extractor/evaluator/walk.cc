#include "extractor/evaluator/walk.h"

namespace branchseed::evaluator {
namespace {

// A statement's own expressions, absent ones as null, and its blocks.
struct Parts {
  ir::Exprs expressions;
  std::vector<const ir::Block*> blocks;

  void add(const ir::Evaluate& node) { expressions = {node.value}; }
  void add(const ir::Assign& node) {
    expressions = node.targets;
    expressions.push_back(node.value);
  }
  void add(const ir::AugAssign& node) { expressions = {node.target, node.value}; }
  void add(const ir::Delete& node) { expressions = node.targets; }
  void add(const ir::Return& node) { expressions = {node.value}; }
  void add(const ir::Raise& node) { expressions = {node.exception, node.cause}; }
  void add(const ir::Assert& node) { expressions = {node.test, node.message}; }
  void add(const ir::If& node) {
    for (const ir::Arm& arm : node.arms) {
      expressions.push_back(arm.test);
      blocks.push_back(&arm.body);
    }
    blocks.push_back(&node.orelse);
  }
  void add(const ir::While& node) {
    expressions = {node.test};
    blocks = {&node.body, &node.orelse};
  }
  void add(const ir::For& node) {
    expressions = {node.iterable, node.target};
    blocks = {&node.body, &node.orelse};
  }
  void add(const ir::Try& node) {
    blocks = {&node.body, &node.orelse, &node.finally};
    for (const ir::Handler& handler : node.handlers) blocks.push_back(&handler.body);
  }
  void add(const ir::With& node) {
    for (const ir::WithItem& item : node.items) expressions.push_back(item.manager);
    blocks = {&node.body};
  }
  void add(const ir::Match& node) {
    expressions = {node.subject};
    for (const ir::Case& each : node.cases) {
      expressions.push_back(each.guard);
      blocks.push_back(&each.body);
    }
  }
  template <class Other>
  void add(const Other& /*node*/) {}
};

Parts parts_of(const ir::Stmt& statement) {
  Parts parts;
  std::visit([&](const auto& node) { parts.add(node); }, statement.node);
  return parts;
}

}  // namespace

void each_statement(const ir::Block& block, const std::function<void(const ir::Stmt&)>& visit) {
  for (const ir::Stmt* statement : block) {
    visit(*statement);
    for (const ir::Block* inner : parts_of(*statement).blocks) each_statement(*inner, visit);
  }
}

void each_expression(const ir::Expr& expr, const std::function<void(const ir::Expr&)>& visit) {
  visit(expr);
  for (const ir::Expr* child : ir::children(expr)) each_expression(*child, visit);
}

void each_expression(const ir::Block& block, const std::function<void(const ir::Expr&)>& visit) {
  each_statement(block, [&](const ir::Stmt& statement) {
    for (const ir::Expr* expr : parts_of(statement).expressions) {
      if (expr != nullptr) each_expression(*expr, visit);
    }
  });
}

}  // namespace branchseed::evaluator
