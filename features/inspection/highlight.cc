#include "features/inspection/highlight.h"

#include <algorithm>

#include "extractor/syntax/scanner.h"
#include "value/capacity.h"
#include "value/printable.h"

namespace branchseed::inspection {
namespace {

using syntax::Tok;

constexpr std::size_t kTabStop = 8;

// Text that is not Python is passed over, a line at a time.
std::vector<syntax::Token> tokens_of(std::string_view text) {
  std::vector<syntax::Token> tokens;
  syntax::Scanner scanner(text, 0);
  for (std::size_t errors = 0; errors < capacity::kProblemsPerFile;) {
    scanner.skip_blanks(true);
    if (scanner.done()) break;
    const std::size_t begin = scanner.offset();
    try {
      tokens.push_back(scanner.token());
    } catch (const syntax::SyntaxError&) {
      ++errors;
      const std::size_t next = std::min(text.find('\n', begin), text.size());
      scanner = syntax::Scanner(text, static_cast<std::uint32_t>(next));
    }
  }
  return tokens;
}

Syntax syntax_of(Tok kind, Tok before) {
  if (kind == Tok::kString) return Syntax::kString;
  if (kind == Tok::kNumber) return Syntax::kNumber;
  if (kind >= Tok::kFalse && kind <= Tok::kYield) return Syntax::kKeyword;
  const bool is_defined = kind == Tok::kName && (before == Tok::kDef || before == Tok::kClass);
  return is_defined ? Syntax::kDefinition : Syntax::kPlain;
}

template <class T>
void paint(std::vector<T>& bytes, ir::Span span, T value) {
  std::fill(bytes.begin() + span.begin, bytes.begin() + span.end, value);
}

std::vector<Syntax> syntax_by_byte(const ir::Module& module) {
  const std::string& text = module.text;
  std::vector<Syntax> bytes(text.size());
  Tok before = Tok::kEdge;
  for (const syntax::Token& token : tokens_of(text)) {
    paint(bytes, token.span, syntax_of(token.kind, before));
    before = token.kind;
  }
  bool in_comment = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    in_comment =
        text[at] != '\n' && (in_comment || (text[at] == '#' && bytes[at] == Syntax::kPlain));
    if (in_comment) bytes[at] = Syntax::kComment;
  }
  // Only the parser can tell that these words are keywords.
  for (const ir::Stmt& statement : module.stmts) {
    const auto* match = statement.as<ir::Match>();
    if (match == nullptr) continue;
    paint(bytes, {statement.span.begin, statement.span.begin + 5}, Syntax::kKeyword);
    for (const ir::Case& arm : match->cases) {
      paint(bytes, {arm.header.begin, arm.header.begin + 4}, Syntax::kKeyword);
    }
  }
  return bytes;
}

std::string expand_tabs(std::string_view text, std::size_t& column) {
  std::string out;
  for (const char c : text) {
    const std::size_t count = c == '\t' ? kTabStop - column % kTabStop : 1;
    out.append(count, c == '\t' ? ' ' : c);
    if ((c & 0xc0) != 0x80) column += count;
  }
  return out;
}

}  // namespace

std::vector<SourceLine> highlight(const ir::Module& module, std::span<const cfg::Branch> branches) {
  const std::string_view text = module.text;
  const std::vector<Syntax> syntax = syntax_by_byte(module);
  std::vector<cfg::BranchIndex> owner(text.size(), cfg::kUnreachable);
  for (cfg::BranchIndex index = 0; index < branches.size(); ++index) {
    paint(owner, branches[index].span, index);
  }

  std::vector<SourceLine> lines;
  for (std::size_t at = 0; at < text.size(); ++at) {
    SourceLine& line = lines.emplace_back();
    for (std::size_t column = 0; at < text.size() && text[at] != '\n';) {
      const std::size_t begin = at;
      while (at < text.size() && text[at] != '\n' && syntax[at] == syntax[begin] &&
             owner[at] == owner[begin]) {
        ++at;
      }
      line.push_back(
          {printable(expand_tabs(text.substr(begin, at - begin), column)), syntax[begin]});
      if (owner[begin] != cfg::kUnreachable) line.back().branch = owner[begin];
    }
  }
  return lines;
}

std::string clipped(const std::string& text, std::size_t length) {
  if (text.size() <= length) return text;
  const Text wide = from_utf8(text);
  return wide.size() <= length ? text : to_utf8(wide.substr(0, length - 3)) + "...";
}

bool is_dotted_name(std::string_view text) {
  const std::vector<syntax::Token> tokens = tokens_of(text);
  std::size_t length = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].kind != (i % 2 == 0 ? Tok::kName : Tok::kDot)) return false;
    length += tokens[i].span.end - tokens[i].span.begin;
  }
  return tokens.size() % 2 == 1 && length == text.size();
}

}  // namespace branchseed::inspection
