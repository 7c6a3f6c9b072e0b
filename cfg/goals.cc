#include "cfg/goals.h"

#include <algorithm>

#include "cfg/constancy.h"
#include "cfg/layout.h"
#include "cfg/pragmas.h"
#include "cfg/reach.h"
#include "extractor/evaluator/walk.h"

namespace branchseed::cfg {
namespace {

bool is_statement(DecisionKind kind) {
  return kind != DecisionKind::kConditional && kind != DecisionKind::kFilter &&
         kind != DecisionKind::kBoolOp && kind != DecisionKind::kAssert;
}

// The vertices that a run can come to, given which way the constant conditions go.
std::vector<bool> live_vertices(const Layout& layout, const std::vector<Constancy>& constancy) {
  std::vector<std::vector<Vertex>> onward(layout.steps.size());
  for (const Edge& edge : layout.edges) {
    const bool is_barred =
        edge.outcome && constancy[layout.steps[edge.from].branch].truth == !*edge.outcome;
    if (edge.kind != EdgeKind::kControlOnly && !is_barred) onward[edge.from].push_back(edge.to);
  }
  std::vector<bool> live(layout.steps.size());
  for (std::vector<Vertex> pending{kEntry}; !pending.empty();) {
    const Vertex vertex = pending.back();
    pending.pop_back();
    if (live[vertex]) continue;
    live[vertex] = true;
    pending.insert(pending.end(), onward[vertex].begin(), onward[vertex].end());
  }
  return live;
}

// By scope and vertex. Nothing is live in a scope whose definition never runs.
std::vector<std::vector<bool>> liveness(const ModuleGraphs& graphs,
                                        const std::vector<Constancy>& constancy) {
  std::vector<std::vector<bool>> live;
  std::vector<bool> undefined(graphs.graphs.size());
  for (const Graph& graph : graphs.graphs) {
    const Layout& layout = layout_of(graph);
    const std::vector<bool>& own =
        live.emplace_back(undefined[graph.scope().index] ? std::vector<bool>(graph.size())
                                                         : live_vertices(layout, constancy));
    const auto define = [&](const ir::Scope& scope, ir::NodeId node) {
      const std::optional<Vertex> vertex = graph.vertex_of(node);
      undefined[scope.index] = vertex && !own[*vertex];
    };
    evaluator::each_statement(graph.scope().body, [&](const ir::Stmt& statement) {
      if (const auto* inner = statement.as<ir::Define>()) define(*inner->scope, statement.id);
    });
    for (const ir::Expr* expr : layout.expressions) {
      if (const auto* inner = expr->as<ir::Lambda>()) define(*inner->scope, expr->id);
    }
  }
  return live;
}

// Where the code begins that the outcome leads to.
std::optional<std::uint32_t> destination(const Graph& graph, const Branch& branch,
                                         Outcome outcome) {
  const ir::Block* body = nullptr;
  if (branch.handler) {
    if (!outcome.value) return std::nullopt;
    body = &branch.handler->body;
  } else if (outcome.value && branch.pattern) {
    for (const ir::Case& arm : branch.statement->as<ir::Match>()->cases) {
      if (arm.pattern == branch.pattern && !arm.guard) body = &arm.body;
    }
  } else if (outcome.value && !branch.condition) {
    body = &branch.statement->as<ir::For>()->body;
  }
  if (body && !body->empty()) return body->front()->span.begin;
  const Step& next = layout_of(graph).steps[graph.successor(outcome)];
  if (next.role == Step::Role::kFixed || next.role == Step::Role::kCleanup) return std::nullopt;
  return next.span.begin;
}

}  // namespace

std::vector<Exemptions> exemptions(Loader& loader, const ModuleSource& source,
                                   const ModuleGraphs& graphs, std::optional<int> minor) {
  if (graphs.branches.empty()) return {};
  const std::vector<Constancy> constancy = find_constancy(loader, source, graphs, minor);
  const std::vector<std::vector<bool>> live = liveness(graphs, constancy);
  const Pragmas pragmas(*source.module);

  const auto exemption = [&](Outcome outcome) {
    const Branch& branch = graphs.branches[outcome.branch];
    const Decision& decision = graphs.decisions[branch.decision];
    const Graph& graph = graphs.graph(*branch.scope);
    const Constancy& known = constancy[outcome.branch];
    if (known.by_interpreter) return Exemption::kFixed;
    // An `except` is false where its `try` raises nothing.
    const Vertex vertex =
        branch.handler && !outcome.value ? *graph.vertex_of(branch.statement->id) : branch.vertex;
    if (pragmas.excludes(branch.span.begin)) return Exemption::kPragma;
    if (!possible(graphs, outcome) || !live[branch.scope->index][vertex] ||
        known.truth == !outcome.value) {
      return Exemption::kImpossible;
    }
    // Alone, as in `while True`, a literal stands for coming to its statement.
    if (known.truth && decision.branches.size() > 1) return Exemption::kConstant;
    if (pragmas.excuses(branch.span.begin)) return Exemption::kPragma;
    const std::optional<std::uint32_t> next =
        is_statement(decision.kind) ? destination(graph, branch, outcome) : std::nullopt;
    return next && pragmas.excludes(*next) ? Exemption::kPragma : Exemption::kNone;
  };
  std::vector<Exemptions> result;
  result.reserve(graphs.branches.size());
  for (BranchIndex index = 0; index < graphs.branches.size(); ++index) {
    result.push_back({exemption({index, false}), exemption({index, true})});
  }
  return result;
}

}  // namespace branchseed::cfg
