#include "extractor/syntax/grammar.h"

#include <tree_sitter/api.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "value/capacity.h"

extern "C" const TSLanguage* tree_sitter_python();

namespace branchseed::syntax {
namespace {

constexpr std::pair<std::string_view, Sym> kSymbols[] = {
    {"module", Sym::kWrapper},
    {"block", Sym::kWrapper},
    {"type", Sym::kWrapper},
    {"case_pattern", Sym::kWrapper},
    {"import_prefix", Sym::kWrapper},
    {"identifier", Sym::kLeaf},
    {"integer", Sym::kLeaf},
    {"ellipsis", Sym::kLeaf},
    {"parenthesized_expression", Sym::kParenthesized},
    {"tuple", Sym::kTuple},
    {"tuple_pattern", Sym::kTuple},
    {"expression_list", Sym::kBareTuple},
    {"pattern_list", Sym::kBareTuple},
    {"list", Sym::kList},
    {"list_pattern", Sym::kList},
    {"set", Sym::kSet},
    {"dictionary", Sym::kDict},
    {"pair", Sym::kPair},
    {"dictionary_splat", Sym::kDoubleStar},
    {"dictionary_splat_pattern", Sym::kDoubleStar},
    {"splat_pattern", Sym::kDoubleStar},
    {"list_comprehension", Sym::kListComprehension},
    {"set_comprehension", Sym::kSetComprehension},
    {"dictionary_comprehension", Sym::kDictComprehension},
    {"generator_expression", Sym::kGenerator},
    {"for_in_clause", Sym::kForClause},
    {"if_clause", Sym::kIfClause},
    {"attribute", Sym::kAttribute},
    {"subscript", Sym::kSubscript},
    {"slice", Sym::kSlice},
    {"call", Sym::kCall},
    {"argument_list", Sym::kArguments},
    {"keyword_argument", Sym::kKeywordArgument},
    {"unary_operator", Sym::kUnary},
    {"binary_operator", Sym::kBinary},
    {"comparison_operator", Sym::kComparison},
    {"not_operator", Sym::kNot},
    {"boolean_operator", Sym::kBoolean},
    {"conditional_expression", Sym::kConditional},
    {"named_expression", Sym::kWalrus},
    {"lambda", Sym::kLambda},
    {"yield", Sym::kYield},
    {"parameters", Sym::kParameters},
    {"lambda_parameters", Sym::kParameters},
    {"typed_parameter", Sym::kTypedParameter},
    {"default_parameter", Sym::kDefaultParameter},
    {"typed_default_parameter", Sym::kTypedDefaultParameter},
    {"keyword_separator", Sym::kSeparator},
    {"positional_separator", Sym::kSeparator},
    {"expression_statement", Sym::kExpressionStatement},
    {"assignment", Sym::kAssignment},
    {"augmented_assignment", Sym::kAugmentedAssignment},
    {"return_statement", Sym::kReturn},
    {"delete_statement", Sym::kDelete},
    {"raise_statement", Sym::kRaise},
    {"assert_statement", Sym::kAssert},
    {"pass_statement", Sym::kPass},
    {"break_statement", Sym::kBreak},
    {"continue_statement", Sym::kContinue},
    {"global_statement", Sym::kGlobal},
    {"nonlocal_statement", Sym::kNonlocal},
    {"import_statement", Sym::kImport},
    {"import_from_statement", Sym::kImportFrom},
    {"dotted_name", Sym::kDottedName},
    {"aliased_import", Sym::kAliasedImport},
    {"relative_import", Sym::kRelativeImport},
    {"wildcard_import", Sym::kWildcard},
    {"for_statement", Sym::kFor},
    {"function_definition", Sym::kDefinition},
    {"class_definition", Sym::kDefinition},
    {"match_statement", Sym::kMatch},
    {"case_clause", Sym::kCase},
    {"as_pattern", Sym::kAsPattern},
    {"union_pattern", Sym::kUnionPattern},
    {"dict_pattern", Sym::kDictPattern},
    {"class_pattern", Sym::kClassPattern},
    {"keyword_pattern", Sym::kKeywordPattern},
};

std::vector<Sym> symbols_by_id() {
  const TSLanguage* python = tree_sitter_python();
  std::vector<Sym> table(ts_language_symbol_count(python), Sym::kWrapper);
  for (std::size_t index = 0; index < table.size(); ++index) {
    const auto id = static_cast<TSSymbol>(index);
    if (ts_language_symbol_type(python, id) != TSSymbolTypeRegular) continue;
    const std::string_view name = ts_language_symbol_name(python, id);
    table[id] = Sym::kOther;
    for (const auto& [known, sym] : kSymbols) {
      if (known == name) table[id] = sym;
    }
  }
  return table;
}

std::size_t logged(const char* message, const char* label) {
  const char* found = std::strstr(message, label);
  return found == nullptr ? 0 : std::strtoul(found + std::strlen(label), nullptr, 10);
}

// How far the parser had come when it first had to recover. Only its log tells that: an ERROR node
// can start many lines before the mistake.
struct Progress {
  std::pair<std::size_t, std::size_t> furthest;  // Row and column.
  bool stuck = false;
  bool accepted = false;  // A rival reading may still fail after that, and does not count.
};

void follow_log(void* payload, TSLogType type, const char* line) {
  auto& progress = *static_cast<Progress*>(payload);
  const std::string_view message = line;
  if (type != TSLogTypeParse || progress.stuck || progress.accepted) return;
  progress.accepted = message == "accept";
  progress.stuck = message.starts_with("resume");
  if (message.starts_with("process")) {
    progress.furthest = std::max(progress.furthest, {logged(line, "row:"), logged(line, "col:")});
  }
}

std::size_t bytes_of(const std::string& outline, const Tree& tree) {
  constexpr std::size_t kPerEntry = 128;
  return kPerEntry + outline.size() + tree.nodes.capacity() * sizeof(TreeNode);
}

using OwnedTree = std::unique_ptr<TSTree, void (*)(TSTree*)>;

// Null after an error. With `progress` it is slower, but stops at the error.
OwnedTree run(TSParser* parser, std::string_view source, Progress* progress) {
  const auto read = [](void* payload, std::uint32_t offset, TSPoint, std::uint32_t* length) {
    const auto text = *static_cast<std::string_view*>(payload);
    const std::string_view rest = text.substr(std::min<std::size_t>(offset, text.size()));
    *length = static_cast<std::uint32_t>(rest.size());
    return rest.data();
  };
  const auto stop = [](TSParseState* state) {
    return state->payload != nullptr && static_cast<Progress*>(state->payload)->stuck;
  };
  if (progress != nullptr) ts_parser_set_logger(parser, {progress, follow_log});
  OwnedTree tree(ts_parser_parse_with_options(parser, nullptr, {&source, read, TSInputEncodingUTF8},
                                              {progress, stop}),
                 ts_tree_delete);
  ts_parser_set_logger(parser, {});
  if (tree && !ts_node_has_error(ts_tree_root_node(tree.get()))) return tree;
  ts_parser_reset(parser);
  return {nullptr, ts_tree_delete};
}

// Without recursion: a chain of operators is as deep as it is long.
std::vector<TreeNode> flatten(const TSTree& tree, const std::vector<std::uint32_t>& word_at) {
  static const std::vector<Sym> kById = symbols_by_id();
  struct Open {
    std::size_t index;
    std::size_t depth;
  };
  std::vector<TreeNode> nodes;
  std::vector<Open> open;
  TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(&tree));
  const std::unique_ptr<TSTreeCursor, void (*)(TSTreeCursor*)> owner(&cursor,
                                                                     ts_tree_cursor_delete);
  for (std::size_t depth = 0;;) {
    const TSNode node = ts_tree_cursor_current_node(&cursor);
    if (const Sym sym = kById[ts_node_symbol(node)]; sym != Sym::kWrapper) {
      if (!open.empty()) ++nodes[open.back().index].child_count;
      open.push_back({nodes.size(), depth});
      nodes.push_back(
          {sym, word_at[ts_node_start_byte(node)], word_at[ts_node_end_byte(node) - 1]});
    }
    if (ts_tree_cursor_goto_first_child(&cursor)) {
      ++depth;
      continue;
    }
    while (true) {
      if (!open.empty() && open.back().depth == depth) {
        const std::size_t index = open.back().index;
        nodes[index].size = static_cast<std::uint32_t>(nodes.size() - index);
        open.pop_back();
      }
      if (ts_tree_cursor_goto_next_sibling(&cursor)) break;
      if (!ts_tree_cursor_goto_parent(&cursor)) return nodes;
      --depth;
    }
  }
}

}  // namespace

