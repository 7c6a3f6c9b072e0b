// The patterns of `case`.
#include "extractor/syntax/lowering.h"

namespace branchseed::syntax {
namespace {

bool is_bare_name(Node node) { return node.is(Sym::kDottedName) && node.size() == 1; }

}  // namespace

const ir::Pattern* Lowering::pattern(Node node) {
  const auto depth = deeper(node);
  const ir::Span span = node.span();
  switch (node.sym()) {
    case Sym::kLeaf:
    case Sym::kDottedName: {
      if (is_bare_name(node)) {
        return add(module_.patterns, span, ir::MatchAs{nullptr, capture(node)});
      }
      const Tok kind = node.first().kind;
      const bool by_identity = kind == Tok::kNone || kind == Tok::kTrue || kind == Tok::kFalse;
      return add(module_.patterns, span, ir::MatchValue{pattern_value(node), by_identity});
    }
    case Sym::kTuple:
      if (node.size() == 1 && node[0].after().kind != Tok::kComma) return pattern(node[0]);
      [[fallthrough]];
    case Sym::kList:
      return sequence_pattern(node.begin(), node.end(), span);
    case Sym::kDictPattern:
      return mapping_pattern(node);
    case Sym::kClassPattern:
      return class_pattern(node);
    case Sym::kAsPattern:
      return as_pattern(node[0], node[1]);
    case Sym::kUnionPattern: {
      ir::MatchOr result;
      // The grammar may nest the rest of the options in the last one.
      for (Node option = node.begin(); option != node.end();) {
        if (option.is(Sym::kUnionPattern)) {
          option = option.begin();
        } else {
          result.options.push_back(pattern(option));
          ++option;
        }
      }
      return add(module_.patterns, span, std::move(result));
    }
    default:
      throw unexpected(node.first());
  }
}

const ir::Pattern* Lowering::sequence_pattern(Node first, Node end, ir::Span span) {
  ir::MatchSequence result;
  bool has_star = false;
  for (Node node = first; node != end; ++node) {
    if (!has_star && is_bare_name(node) && node.take(Tok::kStar)) {
      has_star = true;
      const ir::Span star{node.before().span.begin, node.span().end};
      result.items.push_back(add(module_.patterns, star, ir::MatchStar{capture(node)}));
    } else {
      result.items.push_back(pattern(node));
    }
  }
  return add(module_.patterns, span, std::move(result));
}

const ir::Pattern* Lowering::mapping_pattern(Node node) {
  ir::MatchMapping result;
  for (Node key = node.begin(); key != node.end(); ++key) {
    if (!result.rest.empty()) throw unexpected(key.first());
    if (key.is(Sym::kDoubleStar) && key.first().kind == Tok::kStarStar &&
        key.after().kind != Tok::kColon) {
      result.rest = capture(key[0]);
      if (result.rest.empty()) throw unexpected(key.last());
      continue;
    }
    if (is_bare_name(key)) throw unexpected(key.first());
    result.keys.push_back(pattern_value(key));
    result.values.push_back(pattern(++key));
  }
  return add(module_.patterns, node.span(), std::move(result));
}

const ir::Pattern* Lowering::class_pattern(Node node) {
  ir::MatchClass result{pattern_value(node[0])};
  for (Node part = node[0].next(); part != node.end(); ++part) {
    // The grammar reads `k=p as x` as `(k=p) as x`.
    const bool is_split = part.is(Sym::kAsPattern) && part[0].is(Sym::kKeywordPattern);
    if (is_split || part.is(Sym::kKeywordPattern)) {
      result.keywords.emplace_back(name(part.first()),
                                   is_split ? as_pattern(part[0][1], part[1]) : pattern(part[1]));
    } else if (result.keywords.empty()) {
      result.positional.push_back(pattern(part));
    } else {
      throw SyntaxError{part.span().begin, "A positional pattern follows a keyword pattern."};
    }
  }
  return add(module_.patterns, node.span(), std::move(result));
}

const ir::Pattern* Lowering::as_pattern(Node inner, Node alias) {
  if (inner.is(Sym::kAsPattern) || capture(alias).empty()) throw unexpected(alias.before());
  return add(module_.patterns, {inner.span().begin, alias.span().end},
             ir::MatchAs{pattern(inner), capture(alias)});
}

// A literal, with its sign and imaginary part, or a dotted name.
const ir::Expr* Lowering::pattern_value(Node node) {
  const std::uint32_t begin = node.span().begin;
  if (node.is(Sym::kDottedName)) {
    const auto depth = deeper(node, node.size());
    const ir::Expr* result = leaf(node[0]);
    for (Node part = node[0].next(); part != node.end(); ++part) {
      result = expr({begin, part.span().end}, ir::Attribute{result, variable(part)});
    }
    return result;
  }
  if (!node.is(Sym::kLeaf)) throw unexpected(node.first());
  if (node.last().kind != Tok::kNumber) {
    const ir::Expr* literal = leaf(node);
    if (literal->as<ir::FString>() != nullptr || node.first().kind == Tok::kName) {
      throw unexpected(node.first());
    }
    return literal;
  }
  const bool negative = node.first().kind == Tok::kMinus;
  const Token* real = &node.first() + (negative ? 1 : 0);
  const ir::Expr* result = number(*real);
  if (negative) result = expr({begin, real->span.end}, ir::Unary{ir::UnaryOp::kNeg, result});
  if (real == &node.last()) return result;
  const ir::Expr* imaginary = number(node.last());
  if (imaginary->as<ir::Constant>() != nullptr) throw unexpected(real[1]);
  const auto op = real[1].kind == Tok::kPlus ? ir::BinaryOp::kAdd : ir::BinaryOp::kSub;
  return expr(node.span(), ir::Binary{result, {{op, imaginary}}});
}

std::string Lowering::capture(Node node) const {
  return is_word(node.first(), "_") ? std::string() : variable(node);
}

}  // namespace branchseed::syntax
