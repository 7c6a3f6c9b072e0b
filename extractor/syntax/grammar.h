// tree-sitter's Python grammar, behind a small flat tree. No other file sees tree-sitter.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

struct TSParser;

namespace branchseed::syntax {

// The grammar's named nodes. Those that are lowered alike share a value.
// clang-format off
enum class Sym : std::uint8_t {
  kOther,  // Has no place in Python 3.
  kWrapper,  // Never in a Tree: its children take its place.

  kLeaf, kParenthesized, kTuple, kBareTuple, kList, kSet, kDict, kPair, kDoubleStar,
  kListComprehension, kSetComprehension, kDictComprehension, kGenerator, kForClause, kIfClause,
  kAttribute, kSubscript, kSlice, kCall, kArguments, kKeywordArgument,
  kUnary, kBinary, kComparison, kNot, kBoolean, kConditional, kWalrus, kLambda, kYield,
  kParameters, kTypedParameter, kDefaultParameter, kTypedDefaultParameter, kSeparator,

  kExpressionStatement, kAssignment, kAugmentedAssignment, kReturn, kDelete, kRaise, kAssert,
  kPass, kBreak, kContinue, kGlobal, kNonlocal,
  kImport, kImportFrom, kDottedName, kAliasedImport, kRelativeImport, kWildcard,
  kFor, kDefinition, kMatch, kCase,

  kAsPattern, kUnionPattern, kDictPattern, kClassPattern, kKeywordPattern,
};
// clang-format on

struct TreeNode {
  Sym sym;
  std::uint32_t first_word;
  std::uint32_t last_word;
  std::uint32_t size;  // Of its subtree, itself included.
  std::uint32_t child_count;
};

struct Tree {
  std::vector<TreeNode> nodes;              // In preorder. Empty after an error.
  std::optional<std::uint32_t> error_word;  // The first word that does not fit.
};

// For one thread. Most statements repeat the outline of another, in their own file or in an
// earlier one, so trees are kept.
class Grammar {
 public:
  Grammar();

  // Every word of the outline is followed by one space. The tree lives until trim().
  const Tree& parse(const std::string& outline);
  // Drops the trees that were used least, if they have come to take too much memory.
  void trim();

 private:
  struct Kept {
    Tree tree;
    std::size_t uses = 0;
  };

  Tree build(const std::string& outline);

  std::unique_ptr<TSParser, void (*)(TSParser*)> parser_;
  std::unordered_map<std::string, Kept> trees_;
  std::size_t bytes_ = 0;
};

}  // namespace branchseed::syntax
