// A Graph's accessors, distances and reaching definitions.
#include <algorithm>
#include <boost/graph/depth_first_search.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <cassert>
#include <utility>

#include "cfg/graph_data.h"

namespace branchseed::cfg {
namespace {

constexpr std::uint32_t kImplicitCost = 3;

struct PostorderVisitor : boost::default_dfs_visitor {
  void finish_vertex(Vertex vertex, const Digraph&) const { order->push_back(vertex); }
  std::vector<Vertex>* order = nullptr;
};

// Boost's colours over one bit a vertex: a search needs only to tell white from the rest.
struct SeenMap {
  using key_type = Vertex;
  using value_type = boost::default_color_type;
  using reference = value_type;
  using category = boost::read_write_property_map_tag;

  friend value_type get(SeenMap map, Vertex vertex) {
    return (*map.seen)[vertex] ? boost::black_color : boost::white_color;
  }
  friend void put(SeenMap map, Vertex vertex, value_type) { (*map.seen)[vertex] = true; }

  std::vector<bool>* seen;
};

std::span<const Write> writes_in(const std::vector<Write>& writes, Vertex vertex) {
  const auto [first, last] =
      std::equal_range(writes.begin(), writes.end(), Write{.vertex = vertex},
                       [](const Write& a, const Write& b) { return a.vertex < b.vertex; });
  return {first, last};
}

// Searches backward from the vertex. It stops where an earlier search began, so that asking for
// every use along a chain takes linear time.
const std::vector<std::uint32_t>& arriving(const Graph::Data& data, Variable variable,
                                           Vertex start) {
  const auto key = [&](Vertex vertex) { return std::uint64_t{variable} << 32U | vertex; };
  const Flow& flow = data.flow();
  const std::vector<Write>& writes = data.layout.writes[variable];
  data.visited_by.resize(data.layout.steps.size());
  const std::uint32_t search = ++data.searches;

  std::vector<std::uint32_t> found;
  std::vector<Vertex> pending{start};
  while (!pending.empty()) {
    const Vertex vertex = pending.back();
    pending.pop_back();
    if (std::exchange(data.visited_by[vertex], search) == search) continue;
    if (const auto known = data.arriving.find(key(vertex)); known != data.arriving.end()) {
      found.insert(found.end(), known->second.begin(), known->second.end());
      continue;
    }
    for (const auto arc : boost::make_iterator_range(out_edges(vertex, flow.backward))) {
      const Vertex before = target(arc, flow.backward);
      if (!flow.live[before]) continue;
      const std::span<const Write> inside = writes_in(writes, before);
      const bool interrupted = flow.backward[arc].implicit;
      if (interrupted || inside.empty()) pending.push_back(before);
      // An exception can come at any point of the vertex but after its last event.
      const std::uint32_t last_event = data.layout.steps[before].last_event;
      for (const Write& write : inside) {
        if (interrupted ? write.event != last_event : &write == &inside.back()) {
          found.push_back(write.definition);
        }
      }
    }
  }
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return data.arriving[key(start)] = std::move(found);
}

const Place* place_of(const Layout& layout, ir::NodeId node) {
  if (node >= layout.places->size()) return nullptr;
  const Place& place = (*layout.places)[node];
  return place.scope == layout.scope->index ? &place : nullptr;
}

}  // namespace

Digraph make_digraph(std::size_t size, const std::vector<Edge>& edges, Direction direction) {
  std::vector<std::pair<Vertex, Vertex>> ends;
  std::vector<Arc> arcs;
  ends.reserve(edges.size());
  arcs.reserve(edges.size());
  for (const Edge& edge : edges) {
    ends.push_back(direction == Direction::kForward ? std::pair(edge.from, edge.to)
                                                    : std::pair(edge.to, edge.from));
    const bool implicit = edge.kind == EdgeKind::kImplicit;
    arcs.push_back({implicit ? kImplicitCost : std::uint32_t{edge.outcome.has_value()}, implicit});
  }
  return {boost::edges_are_unsorted_multi_pass, ends.begin(), ends.end(), arcs.begin(),
          static_cast<Vertex>(size)};
}

std::vector<Vertex> postorder(const Digraph& graph, Vertex root, std::vector<bool>& seen) {
  std::vector<Vertex> order;
  PostorderVisitor visitor;
  visitor.order = &order;
  if (!seen[root]) boost::depth_first_visit(graph, root, visitor, SeenMap{&seen});
  return order;
}

const Flow& Graph::Data::flow() const {
  if (!known_flow) {
    const std::size_t size = layout.steps.size();
    std::vector<Edge> edges = layout.edges;
    std::erase_if(edges, [](const Edge& edge) { return edge.kind == EdgeKind::kControlOnly; });
    std::vector<bool> live(size);
    postorder(make_digraph(size, edges, Direction::kForward), kEntry, live);
    known_flow = Flow{std::move(live), make_digraph(size, edges, Direction::kBackward)};
  }
  return *known_flow;
}

Graph make_graph(Layout layout) {
  auto data = std::make_unique<Graph::Data>();
  data->layout = std::move(layout);
  return Graph(std::move(data));
}

const Layout& layout_of(const Graph& graph) { return graph.data().layout; }

Graph::Graph(std::unique_ptr<Data> data) : data_(std::move(data)) {}
Graph::Graph(Graph&&) noexcept = default;
Graph& Graph::operator=(Graph&&) noexcept = default;
Graph::~Graph() = default;

const ir::Scope& Graph::scope() const { return *data_->layout.scope; }
std::size_t Graph::size() const { return data_->layout.steps.size(); }
Vertex Graph::entry() const { return kEntry; }
Vertex Graph::exit() const { return kExit; }
std::span<const BranchIndex> Graph::branches() const { return data_->layout.branches; }
std::span<const Definition> Graph::definitions() const { return data_->layout.definitions; }

Vertex Graph::successor(Outcome outcome) const {
  const Layout& layout = data_->layout;
  const auto found =
      std::lower_bound(layout.branches.begin(), layout.branches.end(), outcome.branch);
  assert(found != layout.branches.end() && *found == outcome.branch);
  const Vertex vertex = layout.branch_vertices[found - layout.branches.begin()];
  return layout.steps[vertex].successors[outcome.value];
}

std::optional<Vertex> Graph::vertex_of(ir::NodeId node) const {
  const Place* place = place_of(data_->layout, node);
  return place ? std::optional(place->vertex) : std::nullopt;
}

std::span<const ir::Expr* const> Graph::expressions() const {
  if (!data_->expressions) {
    ir::Exprs& sorted = data_->expressions.emplace(data_->layout.expressions);
    std::stable_sort(sorted.begin(), sorted.end(), [](const ir::Expr* a, const ir::Expr* b) {
      return comes_before(a->span, b->span);
    });
  }
  return *data_->expressions;
}

std::span<const ir::Expr* const> Graph::calls() const {
  if (!data_->calls) {
    ir::Exprs& calls = data_->calls.emplace();
    for (const ir::Expr* expr : expressions()) {
      if (expr->as<ir::Call>()) calls.push_back(expr);
    }
  }
  return *data_->calls;
}

std::vector<std::uint32_t> Graph::distances_to(std::span<const Vertex> targets) const {
  // The search must be given each source once, and an impossible outcome is no place to go.
  std::vector<Vertex> sources(targets.begin(), targets.end());
  std::sort(sources.begin(), sources.end());
  sources.erase(std::unique(sources.begin(), sources.end()), sources.end());
  std::erase(sources, kNowhere);

  const Digraph& backward = data_->flow().backward;
  std::vector<std::uint32_t> distances(size(), kUnreachable);
  boost::dijkstra_shortest_paths(backward, sources.begin(), sources.end(),
                                 boost::dummy_property_map(), distances.data(),
                                 get(&Arc::cost, backward), get(boost::vertex_index, backward),
                                 std::less<>(), boost::closed_plus<std::uint32_t>(kUnreachable),
                                 kUnreachable, std::uint32_t{0}, boost::default_dijkstra_visitor());
  return distances;
}

std::vector<const Definition*> Graph::reaching(const ir::Expr& use) const {
  const Layout& layout = data_->layout;
  const Place* place = place_of(layout, use.id);
  if (!place || place->variable == kAbsent) return {};
  const std::span<const Write> beside = writes_in(layout.writes[place->variable], place->vertex);
  for (std::size_t i = beside.size(); i-- > 0;) {
    if (beside[i].event < place->event) return {&layout.definitions[beside[i].definition]};
  }
  std::vector<const Definition*> found;
  for (const std::uint32_t index : arriving(*data_, place->variable, place->vertex)) {
    found.push_back(&layout.definitions[index]);
  }
  return found;
}

}  // namespace branchseed::cfg
