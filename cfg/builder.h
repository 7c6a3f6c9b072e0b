// Walks one scope in evaluation order and lays out its graph. Private to cfg/.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "cfg/draft.h"
#include "cfg/layout.h"

namespace branchseed::cfg {

// What the builders of a module's scopes collect together, in the order in which they meet it.
struct Findings {
  std::vector<Branch> branches;
  std::vector<Decision> decisions;
  std::vector<ir::Span> extents;  // By decision: its header and what the construct encloses.
  std::vector<Place> places;
};

class Builder {
 public:
  static Layout lay_out(const ir::Module& module, const ir::Scope& scope, Findings& findings);

 private:
  using Source = Definition::Source;
  using Concludes = std::array<std::optional<bool>, 2>;
  using Fork = std::array<Ends, 2>;  // By outcome.
  using Variables = std::map<std::string_view, Variable>;

  Builder(const ir::Module& module, const ir::Scope& scope, Findings& findings);

  // statements.cc
  void block(const ir::Block& statements);
  void run(const ir::Evaluate& node);
  void run(const ir::Assign& node);
  void run(const ir::AugAssign& node);
  void run(const ir::Delete& node);
  void run(const ir::Pass& node);
  void run(const ir::Break& node);
  void run(const ir::Continue& node);
  void run(const ir::Return& node);
  void run(const ir::Raise& node);
  void run(const ir::Assert& node);
  void run(const ir::If& node);
  void run(const ir::While& node);
  void run(const ir::For& node);
  void run(const ir::Try& node);
  void run(const ir::With& node);
  void run(const ir::Match& node);
  void run(const ir::Import& node);
  void run(const ir::ImportFrom& node);
  void run(const ir::Define& node);
  void run(const ir::TypeAlias& node);
  void run(const ir::Unsound& node);
  void loop(Vertex head, const ir::Block& body, const Ends& exhausted, const ir::Block& orelse);
  void try_except(const ir::Try& node);
  Fork handler_test(const ir::Handler& handler, Vertex& first);
  void finally(Region region, const ir::Block& body);
  void pattern_parts(const ir::Pattern& pattern, std::vector<std::string_view>& captures);

  // expressions.cc
  void evaluate(const ir::Expr* expr);
  void evaluate_parts(const ir::Expr& expr);
  void conditional(const ir::Expr& expr, const ir::Conditional& node);
  void comprehension(const ir::Comprehension& node);
  Fork decide(DecisionKind kind, ir::Span header, ir::Span extent, const ir::Expr& test);
  Fork condition(const ir::Expr& expr, DecisionIndex decision, Concludes concludes);
  Fork operands(const ir::BoolOp& node, DecisionIndex decision, Concludes concludes);
  DecisionIndex add_decision(DecisionKind kind, ir::Span header, ir::Span extent);
  Fork add_branch(Branch branch);
  void assign(const ir::Expr& target, Source source, const ir::Expr* value);
  void declare_targets(const ir::Expr& target, Variables& variables);
  void define(std::string_view name, Source source, const ir::Expr* value = nullptr,
              const ir::Expr* target = nullptr);
  Variable variable(std::string_view name);
  Variable new_variable();
  Place& place(const ir::Expr& expr, Vertex vertex);
  std::uint32_t event(Vertex vertex);

  const ir::Module& module_;
  const ir::Scope& scope_;
  Findings& findings_;
  Layout layout_;
  Draft draft_;
  const ir::Stmt* statement_ = nullptr;
  Variables locals_;
  std::vector<Variables> comprehensions_;
  std::uint32_t events_ = 0;
};

}  // namespace branchseed::cfg
