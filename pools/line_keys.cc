#include "pools/line_keys.h"

#include <xxhash.h>

#include <algorithm>
#include <span>
#include <unordered_set>

#include "extractor/syntax/lines.h"

namespace branchseed::pools {
namespace {

using syntax::Tok;
using Tokens = std::span<const syntax::Token>;

struct Header {
  int indent = 0;
  LineKey key = 0;
};

// A definition is known by its name, so that a new parameter or base class disowns no line.
Tokens telling(Tokens tokens) {
  const std::size_t keyword = tokens.front().kind == Tok::kAsync && tokens.size() > 1 ? 1 : 0;
  const bool defines = tokens[keyword].kind == Tok::kDef || tokens[keyword].kind == Tok::kClass;
  return defines ? tokens.first(std::min(keyword + 2, tokens.size())) : tokens;
}

bool continues_statement(Tok kind) {
  return kind == Tok::kElif || kind == Tok::kElse || kind == Tok::kExcept || kind == Tok::kFinally;
}

LineKey mixed(LineKey key, std::string_view text) { return XXH32(text.data(), text.size(), key); }

}  // namespace

std::vector<KeyedLine> line_keys(const ir::Module& module) {
  const syntax::Lines split = syntax::split_lines(module.text);
  std::vector<KeyedLine> keyed;
  std::vector<Header> around;
  std::unordered_set<LineKey> used;
  std::unordered_map<LineKey, std::size_t> equals;
  for (const syntax::Line& line : split.lines) {
    const Tokens tokens = Tokens(split.tokens).subspan(line.first, line.last - line.first);
    if (tokens.empty()) continue;
    // An `else` belongs to the clause before it, and not to its place among the block's others.
    const int indent = line.indent.columns;
    const int least = continues_statement(tokens.front().kind) ? indent + 1 : indent;
    while (!around.empty() && around.back().indent >= least) around.pop_back();

    LineKey key = around.empty() ? 0 : around.back().key;
    for (const syntax::Token& token : telling(tokens)) key = mixed(key, module.source(token.span));
    key = mixed(key, std::to_string(equals[key]++));
    while (!used.insert(key).second) ++key;
    around.push_back({indent, key});
    const auto next = std::ranges::upper_bound(module.line_starts, tokens.front().span.begin);
    keyed.push_back({static_cast<std::uint32_t>(next - module.line_starts.begin()), key});
  }
  return keyed;
}

}  // namespace branchseed::pools
