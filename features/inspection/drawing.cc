#include "features/inspection/drawing.h"

#include <algorithm>
#include <set>

#include "cfg/identity.h"
#include "cfg/layout.h"
#include "extractor/walk.h"
#include "features/inspection/highlight.h"
#include "value/printable.h"

namespace branchseed::inspection {
namespace {

using cfg::Vertex;
using Role = cfg::Step::Role;
using Shape = Drawing::Shape;

constexpr std::size_t kLabelLength = 44;
constexpr std::size_t kLabelLines = 4;

std::string label_of(const std::string& text) { return printable(clipped(text, kLabelLength)); }

class Artist {
 public:
  Artist(const ir::Module& module, const cfg::ModuleGraphs& graphs, const cfg::Graph& graph)
      : module_(module),
        graphs_(graphs),
        graph_(graph),
        layout_(cfg::layout_of(graph)),
        labels_(graph.size()),
        exits_(graph.size()),
        handlers_(graph.size()),
        entrances_(graph.size()),
        node_of_(graph.size(), cfg::kAbsent) {}

  Drawing draw() && {
    for (const cfg::Edge& edge : layout_.edges) {
      if (edge.kind == cfg::EdgeKind::kControlOnly) continue;
      ++entrances_[edge.to];
      if (edge.kind == cfg::EdgeKind::kImplicit) {
        handlers_[edge.from].insert(edge.to);
      } else {
        exits_[edge.from].push_back(edge.to);
      }
    }
    ir::each_statement(graph_.scope().body, [&](const ir::Stmt& statement) { label(statement); });
    drawing_ = {graph_.scope().index, graph_.scope().qualified};
    add_nodes();
    add_arrows();
    return std::move(drawing_);
  }

 private:
  // A long statement is cut first, since only its beginning is shown.
  std::string text_of(ir::Span span) const {
    const std::string_view source = module_.source(span);
    return source.size() > 40 * kLabelLength ? first_line(span) : cfg::one_line(source);
  }

  std::string first_line(ir::Span span) const {
    const std::string_view source = module_.source(span);
    return std::string(source.substr(0, source.find('\n')));
  }

  bool is_branch(Vertex vertex) const { return layout_.steps[vertex].branch != cfg::kAbsent; }

  // A statement with decisions inside takes effect at the last of its vertices.
  void label_simple(const ir::Stmt& statement, Vertex vertex) {
    const auto goes_on = [&](Vertex next) {
      if (next >= graph_.size()) return false;
      const cfg::Step& step = layout_.steps[next];
      return step.role != Role::kStatement && step.span.begin >= statement.span.begin &&
             step.span.end <= statement.span.end;
    };
    while (goes_on(vertex + 1)) {
      const cfg::Step& step = layout_.steps[++vertex];
      if (step.role != Role::kExpression) continue;
      labels_[vertex] = (exits_[vertex].size() > 1 ? "for " : "") + text_of(step.span);
    }
    if (statement.as<ir::Assert>() == nullptr) labels_[vertex] = text_of(statement.span);
  }

  void label(const ir::Stmt& statement) {
    // These show only as their branches and their blocks.
    if (statement.as<ir::If>() || statement.as<ir::While>() || statement.as<ir::For>() ||
        statement.as<ir::Try>())
      return;
    const Vertex vertex = *graph_.vertex_of(statement.id);
    const auto* bare = statement.as<ir::Evaluate>();
    if (statement.as<ir::With>() || statement.as<ir::Define>()) {
      labels_[vertex] = first_line(statement.span);
    } else if (const auto* match = statement.as<ir::Match>()) {
      labels_[vertex] = "match " + text_of(match->subject->span);
    } else if (bare == nullptr || bare->value->as<ir::Constant>() == nullptr) {
      label_simple(statement, vertex);
    }
  }

  std::string branch_label(const cfg::Branch& branch) const {
    if (branch.condition != nullptr) return branch.text;
    if (branch.pattern != nullptr) return "case " + branch.text;
    if (branch.handler != nullptr) return branch.handler->type ? "except " + branch.text : "except";
    return "for " + text_of(branch.statement->as<ir::For>()->target->span) + " in " + branch.text;
  }

  // Such a vertex has nothing to show, and arrows pass through it.
  bool is_idle(Vertex vertex) const {
    return vertex > cfg::kNowhere && !is_branch(vertex) && labels_[vertex].empty() &&
           exits_[vertex].size() == 1 && exits_[vertex].front() > vertex;
  }

