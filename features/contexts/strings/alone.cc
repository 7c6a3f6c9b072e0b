#include "features/contexts/strings/alone.h"

#include <string>
#include <vector>

#include "extractor/syntax/parse.h"

namespace branchseed::strings {
namespace {

using syntax::Tok;

// Every line of it is indented by two columns or more, so that it fits into either setting.
struct Frame {
  std::string before = "  ";
  std::string after;
};

// `return` and `break` need the first, and `import *` the second.
constexpr std::string_view kSettings[] = {"async def f():\n while 1:\n", "if 1:\n"};

// The likeliest first.
std::vector<Frame> frames_for(Tok first, std::string_view word, bool is_header) {
  const std::string block = is_header ? " pass" : "";
  if (first == Tok::kAt) return {{.after = "\n  def f(): pass"}};
  if (first == Tok::kTry) return {{.after = block + "\n  finally: pass"}};
  if (first == Tok::kElif || first == Tok::kElse) return {{"  if 1: pass\n  ", block}};
  if (first == Tok::kExcept || first == Tok::kFinally) return {{"  try: pass\n  ", block}};
  if (word == "match" && is_header) return {{.after = "\n   case _: pass"}};
  if (word == "case") return {{"  match 1:\n   ", block}, {}};
  // Without its block, `name:` stays the mistake that it is.
  return {{.after = syntax::starts_block(first) ? block : ""}};
}

}  // namespace

Alone parse_alone(std::string_view text, std::span<const syntax::Token> tokens) {
  const ir::Span first = tokens.front().span;
  const std::string_view word = text.substr(first.begin, first.end - first.begin);
  const std::string line(text.substr(first.begin, tokens.back().span.end - first.begin));
  const bool is_header = tokens.back().kind == Tok::kColon;
  Alone likeliest;
  for (const Frame& frame : frames_for(tokens.front().kind, word, is_header)) {
    for (const std::string_view setting : kSettings) {
      const std::string before = std::string(setting) + frame.before;
      Alone attempt{parse(before + line + frame.after), static_cast<std::uint32_t>(before.size())};
      if (attempt.module->problems.empty()) return attempt;
      if (!likeliest.module) likeliest = std::move(attempt);
    }
  }
  return likeliest;
}

}  // namespace branchseed::strings
