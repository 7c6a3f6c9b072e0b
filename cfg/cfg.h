// A control-flow graph per function, method, lambda, class body and module body, with its branches.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "extractor/ir.h"

namespace branchseed::cfg {

using Vertex = std::uint32_t;         // Within one Graph.
using BranchIndex = std::uint32_t;    // Into ModuleGraphs::branches.
using DecisionIndex = std::uint32_t;  // Into ModuleGraphs::decisions.

enum class DecisionKind : std::uint8_t {
  kIf,
  kElif,
  kWhile,
  kFor,
  kConditional,
  kAssert,
  kFilter,
  kCase,
  kExcept,
  kBoolOp,
};
// "if", "elif", "while", "for", "conditional", "assert", "filter", "case", "except", "boolop".
std::string_view name(DecisionKind kind);

// One atomic condition. Every operand of an `and` or `or` is one, also where the result is used as
// a value; a `not` outside any decision is none, and nor is a comprehension's `for`.
struct Branch {
  std::string id;
  // The node under which the evaluator reports it: the condition, else the For statement, the
  // case's Pattern or the Handler.
  ir::NodeId site = 0;
  const ir::Scope* scope = nullptr;
  const ir::Expr* condition = nullptr;  // Null for `for`, a pattern and `except`.
  const ir::Stmt* statement = nullptr;  // The innermost one that holds it: the For, Match, Try.
  const ir::Pattern* pattern = nullptr;
  const ir::Handler* handler = nullptr;
  ir::Span span;     // The condition, the iterable, the pattern, the handler's type or its keyword.
  std::string text;  // On one line.
  DecisionIndex decision = 0;
  Vertex vertex = 0;
  // By this branch's outcome: the decision's outcome that it settles, if it does.
  std::array<std::optional<bool>, 2> concludes;
};

struct Decision {
  DecisionKind kind = DecisionKind::kIf;
  ir::Span header;
  std::vector<BranchIndex> branches;  // In evaluation order; a case's pattern, then its guard's.
};

struct Outcome {
  BranchIndex branch = 0;
  bool value = false;
  auto operator<=>(const Outcome&) const = default;
};

// Where a local name gets a value.
struct Definition {
  enum class Source : std::uint8_t {
    kParameter,
    kValue,   // Is `value`.
    kPart,    // Comes out of `value`: unpacking, a loop element, `with`, a pattern's capture.
    kUpdate,  // `name += value`. The target is a use, with definitions of its own.
    kOther,   // An import, def, class, `except ... as` or `del`.
  };
  Source source = Source::kOther;
  std::string name;
  Vertex vertex = 0;
  const ir::Expr* value = nullptr;
  const ir::Expr* target = nullptr;  // The Name that is bound, where there is one.
};

inline constexpr std::uint32_t kUnreachable = UINT32_MAX;

// Building is linear; control dependence and reaching definitions are computed on first use, so one
// Graph must not be queried from two threads at once.
class Graph {
 public:
  struct Data;
  explicit Graph(std::unique_ptr<Data> data);
  Graph(Graph&&) noexcept;
  Graph& operator=(Graph&&) noexcept;
  ~Graph();

  const ir::Scope& scope() const;
  std::size_t size() const;
  Vertex entry() const;
  Vertex exit() const;  // Reached by returning. Raising out of the scope reaches another vertex.
  std::span<const BranchIndex> branches() const;

  // Where control goes on that outcome. False for `except` is the next handler, or outward.
  Vertex successor(Outcome outcome) const;
  // The vertex that evaluates an expression or begins a statement of this scope.
  std::optional<Vertex> vertex_of(ir::NodeId node) const;
  // Every expression that this scope evaluates, nested ones too, in source order.
  std::span<const ir::Expr* const> expressions() const;
  // Those of them that are calls.
  std::span<const ir::Expr* const> calls() const;

  // For each vertex, the fewest branches to pass on a way to any of the targets, or kUnreachable.
  // An edge that only an implicit exception takes counts as three; a `raise` is an ordinary edge.
  std::vector<std::uint32_t> distances_to(std::span<const Vertex> targets) const;
  // The definitions that reach a Name. Empty if the name is not local (or a comprehension's).
  std::vector<const Definition*> reaching(const ir::Expr& use) const;
  std::span<const Definition> definitions() const;

  const Data& data() const { return *data_; }

 private:
  std::unique_ptr<Data> data_;
};

struct ModuleGraphs {
  const Graph& graph(const ir::Scope& scope) const { return graphs[scope.index]; }
  std::optional<BranchIndex> branch_at(ir::NodeId site) const;

  std::vector<Graph> graphs;     // By ir::Scope::index.
  std::vector<Branch> branches;  // In source order.
  std::vector<Decision> decisions;
  std::vector<BranchIndex> by_site;  // By ir::NodeId; kUnreachable where there is no branch.
};

// `file` goes into the branch ids. The module must outlive the result.
ModuleGraphs build(const ir::Module& module, std::string_view file);

}  // namespace branchseed::cfg
