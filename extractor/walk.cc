#include "extractor/walk.h"

namespace branchseed::ir {
namespace {

// A statement's own expressions, absent ones as null, and its blocks.
struct Parts {
  Exprs expressions;
  std::vector<const Block*> blocks;

  void add(const Evaluate& node) { expressions = {node.value}; }
  void add(const Assign& node) {
    expressions = node.targets;
    expressions.push_back(node.value);
  }
  void add(const AugAssign& node) { expressions = {node.target, node.value}; }
  void add(const Delete& node) { expressions = node.targets; }
  void add(const Return& node) { expressions = {node.value}; }
  void add(const Raise& node) { expressions = {node.exception, node.cause}; }
  void add(const Assert& node) { expressions = {node.test, node.message}; }
  void add(const If& node) {
    for (const Arm& arm : node.arms) {
      expressions.push_back(arm.test);
      blocks.push_back(&arm.body);
    }
    blocks.push_back(&node.orelse);
  }
  void add(const While& node) {
    expressions = {node.test};
    blocks = {&node.body, &node.orelse};
  }
  void add(const For& node) {
    expressions = {node.iterable, node.target};
    blocks = {&node.body, &node.orelse};
  }
  void add(const Try& node) {
    blocks = {&node.body, &node.orelse, &node.finally};
    for (const Handler& handler : node.handlers) blocks.push_back(&handler.body);
  }
  void add(const With& node) {
    for (const WithItem& item : node.items) expressions.push_back(item.manager);
    blocks = {&node.body};
  }
  void add(const Match& node) {
    expressions = {node.subject};
    for (const Case& each : node.cases) {
      expressions.push_back(each.guard);
      blocks.push_back(&each.body);
    }
  }
  template <class Other>
  void add(const Other& /*node*/) {}
};

Parts parts_of(const Stmt& statement) {
  Parts parts;
  std::visit([&](const auto& node) { parts.add(node); }, statement.node);
  return parts;
}

}  // namespace

void each_statement(const Block& block, const std::function<void(const Stmt&)>& visit) {
  for (const Stmt* statement : block) {
    visit(*statement);
    for (const Block* inner : parts_of(*statement).blocks) each_statement(*inner, visit);
  }
}

void each_expression(const Expr& expr, const std::function<void(const Expr&)>& visit) {
  visit(expr);
  for (const Expr* child : ir::children(expr)) each_expression(*child, visit);
}

void each_expression(const Block& block, const std::function<void(const Expr&)>& visit) {
  each_statement(block, [&](const Stmt& statement) {
    for (const Expr* expr : parts_of(statement).expressions) {
      if (expr != nullptr) each_expression(*expr, visit);
    }
  });
}

}  // namespace branchseed::ir
