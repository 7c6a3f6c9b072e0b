// Tokens from the source: the constants that a function holds its inputs against.
#pragma once

#include <map>

#include "features/fuzz/tokens.h"
#include "pools/choice.h"
#include "pools/static_pool.h"

namespace branchseed::fuzz {

// "cart.py:12".
std::string place_of(const SourceFile& file, ir::Span span);

class StaticTokens {
 public:
  StaticTokens(evaluator::Program& program, const SourceFile& file, Tokens& tokens);

  // `weight` scales the worth of all that the scope gives.
  void read(const ir::Scope& scope, double weight);

  // The branches read so far whose inputs are worth solving for, and whether a number is compared
  // there, which shows in an input less often than a text does.
  const std::map<cfg::BranchIndex, bool>& promising() const { return promising_; }

 private:
  const SourceFile& file_;
  Tokens& tokens_;
  pools::StaticPools pools_;
  std::vector<pools::Choice> choices_;
  std::map<cfg::BranchIndex, bool> promising_;
};

}  // namespace branchseed::fuzz
