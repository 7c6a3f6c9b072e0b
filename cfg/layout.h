// A graph as plain lists: what the builder makes, and what a drawing needs.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "cfg/cfg.h"

namespace branchseed::cfg {

// Every graph begins with these.
inline constexpr Vertex kEntry = 0;
inline constexpr Vertex kExit = 1;
inline constexpr Vertex kRaiseExit = 2;
inline constexpr Vertex kNowhere = 3;  // Has no edges: the successor of an impossible outcome.

inline constexpr std::uint32_t kAbsent = UINT32_MAX;

// Nearly any step may raise, so control dependence on exception edges would say nothing. It reads
// a `try` as the body and then the question "did that raise?", which is also what the outcomes of
// `except` mean. Hence some edges belong to one of the two views only.
enum class EdgeKind : std::uint8_t {
  kOrdinary,
  kImplicit,     // Flow only: an exception that no `raise` announces, or its suppression.
  kFlowOnly,     // Any other edge that control dependence does not see.
  kControlOnly,  // Control never passes along it.
};

struct Edge {
  Vertex from = 0;
  Vertex to = 0;
  EdgeKind kind = EdgeKind::kOrdinary;
  std::optional<bool> outcome;  // Of the branch at `from`.
};

// A run of evaluation that forks at its end only, exceptions aside.
struct Step {
  enum class Role : std::uint8_t { kFixed, kStatement, kExpression, kBinding, kCleanup };
  Role role = Role::kFixed;
  ir::Span span;  // Of what begins here.
  BranchIndex branch = kAbsent;
  std::array<Vertex, 2> successors{kNowhere, kNowhere};  // By the branch's outcome.
  Vertex first_handler = kAbsent;  // For an `except`, the first of its statement.
  std::uint32_t last_event = 0;    // Evaluations and definitions are numbered as they happen.
};

// A local name, or a target of one comprehension.
using Variable = std::uint32_t;

// Where an expression is evaluated or a statement begins.
struct Place {
  std::uint32_t scope = kAbsent;
  Vertex vertex = 0;
  Variable variable = kAbsent;  // For a Name that reads one.
  std::uint32_t event = 0;
};

struct Write {
  Vertex vertex = 0;
  std::uint32_t event = 0;
  std::uint32_t definition = 0;  // Into Layout::definitions.
};

struct Layout {
  const ir::Scope* scope = nullptr;
  std::vector<Step> steps;  // By Vertex.
  std::vector<Edge> edges;
  std::vector<BranchIndex> branches;    // Ascending.
  std::vector<Vertex> branch_vertices;  // Beside `branches`.
  std::vector<Vertex> endless_loops;    // The head of each `while True` that has no `break`.
  std::vector<const ir::Expr*> expressions;
  std::vector<Definition> definitions;
  std::vector<std::vector<Write>> writes;            // By Variable, in order of vertex and event.
  std::shared_ptr<const std::vector<Place>> places;  // By ir::NodeId, for the whole module.
};

// Source order, with a span before those inside it.
inline bool comes_before(ir::Span a, ir::Span b) {
  return a.begin != b.begin ? a.begin < b.begin : a.end > b.end;
}

const Layout& layout_of(const Graph& graph);
Graph make_graph(Layout layout);

}  // namespace branchseed::cfg
