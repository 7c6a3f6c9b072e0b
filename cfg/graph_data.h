// What a Graph holds, and the Boost type that the analyses run on. Private to cfg/.
#pragma once

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/range/iterator_range_core.hpp>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "cfg/layout.h"

namespace branchseed::cfg {

struct Arc {
  std::uint32_t cost = 0;  // In branches, as Graph::distances_to counts them.
  bool implicit = false;
};

using Digraph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Arc,
                                                   boost::no_property, Vertex, std::uint32_t>;

enum class Direction : std::uint8_t { kForward, kBackward };

Digraph make_digraph(std::size_t size, const std::vector<Edge>& edges, Direction direction);

// The vertices that `root` reaches, in depth-first postorder. Marks them in `seen`, and stops at
// those that are marked already.
std::vector<Vertex> postorder(const Digraph& graph, Vertex root, std::vector<bool>& seen);

struct Flow {
  std::vector<bool> live;  // By vertex: whether the entry reaches it.
  Digraph backward;        // Every edge that control can take, reversed.
};

// By vertex: the edges on which it is control dependent. One from kEntry stands for the entry.
using Dependences = std::vector<std::vector<Edge>>;

// Every member but the layout is filled on first use.
struct Graph::Data {
  const Flow& flow() const;

  Layout layout;
  mutable std::optional<Flow> known_flow;
  mutable std::optional<Dependences> dependences;
  mutable std::optional<ir::Exprs> expressions;
  mutable std::optional<ir::Exprs> calls;
  // The definitions that reach the start of a vertex, by variable and vertex.
  mutable std::unordered_map<std::uint64_t, std::vector<std::uint32_t>> arriving;
  // By vertex: the number of the last search that visited it.
  mutable std::vector<std::uint32_t> visited_by;
  mutable std::uint32_t searches = 0;
};

}  // namespace branchseed::cfg
