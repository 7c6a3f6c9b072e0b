// Tokens from the source: the constants that a function holds its inputs against.
#pragma once

#include <map>

#include "features/fuzz/constants.h"
#include "features/fuzz/tokens.h"
#include "pools/choice.h"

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
  void read_comparison(const ir::Expr& expr);
  void read_subscript(const ir::Subscript& item);
  void read_call(const ir::Call& call);
  bool read_method(const ir::Call& call, const ir::Attribute& method);
  void read_external(const ir::Call& call, const std::string& name);
  void read_dispatch(const ir::Expr& name);
  void read_pattern(const ir::Pattern& pattern);

  const Constants::Values& values(const ir::Expr& expr) { return constants_.of(*graph_, expr); }
  bool is_fixed(const ir::Expr& expr);
  void add(const Value& value, const ir::Expr& at, double worth);
  void add_all(const ir::Expr& expr, double worth);
  void add_texts(const ir::Expr& expr, double worth);
  void add_patterns(const ir::Expr& expr);
  void add_keys(const ir::Expr& table, const ir::Expr& key);

  const SourceFile& file_;
  Tokens& tokens_;
  Constants constants_;
  std::vector<pools::Choice> choices_;
  std::map<cfg::BranchIndex, bool> promising_;
  // Where the reading is.
  const cfg::Graph* graph_ = nullptr;
  std::optional<cfg::BranchIndex> branch_;
  double weight_ = 1;
};

}  // namespace branchseed::fuzz
