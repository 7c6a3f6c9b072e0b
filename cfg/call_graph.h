// Which of a file's scopes may run which, going by names alone: calls, but also properties and
// callbacks. What a name from another file stands for takes the evaluator; see solver/callees.h.
#pragma once

#include <map>

#include "cfg/cfg.h"

namespace branchseed::cfg {

// A name, an attribute or a lambda that a scope evaluates.
struct Reference {
  const ir::Scope* scope = nullptr;
  const ir::Expr* expr = nullptr;
  std::optional<Vertex> vertex;
  const ir::Call* call = nullptr;  // Of which it is the callee.
};

// `__init__` and its like, which a call of their class runs.
bool is_constructor(std::string_view name);

class CallGraph {
 public:
  explicit CallGraph(const ModuleGraphs& graphs);

  // In source order.
  std::span<const Reference> from(const ir::Scope& scope) const { return from_[scope.index]; }
  // Those that may run the scope. Each has a vertex.
  std::vector<const Reference*> to(const ir::Scope& scope) const;
  // Those of them that call it for certain. A name that two scopes share says nothing of either.
  std::vector<const Reference*> calls_of(const ir::Scope& scope) const;

 private:
  std::vector<std::vector<Reference>> from_;
  std::map<std::string_view, std::vector<const Reference*>> by_name_;
  std::map<const ir::Scope*, const Reference*> lambdas_;
  std::map<std::string_view, int> definitions_;
};

}  // namespace branchseed::cfg