  bool continues_block(Vertex vertex) const {
    const Vertex before = vertex - 1;
    return node_of_[before] != cfg::kAbsent && !is_branch(before) && !is_branch(vertex) &&
           entrances_[vertex] == 1 && exits_[before] == std::vector{vertex} &&
           handlers_[before] == handlers_[vertex];
  }

  Drawing::Node& add_node(Vertex vertex, Shape shape, std::uint32_t offset) {
    node_of_[vertex] = static_cast<std::uint32_t>(drawing_.nodes.size());
    return drawing_.nodes.emplace_back(Drawing::Node{shape, module_.position(offset).line});
  }

  void add_step(Vertex vertex) {
    const cfg::Step& step = layout_.steps[vertex];
    if (is_branch(vertex)) {
      const cfg::Branch& branch = graphs_.branches[step.branch];
      Drawing::Node& node = add_node(vertex, Shape::kBranch, branch.span.begin);
      node.label = {label_of(branch_label(branch))};
      node.branch = step.branch;
      return;
    }
    if (continues_block(vertex)) {
      node_of_[vertex] = node_of_[vertex - 1];
    } else {
      add_node(vertex, Shape::kBlock, step.span.begin);
    }
    std::string text = labels_[vertex];
    if (step.role == Role::kCleanup) {
      text = "end of " + first_line(step.span);
    } else if (text.empty()) {
      text = (exits_[vertex].size() > 1 ? "for " : "") + first_line(step.span);
    }
    // The last statement stays in sight, since it may be the one that leaves.
    std::vector<std::string>& lines = drawing_.nodes.back().label;
    if (lines.size() == kLabelLines) {
      lines.pop_back();
      lines.back() = "...";
    }
    lines.push_back(label_of(text));
  }

  void add_nodes() {
    const ir::Scope& scope = graph_.scope();
    add_node(cfg::kEntry, Shape::kEntry, scope.span.begin).label = {label_of(scope.qualified)};
    for (Vertex vertex = cfg::kNowhere + 1; vertex < graph_.size(); ++vertex) {
      if (!is_idle(vertex)) add_step(vertex);
    }
    for (const Vertex exit : {cfg::kExit, cfg::kRaiseExit}) {
      if (entrances_[exit] == 0) continue;
      add_node(exit, Shape::kExit, scope.span.begin).label = {exit == cfg::kExit ? "return"
                                                                                 : "raise"};
    }
    for (auto vertex = static_cast<Vertex>(graph_.size()); vertex-- > 0;) {
      if (is_idle(vertex)) node_of_[vertex] = node_of_[exits_[vertex].front()];
    }
  }

  void add_arrows() {
    std::set<Drawing::Arrow> seen;
    for (const cfg::Edge& edge : layout_.edges) {
      Drawing::Arrow arrow{node_of_[edge.from], node_of_[edge.to], edge.outcome,
                           edge.kind == cfg::EdgeKind::kImplicit};
      const bool is_inside = arrow.from == arrow.to && edge.to > edge.from && !arrow.outcome;
      if (edge.kind == cfg::EdgeKind::kControlOnly || is_inside ||
          (is_idle(edge.from) && !arrow.is_exception)) {
        continue;
      }
      // False for `except` means that nothing was raised, and this arrow is for a mismatch.
      if (arrow.outcome == false && graphs_.branches[layout_.steps[edge.from].branch].handler) {
        arrow = {arrow.from, arrow.to, std::nullopt, true};
      }
      if (seen.insert(arrow).second) drawing_.arrows.push_back(arrow);
    }
    // In the order of their nodes, with true before false.
    std::ranges::stable_sort(drawing_.arrows, {}, [](const Drawing::Arrow& arrow) {
      return std::tuple(arrow.from, arrow.is_exception, arrow.outcome != true);
    });
  }

  const ir::Module& module_;
  const cfg::ModuleGraphs& graphs_;
  const cfg::Graph& graph_;
  const cfg::Layout& layout_;
  // These five are by vertex.
  std::vector<std::string> labels_;
  std::vector<std::vector<Vertex>> exits_;
  std::vector<std::set<Vertex>> handlers_;
  std::vector<std::size_t> entrances_;
  std::vector<std::uint32_t> node_of_;
  Drawing drawing_;
};

}  // namespace

Drawing draw(const ir::Module& module, const cfg::ModuleGraphs& graphs, const cfg::Graph& graph) {
  return Artist(module, graphs, graph).draw();
}

}  // namespace branchseed::inspection
