// Control dependence, from post-dominators.
#include <algorithm>
#include <set>

#include "cfg/graph_data.h"
#include "cfg/reach.h"

namespace branchseed::cfg {
namespace {

// The edges that control dependence sees, with more so that every vertex reaches kExit.
std::vector<Edge> control_edges(const Graph::Data& data) {
  const Layout& layout = data.layout;
  const std::vector<bool>& live = data.flow().live;
  // The first makes the entry a fork, on which all that always runs depends.
  std::vector<Edge> edges{{.from = kEntry, .to = kExit}, {.from = kRaiseExit, .to = kExit}};
  for (const Edge& edge : layout.edges) {
    const bool seen = edge.kind == EdgeKind::kOrdinary || edge.kind == EdgeKind::kControlOnly;
    // A handler that nothing can reach still stands between the body and what follows it.
    const bool counts = live[edge.from] || edge.kind == EdgeKind::kControlOnly ||
                        layout.steps[edge.from].first_handler != kAbsent;
    if (seen && counts) edges.push_back(edge);
  }

  const Digraph backward = make_digraph(layout.steps.size(), edges, Direction::kBackward);
  std::vector<bool> exits(layout.steps.size());
  postorder(backward, kExit, exits);
  const auto give_exit = [&](Vertex vertex) {
    if (exits[vertex]) return;
    edges.push_back({.from = vertex, .to = kExit});
    postorder(backward, vertex, exits);
  };
  for (const Vertex head : layout.endless_loops) give_exit(head);
  for (auto vertex = static_cast<Vertex>(layout.steps.size()); vertex-- > 0;) give_exit(vertex);
  return edges;
}

// Each vertex's immediate post-dominator, by the iteration of Cooper, Harvey and Kennedy. Boost's
// Lengauer-Tarjan recurses as deep as a loop's body is long, which generated code overflows.
std::vector<Vertex> post_dominators(std::size_t size, const std::vector<Edge>& edges) {
  const Digraph forward = make_digraph(size, edges, Direction::kForward);
  std::vector<bool> seen(size);
  const std::vector<Vertex> order =
      postorder(make_digraph(size, edges, Direction::kBackward), kExit, seen);
  std::vector<std::size_t> rank(size);
  for (std::size_t i = 0; i < order.size(); ++i) rank[order[i]] = i;

  std::vector<Vertex> parent(size, kAbsent);
  parent[kExit] = kExit;
  const auto common = [&](Vertex a, Vertex b) {
    while (a != b) {
      Vertex& lower = rank[a] < rank[b] ? a : b;
      lower = parent[lower];
    }
    return a;
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t i = order.size() - 1; i-- > 0;) {
      Vertex meet = kAbsent;
      for (const Vertex next : boost::make_iterator_range(adjacent_vertices(order[i], forward))) {
        if (parent[next] != kAbsent) meet = meet == kAbsent ? next : common(meet, next);
      }
      changed |= std::exchange(parent[order[i]], meet) != meet;
    }
  }
  return parent;
}

const Dependences& dependences(const Graph::Data& data) {
  if (!data.dependences) {
    const std::size_t size = data.layout.steps.size();
    const std::vector<Edge> edges = control_edges(data);
    const std::vector<Vertex> parent = post_dominators(size, edges);
    Dependences& result = data.dependences.emplace(size);
    for (const Edge& edge : edges) {
      for (Vertex vertex = edge.to; vertex != parent[edge.from]; vertex = parent[vertex]) {
        result[vertex].push_back(edge);
      }
    }
  }
  return *data.dependences;
}

}  // namespace

Gate gate_of(const Graph& graph, Vertex vertex) {
  const std::vector<Step>& steps = graph.data().layout.steps;
  const Dependences& depends_on = dependences(graph.data());
  // A later handler does not wait for an earlier one to see a body that raised nothing.
  if (steps[vertex].first_handler != kAbsent) vertex = steps[vertex].first_handler;

  Gate gate;
  std::set<Vertex> seen{vertex};
  for (std::vector<Vertex> pending{vertex}; !pending.empty();) {
    const std::vector<Edge>& edges = depends_on[pending.back()];
    pending.pop_back();
    if (edges.empty()) gate.open = true;  // Only an exception's edges lead here.
    for (const Edge& edge : edges) {
      if (edge.from == kEntry) {
        gate.open = true;
      } else if (edge.outcome) {
        gate.any_of.push_back({steps[edge.from].branch, *edge.outcome});
      } else if (seen.insert(edge.from).second) {
        pending.push_back(edge.from);  // A fork that is no branch passes its own controls on.
      }
    }
  }
  std::sort(gate.any_of.begin(), gate.any_of.end());
  gate.any_of.erase(std::unique(gate.any_of.begin(), gate.any_of.end()), gate.any_of.end());
  return gate;
}

bool possible(const ModuleGraphs& graphs, Outcome outcome) {
  const Branch& branch = graphs.branches[outcome.branch];
  const Graph& graph = graphs.graph(*branch.scope);
  const std::vector<bool>& live = graph.data().flow().live;
  if (branch.handler && !outcome.value) return live[*graph.vertex_of(branch.statement->id)];
  return live[branch.vertex] && graph.successor(outcome) != kNowhere;
}

}  // namespace branchseed::cfg