Grammar::Grammar() : parser_(ts_parser_new(), ts_parser_delete) {
  ts_parser_set_language(parser_.get(), tree_sitter_python());
}

const Tree& Grammar::parse(const std::string& outline) {
  auto entry = trees_.find(outline);
  if (entry == trees_.end()) {
    entry = trees_.emplace(outline, Kept{build(outline)}).first;
    bytes_ += bytes_of(outline, entry->second.tree);
  }
  ++entry->second.uses;
  return entry->second.tree;
}

void Grammar::trim() {
  if (bytes_ <= capacity::kOutlineBytes) return;
  while (bytes_ > capacity::kOutlineBytes / 2) {
    for (auto entry = trees_.begin(); entry != trees_.end();) {
      const bool is_rare = (entry->second.uses /= 2) == 0;
      if (is_rare) bytes_ -= bytes_of(entry->first, entry->second.tree);
      entry = is_rare ? trees_.erase(entry) : std::next(entry);
    }
  }
}

Tree Grammar::build(const std::string& outline) {
  std::vector<std::uint32_t> word_at;
  word_at.reserve(outline.size() + 2);
  std::uint32_t words = 0;
  for (const char c : outline) word_at.push_back(c == ' ' ? words++ : words);
  word_at.insert(word_at.end(), 2, words - 1);

  const std::string source = outline + '\n';
  // Recovery can take quadratic time, so a long outline is watched from the start.
  OwnedTree tree(nullptr, ts_tree_delete);
  if (words <= capacity::kUnwatchedTokens) tree = run(parser_.get(), source, nullptr);
  Progress progress;
  if (!tree) tree = run(parser_.get(), source, &progress);
  if (tree) return {flatten(*tree, word_at)};

  // The parser stands at the end of the last word that it took, or at the very start. Only `case`
  // has a second row.
  const auto [row, column] = progress.furthest;
  const std::size_t offset = (row == 0 ? 0 : source.find('\n') + 1) + column;
  return {{}, offset == 0 ? 0 : word_at[std::min(offset, outline.size() - 1)] + 1};
}

}  // namespace branchseed::syntax
