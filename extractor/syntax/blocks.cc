// Lines to blocks, by indentation.
#include "extractor/syntax/lowering.h"
#include "value/capacity.h"

namespace branchseed::syntax {
namespace {

SyntaxError mixed_tabs(const Token& token) {
  return {token.span.begin, "The indentation mixes tabs and spaces inconsistently."};
}

}  // namespace

// The next line, if it is indented further than `columns`.
const Line* Lowering::line_within(int columns) const {
  if (next_line_ == lines_.lines.size()) return nullptr;
  const Line& line = lines_.lines[next_line_];
  return line.indent.columns > columns ? &line : nullptr;
}

bool Lowering::at_clause(const Header& of, Tok keyword) const {
  const Line* line = line_within(-1);
  return line != nullptr && line->indent == of.line->indent && first_token(*line)->kind == keyword;
}

// No other statement that starts with a name ends in a colon or has `case` indented below it.
bool Lowering::at_match() const {
  const Line& line = lines_.lines[next_line_];
  if (!is_word(*first_token(line), "match")) return false;
  if (end_token(line)[-1].kind == Tok::kColon) return true;
  if (next_line_ + 1 == lines_.lines.size()) return false;
  const Line& below = lines_.lines[next_line_ + 1];
  return below.indent.columns > line.indent.columns && is_word(*first_token(below), "case");
}

// Up to the end of the last line that was read.
ir::Span Lowering::span_from(std::uint32_t begin) const {
  return {begin, end_token(lines_.lines[next_line_ - 1])->span.end};
}

// Of a run of lines with the same wrong indentation, names the first.
void Lowering::check_indent(const Line& line, Indent expected, Indent& previous) {
  if (line.indent != expected && line.indent != previous) {
    const Token& token = *first_token(line);
    report(line.indent.columns == expected.columns
               ? mixed_tabs(token)
               : SyntaxError{token.span.begin, "The indentation matches no open block."});
  }
  previous = line.indent;
}

// A wrongly indented line stays in the innermost block that it could belong to.
ir::Block Lowering::block(Indent outer, Indent indent) {
  const Override depth(block_depth_, block_depth_ + 1);
  ir::Block statements;
  Indent previous = indent;
  while (const Line* line = line_within(outer.columns)) {
    check_indent(*line, indent, previous);
    statement(statements);
  }
  return statements;
}

Lowering::Header Lowering::header() {
  const Line& line = lines_.lines[next_line_++];
  const Token* first = first_token(line);
  const Token* end = end_token(line);
  const Tok second = first[1].kind;
  const bool is_async = first->kind == Tok::kAsync &&
                        (second == Tok::kDef || second == Tok::kFor || second == Tok::kWith);
  const Token* colon = line.broken ? end : find_outermost(first + 1, end, Tok::kColon);
  if (colon == end && !line.broken) report({end->span.begin, "The line must end with a colon."});
  return {&line, is_async ? first + 1 : first,         colon,
          end,   {first->span.begin, colon->span.end}, is_async};
}

// Whether an indented block follows.
bool Lowering::expect_block(const Header& header) {
  const Line* line = line_within(header.line->indent.columns);
  if (line == nullptr && !header.line->broken) {
    report({header.colon->span.begin, "An indented block must follow this line."});
  } else if (line != nullptr && line->indent.characters <= header.line->indent.characters) {
    report(mixed_tabs(*first_token(*line)));
  }
  return line != nullptr;
}

// Never empty.
ir::Block Lowering::body(const Header& header) {
  ir::Block statements;
  if (header.end - header.colon > 1) {
    simple_statements(*header.line, header.colon + 1, statements);
  } else if (expect_block(header)) {
    statements = block(header.line->indent, lines_.lines[next_line_].indent);
  }
  if (statements.empty()) statements.push_back(stmt(header.colon->span, ir::Unsound{}));
  return statements;
}

void Lowering::statement(ir::Block& out) {
  const Line& line = lines_.lines[next_line_];
  const Token* first = first_token(line);
  const bool is_match = at_match();
  const bool is_decorator = first->kind == Tok::kAt;
  const bool has_block = is_match || is_decorator || starts_block(first->kind) ||
                         end_token(line)[-1].kind == Tok::kColon;
  if (has_block && block_depth_ >= capacity::kNesting) {
    out.push_back(skip_block());
  } else if (is_decorator) {
    out.push_back(decorated());
  } else if (has_block) {
    out.push_back(is_match ? match_statement(header()) : compound(header()));
  } else {
    ++next_line_;
    simple_statements(line, first, out);
  }
}

void Lowering::simple_statements(const Line& line, const Token* first, ir::Block& out) {
  const Token* end = end_token(line);
  while (first < end) {
    const Token* last = line.broken ? end : find_outermost(first, end, Tok::kSemicolon);
    const auto lower = [&] { out.push_back(simple_statement(first, last)); };
    if (line.broken || !attempt(lower)) {
      const Token* final = last == first ? first : last - 1;
      out.push_back(stmt({first->span.begin, final->span.end}, ir::Unsound{}));
    }
    first = last + 1;
  }
}

const ir::Stmt* Lowering::skip_block() {
  const Line& line = lines_.lines[next_line_++];
  const std::uint32_t begin = first_token(line)->span.begin;
  report(too_deep(begin));
  while (line_within(line.indent.columns) != nullptr) ++next_line_;
  return stmt(span_from(begin), ir::Unsound{});
}

}  // namespace branchseed::syntax
