// What the source says that inputs are held against. The solver, inspection, dictionaries and
// contexts all read it here.
#pragma once

#include <string>
#include <vector>

#include "pools/comparisons.h"
#include "pools/constants.h"

namespace branchseed::pools {

struct Held {
  Value value;  // A table, a pattern or an enum is whole.
  Relation relation = Relation::kEqual;
  const ir::Expr* at = nullptr;
  bool is_length = false;  // It is compared with a `len()`.
  bool is_state = false;  // Both sides hold constants, so the code may be looking at its own state.
};

// Of one file.
class StaticPools {
 public:
  StaticPools(evaluator::Program& program, const SourceFile& file)
      : program_(program), file_(file), constants_(program, file) {}

  // The branch's pool, each value once: what its condition holds inputs against, and then what the
  // definitions that reach it do. A table gives its members, a bound its neighbours too, and a
  // pattern some texts that fit it.
  std::vector<Value> of(const cfg::Branch& branch);
  // The same as Python expressions.
  std::vector<std::string> texts_of(const cfg::Branch& branch);

  // The share of one expression, without its parts. It need not be in a condition.
  std::vector<Held> held_by(const cfg::Graph& graph, const ir::Expr& expr);
  std::vector<Held> held_by(const cfg::Graph& graph, const ir::Pattern& pattern);

 private:
  std::vector<Held> held_by(const cfg::Branch& branch);

  evaluator::Program& program_;
  const SourceFile& file_;
  Constants constants_;
};

}  // namespace branchseed::pools
