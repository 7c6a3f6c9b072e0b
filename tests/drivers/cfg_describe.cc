// Prints the graphs of a Python file as text: usage `cfg_describe FILE`.
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "cfg/layout.h"
#include "cfg/reach.h"
#include "extractor/syntax/parse.h"

namespace branchseed::cfg {
namespace {

class Description {
 public:
  Description(const ir::Module& module, const ModuleGraphs& graphs, const Graph& graph)
      : module_(module), graphs_(graphs), graph_(graph), layout_(layout_of(graph)) {}

  std::string text() const {
    std::vector<std::string> arrows(graph_.size());
    for (const Edge& edge : layout_.edges) arrows[edge.from] += arrow(edge);
    std::string out = graph_.scope().qualified + "\n";
    for (Vertex vertex = kNowhere + 1; vertex < graph_.size(); ++vertex) {
      out += "  " + label(vertex) + ": " + content(vertex) + " " + arrows[vertex] + "\n";
    }
    const Vertex exit = graph_.exit();
    const std::vector<std::uint32_t> distances = graph_.distances_to({&exit, 1});
    for (const BranchIndex index : graph_.branches()) out += branch(index, distances);
    for (const ir::Expr* expr : graph_.expressions()) out += use(*expr);
    return out;
  }

 private:
  static std::string label(Vertex vertex) {
    if (vertex == kExit) return "return";
    return vertex == kRaiseExit ? "raise" : std::to_string(vertex - kNowhere);
  }

  static std::string arrow(const Edge& edge) {
    if (edge.kind == EdgeKind::kControlOnly) return "";
    const std::string shaft = edge.outcome ? (*edge.outcome ? " T" : " F") : " -";
    return (edge.kind == EdgeKind::kImplicit ? " ~" : shaft) + ">" + label(edge.to);
  }

  std::string content(Vertex vertex) const {
    const Step& step = layout_.steps[vertex];
    if (step.branch != kAbsent) return "[" + graphs_.branches[step.branch].text + "]";
    const std::string_view source = module_.source(step.span);
    const std::string line(source.substr(0, source.find('\n')));
    if (step.role == Step::Role::kBinding) return "(bind) " + line;
    if (step.role == Step::Role::kCleanup) return "(end of) " + line;
    return step.role == Step::Role::kStatement ? line : "(at) " + line;
  }

  std::string branch(BranchIndex index, const std::vector<std::uint32_t>& distances) const {
    const Branch& branch = graphs_.branches[index];
    std::string out = "  " + std::string(name(graphs_.decisions[branch.decision].kind)) + " [" +
                      branch.text + "] after";
    const Gate gate = gate_of(graph_, branch.vertex);
    if (gate.open) out += " entry";
    for (const Outcome outcome : gate.any_of) {
      out += " " + label(graphs_.branches[outcome.branch].vertex) + (outcome.value ? "T" : "F");
    }
    for (const bool value : {true, false}) {
      out += value ? "; T" : "; F";
      if (!possible(graphs_, {index, value})) out += " impossible";
      if (const auto settled = branch.concludes[value]) out += *settled ? " =T" : " =F";
      const std::uint32_t distance = distances[graph_.successor({index, value})];
      if (distance != kUnreachable) out += " returns in " + std::to_string(distance);
    }
    return out + "\n";
  }

  std::string use(const ir::Expr& expr) const {
    constexpr std::array kSources{"parameter", "value", "part", "update", "other"};
    const std::vector<const Definition*> definitions = graph_.reaching(expr);
    if (definitions.empty()) return "";
    std::string out = "  " + expr.as<ir::Name>()->id + " in " + label(*graph_.vertex_of(expr.id));
    for (const Definition* definition : definitions) {
      out += definition == definitions.front() ? " from " : ", ";
      out += kSources[static_cast<std::size_t>(definition->source)];
      if (definition->vertex != kEntry) out += " " + label(definition->vertex);
    }
    return out + "\n";
  }

  const ir::Module& module_;
  const ModuleGraphs& graphs_;
  const Graph& graph_;
  const Layout& layout_;
};

}  // namespace
}  // namespace branchseed::cfg

int main(int argc, char** argv) {
  using namespace branchseed;
  if (argc != 2) return 2;
  std::ifstream file(argv[1], std::ios::binary);
  const auto module = parse(std::string(std::istreambuf_iterator<char>(file), {}));
  const cfg::ModuleGraphs graphs = cfg::build(*module, "fixture.py");
  const char* separator = "";
  for (const cfg::Graph& graph : graphs.graphs) {
    // A fixture's module is mostly a list of functions.
    if (!graph.scope().parent && graph.branches().empty()) continue;
    std::printf("%s%s", separator, cfg::Description(*module, graphs, graph).text().c_str());
    separator = "\n";
  }
  return module->problems.empty() ? 0 : 1;
}
