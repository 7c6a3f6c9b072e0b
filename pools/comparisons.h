// What an expression or a pattern holds one value against, going by its syntax alone.
#pragma once

#include <cstdint>
#include <vector>

#include "cfg/cfg.h"

namespace branchseed::pools {

// What a value is to the input that is held against it.
enum class Relation : std::uint8_t {
  kEqual,      // x == VALUE
  kSame,       // x is VALUE
  kBound,      // x < VALUE
  kInside,     // VALUE in x
  kTable,      // x in VALUE
  kPrefix,     // x.startswith(VALUE)
  kSuffix,     // x.endswith(VALUE)
  kFound,      // x.find(VALUE)
  kFragment,   // x.count(VALUE)
  kSeparator,  // x.split(VALUE)
  kSearched,   // VALUE.startswith(x)
  kKeyed,      // VALUE[x]
  kKey,        // x[VALUE]
  kType,       // isinstance(x, VALUE)
  // Only static_pool.h finds the rest, since they take more than syntax.
  kPattern,  // VALUE.match(x)
  kMask,     // x & VALUE
  kPassed,   // expect(x, VALUE)
  kOwn,      // What x itself may hold, such as its default.
};

struct Comparison {
  struct Side {
    std::size_t held;
    std::size_t against;  // In a pattern, the same as `held`.
    Relation relation;
  };
  ir::Exprs operands;  // In the order of Observation::operands.
  std::vector<Side> sides;
};

// Of the expression itself, and not of its parts. Most have no sides.
Comparison comparison_of(const ir::Expr& expr);
// Of the whole pattern.
Comparison comparison_of(const ir::Pattern& pattern);

// Whether few inputs give the outcome: `==` seldom holds by chance, and `!=` does.
bool is_narrow(const cfg::Branch& branch, bool outcome);

}  // namespace branchseed::pools
