// Operators and leaves, and which expression may stand where.
#include <algorithm>

#include "extractor/syntax/literals.h"
#include "extractor/syntax/lowering.h"

namespace branchseed::syntax {
namespace {

// The links of a left-associative chain, innermost first.
template <class Continues>
std::vector<Node> left_spine(Node node, Continues continues) {
  std::vector<Node> links{node};
  while (continues(links.back()[0])) links.push_back(links.back()[0]);
  std::reverse(links.begin(), links.end());
  return links;
}

ir::CompareOp compare_op(const Token* token) {
  switch (token->kind) {
    case Tok::kIn:
      return ir::CompareOp::kIn;
    case Tok::kNot:
      return ir::CompareOp::kNotIn;
    case Tok::kIs:
      return token[1].kind == Tok::kNot ? ir::CompareOp::kIsNot : ir::CompareOp::kIs;
    default:
      return static_cast<ir::CompareOp>(distance(Tok::kEq, token->kind));
  }
}

}  // namespace

const ir::Expr* Lowering::operand(Node node) {
  if (node.is(Sym::kParenthesized) || node.is(Sym::kTuple)) return parenthesized(node);
  const auto depth = deeper(node);
  switch (node.sym()) {
    case Sym::kLeaf:
      return leaf(node);
    case Sym::kAttribute:
    case Sym::kSubscript:
    case Sym::kCall:
      return trailers(node);
    case Sym::kList:
      return display(node, Kind::kList);
    case Sym::kSet:
      return display(node, Kind::kSet);
    case Sym::kDict:
      return dict(node);
    case Sym::kListComprehension:
      return comprehension(node, Kind::kList);
    case Sym::kSetComprehension:
      return comprehension(node, Kind::kSet);
    case Sym::kDictComprehension:
      return comprehension(node, Kind::kDict);
    case Sym::kGenerator:
      return comprehension(node, Kind::kObject);
    case Sym::kUnary:
      return unary(node);
    case Sym::kNot:
      return expr(node.span(), ir::Unary{ir::UnaryOp::kNot, operand(node[0])});
    case Sym::kBinary:
      return binary(node);
    case Sym::kBoolean:
      return boolean(node);
    case Sym::kComparison:
      return comparison(node);
    case Sym::kBareTuple:
    case Sym::kWalrus:
    case Sym::kConditional:
    case Sym::kAsPattern:
    case Sym::kAssignment:
    case Sym::kAugmentedAssignment:
      throw unexpected(node[0].after());
    default:
      throw unexpected(node.first());
  }
}

const ir::Expr* Lowering::expression(Node node) {
  if (!node.is(Sym::kConditional) && !node.is(Sym::kLambda)) return operand(node);
  const auto depth = deeper(node);
  return node.is(Sym::kLambda) ? lambda(node) : conditional(node[0], node[1]);
}

const ir::Expr* Lowering::starred(Node node) {
  if (!node.take(Tok::kStar)) return expression(node);
  const auto depth = deeper(node);
  return expr({node.before().span.begin, node.span().end}, ir::Starred{expression(node)});
}

// A star with no tuple around it is left for Phrase::finish() to refuse.
const ir::Expr* Lowering::values(Node node) {
  return node.is(Sym::kBareTuple) ? bare_tuple(node) : expression(node);
}

const ir::Expr* Lowering::assigned(Node node) {
  return node.is(Sym::kYield) ? yield(node) : values(node);
}

const ir::Expr* Lowering::named(Node node) {
  // The grammar reads `x := a if c else b` as `(x := a) if c else b`.
  const bool is_split = node.is(Sym::kConditional) && node[0].is(Sym::kWalrus);
  if (!is_split && !node.is(Sym::kWalrus)) return expression(node);
  const auto depth = deeper(node, is_split ? 2 : 1);
  const Node walrus = is_split ? node[0] : node;
  const ir::Expr* left = expr(walrus[0].span(), ir::Name{variable(walrus[0])});
  const ir::Expr* value = is_split ? conditional(walrus[1], node[1]) : expression(walrus[1]);
  return expr(node.span(), ir::Walrus{left, value});
}

const ir::Expr* Lowering::item(Node node) {
  return node.before().kind == Tok::kStar ? starred(node) : named(node);
}

const ir::Expr* Lowering::target(Node node) {
  const ir::Expr* result = values(node);
  check_target(*result, true);
  return result;
}

void Lowering::check_target(const ir::Expr& expr, bool may_unpack) const {
  const auto* list = expr.as<ir::Display>();
  if (list != nullptr && list->kind != Kind::kSet) {
    bool has_star = !may_unpack;
    for (const ir::Expr* part : list->items) {
      const auto* star = part->as<ir::Starred>();
      check_target(star != nullptr && !std::exchange(has_star, true) ? *star->value : *part,
                   may_unpack);
    }
  } else if (!expr.as<ir::Name>() && !expr.as<ir::Attribute>() && !expr.as<ir::Subscript>()) {
    throw SyntaxError{expr.span.begin, "This expression cannot be assigned to or deleted."};
  }
}

const ir::Expr* Lowering::leaf(Node node) {
  const Token& token = node.first();
  switch (token.kind) {
    case Tok::kString:
      return strings(node);
    case Tok::kNumber:
      return number(token);
    case Tok::kNone:
      return expr(token.span, ir::Constant{Value::none()});
    case Tok::kTrue:
    case Tok::kFalse:
      return expr(token.span, ir::Constant{Value::boolean(token.kind == Tok::kTrue)});
    case Tok::kEllipsis:
      return expr(token.span, ir::Ellipsis{});
    default:
      return expr(token.span, ir::Name{variable(node)});
  }
}

const ir::Expr* Lowering::number(const Token& token) {
  std::optional<Value> value = number_value(module_.text, token.span);
  return value ? expr(token.span, ir::Constant{std::move(*value)}) : expr(token.span, ir::Opaque{});
}

const ir::Expr* Lowering::unary(Node node) {
  const Tok sign = node.first().kind;
  const Node inner = node[0];
  if (sign != Tok::kAwait) {
    const ir::UnaryOp op = sign == Tok::kMinus  ? ir::UnaryOp::kNeg
                           : sign == Tok::kPlus ? ir::UnaryOp::kPos
                                                : ir::UnaryOp::kInvert;
    return expr(node.span(), ir::Unary{op, operand(inner)});
  }
  if (inner.is(Sym::kUnary)) throw unexpected(inner.first());
  if (!inner.is(Sym::kBinary)) return expr(node.span(), ir::Await{operand(inner)});
  // Unlike the signs, `await` binds tighter than `**`.
  const auto depth = deeper(node);
  const ir::Expr* base =
      expr({node.span().begin, inner[0].span().end}, ir::Await{operand(inner[0])});
  return expr(node.span(), ir::Binary{base, {{ir::BinaryOp::kPow, operand(inner[1])}}});
}

const ir::Expr* Lowering::binary(Node node) {
  const auto links = left_spine(node, [](Node left) { return left.is(Sym::kBinary); });
  ir::Binary result{operand(links.front()[0])};
  result.rest.reserve(links.size());
  for (const Node link : links) {
    const auto op = static_cast<ir::BinaryOp>(distance(Tok::kPlus, link[0].after().kind));
    result.rest.emplace_back(op, operand(link[1]));
  }
  return expr(node.span(), std::move(result));
}

const ir::Expr* Lowering::boolean(Node node) {
  const Tok op = node[0].after().kind;
  const auto links = left_spine(
      node, [op](Node left) { return left.is(Sym::kBoolean) && left[0].after().kind == op; });
  ir::BoolOp result{op == Tok::kAnd};
  result.values.reserve(links.size() + 1);
  result.values.push_back(operand(links.front()[0]));
  for (const Node link : links) result.values.push_back(operand(link[1]));
  return expr(node.span(), std::move(result));
}

const ir::Expr* Lowering::comparison(Node node) {
  ir::Compare result{operand(node[0])};
  for (Node left = node[0]; left.next() != node.end(); ++left) {
    result.rest.emplace_back(compare_op(&left.after()), operand(left.next()));
  }
  return expr(node.span(), std::move(result));
}

const ir::Expr* Lowering::conditional(Node body, Node test) {
  const Node orelse = test.next();
  ir::Conditional result{};
  result.body = operand(body);
  result.test = operand(test);
  result.orelse = expression(orelse);
  return expr({body.span().begin, orelse.span().end}, result);
}

const ir::Expr* Lowering::yield(Node node) {
  if (scope_->type == ir::Scope::Type::kModule || scope_->type == ir::Scope::Type::kClass) {
    throw SyntaxError{node.span().begin, "`yield` is outside a function."};
  }
  if (node.size() == 0) return expr(node.span(), ir::Yield{});
  const auto depth = deeper(node);
  return expr(node.span(), ir::Yield{values(node[0]), node[0].before().kind == Tok::kFrom});
}

}  // namespace branchseed::syntax
