// A control-flow graph as people draw one: straight runs of statements share a box.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cfg/cfg.h"

namespace branchseed::inspection {

struct Drawing {
  enum class Shape : std::uint8_t { kEntry, kExit, kBlock, kBranch };
  struct Node {
    Shape shape = Shape::kBlock;
    std::uint32_t line = 0;
    std::vector<std::string> label;  // Short and printable lines.
    std::optional<cfg::BranchIndex> branch;
  };
  struct Arrow {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::optional<bool> outcome;  // Of the branch at `from`.
    bool is_exception = false;    // Taken by an exception that no `raise` announces, or handles.
    auto operator<=>(const Arrow&) const = default;
  };

  std::uint32_t scope = 0;
  std::string function;
  std::vector<Node> nodes;  // The entry first, then in order of evaluation.
  std::vector<Arrow> arrows;
};

Drawing draw(const ir::Module& module, const cfg::ModuleGraphs& graphs, const cfg::Graph& graph);

}  // namespace branchseed::inspection
