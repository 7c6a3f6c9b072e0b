#include "pools/exemptions.h"

#include "cfg/layout.h"
#include "cfg/pragmas.h"
#include "cfg/reach.h"
#include "extractor/walk.h"
#include "pools/constancy.h"

namespace branchseed::pools {
namespace {

bool is_statement(cfg::DecisionKind kind) {
  return kind != cfg::DecisionKind::kConditional && kind != cfg::DecisionKind::kFilter &&
         kind != cfg::DecisionKind::kBoolOp && kind != cfg::DecisionKind::kAssert;
}

// The vertices that a run can come to, given which way the constant conditions go.
std::vector<bool> live_vertices(const cfg::Layout& layout,
                                const std::vector<Constancy>& constancy) {
  std::vector<std::vector<cfg::Vertex>> onward(layout.steps.size());
  for (const cfg::Edge& edge : layout.edges) {
    const bool is_barred =
        edge.outcome && constancy[layout.steps[edge.from].branch].truth == !*edge.outcome;
    if (edge.kind != cfg::EdgeKind::kControlOnly && !is_barred)
      onward[edge.from].push_back(edge.to);
  }
  std::vector<bool> live(layout.steps.size());
  for (std::vector<cfg::Vertex> pending{cfg::kEntry}; !pending.empty();) {
    const cfg::Vertex vertex = pending.back();
    pending.pop_back();
    if (live[vertex]) continue;
    live[vertex] = true;
    pending.insert(pending.end(), onward[vertex].begin(), onward[vertex].end());
  }
  return live;
}

// By scope and vertex. Nothing is live in a scope whose definition never runs.
std::vector<std::vector<bool>> liveness(const cfg::ModuleGraphs& graphs,
                                        const std::vector<Constancy>& constancy) {
  std::vector<std::vector<bool>> live;
  std::vector<bool> undefined(graphs.graphs.size());
  for (const cfg::Graph& graph : graphs.graphs) {
    const cfg::Layout& layout = layout_of(graph);
    const std::vector<bool>& own =
        live.emplace_back(undefined[graph.scope().index] ? std::vector<bool>(graph.size())
                                                         : live_vertices(layout, constancy));
    const auto define = [&](const ir::Scope& scope, ir::NodeId node) {
      const std::optional<cfg::Vertex> vertex = graph.vertex_of(node);
      undefined[scope.index] = vertex && !own[*vertex];
    };
    ir::each_statement(graph.scope().body, [&](const ir::Stmt& statement) {
      if (const auto* inner = statement.as<ir::Define>()) define(*inner->scope, statement.id);
    });
    for (const ir::Expr* expr : layout.expressions) {
      if (const auto* inner = expr->as<ir::Lambda>()) define(*inner->scope, expr->id);
    }
  }
  return live;
}

// Where the code begins that the outcome leads to.
std::optional<std::uint32_t> destination(const cfg::Graph& graph, const cfg::Branch& branch,
                                         cfg::Outcome outcome) {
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
  const cfg::Step& next = layout_of(graph).steps[graph.successor(outcome)];
  if (next.role == cfg::Step::Role::kFixed || next.role == cfg::Step::Role::kCleanup)
    return std::nullopt;
  return next.span.begin;
}

}  // namespace

std::vector<Exemptions> exemptions(Loader& loader, const ModuleSource& source,
                                   const cfg::ModuleGraphs& graphs, std::optional<int> minor) {
  if (graphs.branches.empty()) return {};
  const std::vector<Constancy> constancy = find_constancy(loader, source, graphs, minor);
  const std::vector<std::vector<bool>> live = liveness(graphs, constancy);
  const cfg::Pragmas pragmas(*source.module);

  const auto exemption = [&](cfg::Outcome outcome) {
    const cfg::Branch& branch = graphs.branches[outcome.branch];
    const cfg::Decision& decision = graphs.decisions[branch.decision];
    const cfg::Graph& graph = graphs.graph(*branch.scope);
    const Constancy& known = constancy[outcome.branch];
    if (known.by_interpreter) return Exemption::kFixed;
    // An `except` is false where its `try` raises nothing.
    const cfg::Vertex vertex =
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
  for (cfg::BranchIndex index = 0; index < graphs.branches.size(); ++index) {
    result.push_back({exemption({index, false}), exemption({index, true})});
  }
  return result;
}

}  // namespace branchseed::pools
