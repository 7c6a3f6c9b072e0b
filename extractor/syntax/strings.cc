// Adjacent string literals, with the fields of f-strings and t-strings.
#include <algorithm>

#include "extractor/syntax/literals.h"
#include "extractor/syntax/lowering.h"

namespace branchseed::syntax {
namespace {

// What `{x = }` prints: its source, less the comments between the tokens.
std::string echo(const ir::Module& module, const StringPart& part) {
  std::string text;
  std::uint32_t at = part.echo.begin;
  const auto copy_gap = [&](std::uint32_t end) {
    bool in_comment = false;
    for (const char c : module.source({at, end})) {
      in_comment = c == '#' || (in_comment && c != '\n');
      if (!in_comment) text += c;
    }
  };
  for (std::size_t index = 1; index < part.tokens.size(); ++index) {
    const ir::Span token = part.tokens[index].span;
    copy_gap(token.begin);
    text += module.source(token);
    at = token.end;
  }
  copy_gap(part.echo.end);
  return text;
}

}  // namespace

// The parts so far, and text that more may be added to.
struct Lowering::Joined {
  ir::Exprs parts;
  Text text;
  ir::Span text_span;

  void cover(ir::Span span) { text_span = {text.empty() ? span.begin : text_span.begin, span.end}; }
};

const ir::Expr* Lowering::strings(Node node) {
  const ir::Span span = node.span();
  Joined joined;
  bool has_fields = false;
  bool is_bytes = false;
  bool is_template = false;
  for (const Token* token = &node.first(); token <= &node.last(); ++token) {
    const StringLiteral literal = Scanner(module_.text, token->span.begin).string();
    if (token != &node.first() &&
        (literal.is_bytes != is_bytes || literal.is_template != is_template)) {
      throw SyntaxError{token->span.begin, "Literals of different types cannot be joined."};
    }
    is_bytes = literal.is_bytes;
    is_template = literal.is_template;
    has_fields |= literal.has_fields;
    const auto depth = deeper(node, literal.has_fields ? 1 : 0);
    join(literal.parts, literal, joined);
  }

  const auto damage = std::lower_bound(damage_.begin(), damage_.end(), span.begin);
  if (is_template || (damage != damage_.end() && *damage < span.end)) {
    if (is_template) end_text(joined);
    return expr(span, ir::Opaque{std::move(joined.parts)});
  }
  if (!has_fields) {
    const Kind kind = is_bytes ? Kind::kBytes : Kind::kStr;
    return expr(span, ir::Constant{Value::text(kind, std::move(joined.text))});
  }
  end_text(joined);
  return expr(span, ir::FString{std::move(joined.parts)});
}

void Lowering::join(const std::vector<StringPart>& parts, const StringLiteral& literal,
                    Joined& out) {
  for (const StringPart& part : parts) {
    if (part.tokens.empty()) {
      out.cover(part.span);
      append_text(module_.text, part.span, literal, out.text);
      continue;
    }
    if (part.echo.end != 0) {
      out.cover(part.echo);
      out.text += from_utf8(echo(module_, part));
    }
    end_text(out);
    out.parts.push_back(field(part, literal));
  }
}

void Lowering::end_text(Joined& out) {
  if (out.text.empty()) return;
  out.parts.push_back(expr(out.text_span, ir::Constant{Value::str(std::exchange(out.text, {}))}));
}

const ir::Expr* Lowering::field(const StringPart& part, const StringLiteral& literal) {
  ir::Formatted result{.conversion = part.conversion};
  read(Form::kField, &part.tokens[1], &part.tokens.back(), [&](Node root) {
    result.value = operand(root[0]);
    if (part.spec_span.end == 0) return;
    const auto depth = deeper(root, 2);
    Joined spec;
    join(part.spec, literal, spec);
    end_text(spec);
    result.spec = expr(part.spec_span, ir::FString{std::move(spec.parts)});
  });
  if (part.echo.end != 0 && result.conversion == 0 && result.spec == nullptr) {
    result.conversion = 'r';
  }
  return expr(part.span, result);
}

}  // namespace branchseed::syntax
