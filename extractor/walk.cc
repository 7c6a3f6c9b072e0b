#include "extractor/walk.h"

#include <algorithm>

namespace branchseed::ir {
namespace {

// Hands out a statement's own expressions, absent ones as null, and its blocks.
template <class OnExpression, class OnBlock>
struct Parts {
  OnExpression expression;
  OnBlock block;

  void add(const Expr* part) { expression(part); }
  void add(const Exprs& parts) { std::ranges::for_each(parts, expression); }
  void add(const Block& part) { block(part); }
  template <class... Part>
  void all(const Part&... parts) {
    (add(parts), ...);
  }

  void operator()(const Evaluate& node) { add(node.value); }
  void operator()(const Assign& node) { all(node.targets, node.value); }
  void operator()(const AugAssign& node) { all(node.target, node.value); }
  void operator()(const Delete& node) { add(node.targets); }
  void operator()(const Return& node) { add(node.value); }
  void operator()(const Raise& node) { all(node.exception, node.cause); }
  void operator()(const Assert& node) { all(node.test, node.message); }
  void operator()(const If& node) {
    for (const Arm& arm : node.arms) all(arm.test, arm.body);
    add(node.orelse);
  }
  void operator()(const While& node) { all(node.test, node.body, node.orelse); }
  void operator()(const For& node) { all(node.iterable, node.target, node.body, node.orelse); }
  void operator()(const Try& node) {
    all(node.body, node.orelse, node.finally);
    for (const Handler& handler : node.handlers) add(handler.body);
  }
  void operator()(const With& node) {
    for (const WithItem& item : node.items) add(item.manager);
    add(node.body);
  }
  void operator()(const Match& node) {
    add(node.subject);
    for (const Case& each : node.cases) all(each.guard, each.body);
  }
  template <class Other>
  void operator()(const Other& /*node*/) {}
};

template <class OnExpression, class OnBlock>
void each_part(const Stmt& statement, OnExpression expression, OnBlock block) {
  std::visit(Parts<OnExpression, OnBlock>{expression, block}, statement.node);
}

}  // namespace

void each_statement(const Block& block, const std::function<void(const Stmt&)>& visit) {
  for (const Stmt* statement : block) {
    visit(*statement);
    each_part(
        *statement, [](const Expr*) {}, [&](const Block& inner) { each_statement(inner, visit); });
  }
}

void each_expression(const Expr& expr, const std::function<void(const Expr&)>& visit) {
  visit(expr);
  each_child(expr, [&](const Expr& child) { each_expression(child, visit); });
}

void each_expression(const Block& block, const std::function<void(const Expr&)>& visit) {
  each_statement(block, [&](const Stmt& statement) {
    const auto descend = [&](const Expr* expr) {
      if (expr != nullptr) each_expression(*expr, visit);
    };
    each_part(statement, descend, [](const Block&) {});
  });
}

}  // namespace branchseed::ir
