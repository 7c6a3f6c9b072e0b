// Displays, comprehensions, calls, subscripts and attributes.
#include <algorithm>

#include "extractor/syntax/lowering.h"
#include "value/capacity.h"

namespace branchseed::syntax {
namespace {

bool is_trailer(Node node) {
  return node.is(Sym::kAttribute) || node.is(Sym::kSubscript) || node.is(Sym::kCall);
}

// The grammar calls `(x)` a tuple where it is a target.
bool is_group(Node node) {
  return node.is(Sym::kParenthesized) ||
         (node.is(Sym::kTuple) && node.size() == 1 && node[0].after().kind != Tok::kComma);
}

// The grammar takes `f(,)` and `{,}`.
void refuse_lone_comma(Node list) {
  const Token& second = (&list.first())[1];
  if (second.kind == Tok::kComma) throw unexpected(second);
}

}  // namespace

// Of items without brackets: a leading star and a trailing comma are inside.
ir::Span Lowering::bare_span(Node first, Node end) {
  Node last = first;
  while (last.next() != end) ++last;
  return {(first.before().kind == Tok::kStar ? first.before() : first.first()).span.begin,
          (last.after().kind == Tok::kComma ? last.after() : last.last()).span.end};
}

const ir::Expr* Lowering::parenthesized(Node node) {
  if (!is_group(node)) {
    if (node.first().kind == Tok::kEdge) return bare_tuple(node);  // An f-string's field.
    const auto depth = deeper(node);
    return display(node, Kind::kTuple);
  }
  while (is_group(node)) node = node[0];
  return node.is(Sym::kYield) ? yield(node) : named(node);
}

const ir::Expr* Lowering::display(Node node, Kind kind) {
  ir::Display result{kind};
  result.items.reserve(node.size());
  for (const Node child : node) result.items.push_back(item(child));
  return expr(node.span(), std::move(result));
}

const ir::Expr* Lowering::bare_tuple(Node node, bool allow_walrus) {
  const auto depth = deeper(node);
  ir::Display result{Kind::kTuple};
  result.items.reserve(node.size());
  for (const Node child : node) result.items.push_back(allow_walrus ? item(child) : starred(child));
  return expr(bare_span(node.begin(), node.end()), std::move(result));
}

const ir::Expr* Lowering::dict(Node node) {
  refuse_lone_comma(node);
  ir::DictDisplay result;
  result.entries.reserve(node.size());
  for (const Node entry : node) {
    const ir::Expr* key = entry.is(Sym::kPair) ? expression(entry[0]) : nullptr;
    result.entries.emplace_back(key, key != nullptr ? expression(entry[1]) : operand(entry[0]));
  }
  return expr(node.span(), std::move(result));
}

const ir::Expr* Lowering::comprehension(Node node, Kind kind) {
  // Each loop runs inside the one before.
  std::size_t loops = 0;
  for (const Node clause : node) loops += clause.is(Sym::kForClause) ? 1 : 0;
  const Node head = node[0];
  const bool merges = kind == Kind::kSet && head.take(Tok::kStarStar);
  const bool unpacks = merges || (kind != Kind::kDict && head.take(Tok::kStar));
  const auto depth = deeper(node, unpacks ? loops + 3 : loops - 1);

  ir::Comprehension result{merges ? Kind::kDict : kind};
  result.element = kind == Kind::kDict ? expression(head[0])
                   : unpacks           ? expression(head)
                                       : named(head);
  if (kind == Kind::kDict) result.value = expression(head[1]);
  for (Node clause = head.next(); clause != node.end(); ++clause) {
    if (clause.is(Sym::kIfClause)) {
      result.generators.back().filters.push_back(operand(clause[0]));
      continue;
    }
    if (clause[1].after().kind == Tok::kComma) throw unexpected(clause[1].after());
    result.generators.push_back(
        {target(clause[0]), operand(clause[1]), {}, clause.first().kind == Tok::kAsync});
  }
  if (unpacks) loop_over_element(result, head.before().span);
  return expr(node.span(), std::move(result));
}

// `[*a for ...]` becomes `[x for ... for x in a]`, and `{**a for ...}` loops over `{**a}.items()`.
// The new names are none that source can spell.
void Lowering::loop_over_element(ir::Comprehension& node, ir::Span star) {
  const auto item = [&] { return expr(star, ir::Name{".item"}); };
  if (node.kind != Kind::kDict) {
    node.generators.push_back({item(), node.element, {}, false});
    node.element = item();
    return;
  }
  const auto key = [&] { return expr(star, ir::Name{".key"}); };
  const ir::Span whole{star.begin, node.element->span.end};
  const ir::Expr* copy = expr(whole, ir::DictDisplay{{{nullptr, node.element}}});
  node.generators.push_back({expr(star, ir::Display{Kind::kTuple, {key(), item()}}),
                             expr(whole, ir::Call{expr(whole, ir::Attribute{copy, "items"})}),
                             {},
                             false});
  node.element = key();
  node.value = item();
}

// `a.b(c)[d]`, without recursion along the chain.
const ir::Expr* Lowering::trailers(Node node) {
  std::size_t length = 1;
  Node base = node[0];
  for (; is_trailer(base); base = base[0]) ++length;

  // Half of the depth is left for the arguments.
  if (length == 1 || expression_depth_ + length <= capacity::kNesting / 2) {
    const auto depth = deeper(node, length - 1);
    const ir::Expr* result = operand(base);
    while (length > 0) result = trailer(node.descend(--length), result);
    return result;
  }
  // Too long to nest: the links are evaluated in turn, each on an object that has no model.
  const auto depth = deeper(node, 2);
  ir::Opaque chain{{operand(base)}};
  while (--length > 0) {
    const Node link = node.descend(length);
    chain.parts.push_back(trailer(link, expr(link[0].span(), ir::Opaque{})));
  }
  return trailer(node, expr(node[0].span(), std::move(chain)));
}

const ir::Expr* Lowering::trailer(Node node, const ir::Expr* object) {
  if (node.is(Sym::kAttribute)) return expr(node.span(), ir::Attribute{object, variable(node[1])});
  if (node.is(Sym::kSubscript)) {
    return expr(node.span(), ir::Subscript{object, subscript_index(node)});
  }
  ir::Call call{object};
  if (node[1].is(Sym::kGenerator)) {
    call.args.push_back(operand(node[1]));
  } else {
    arguments(node[1], call.args, call.keywords);
  }
  return expr(node.span(), std::move(call));
}

const ir::Expr* Lowering::subscript_index(Node node) {
  const auto lower = [&](Node part) { return part.is(Sym::kSlice) ? slice(part) : item(part); };
  const Node first = node[1];
  if (first.after().kind != Tok::kComma && first.before().kind != Tok::kStar) return lower(first);
  const auto depth = deeper(node);
  ir::Display tuple{Kind::kTuple};
  for (Node part = first; part != node.end(); ++part) tuple.items.push_back(lower(part));
  return expr(bare_span(first, node.end()), std::move(tuple));
}

const ir::Expr* Lowering::slice(Node node) {
  const auto depth = deeper(node);
  ir::Slice result{};
  const ir::Expr** const slots[] = {&result.lower, &result.upper, &result.step};
  std::size_t colons = 0;
  const Token* token = &node.first();
  for (const Node bound : node) {
    for (; token != &bound.first(); ++token) colons += token->kind == Tok::kColon ? 1 : 0;
    *slots[colons] = expression(bound);
    token = &bound.after();
  }
  return expr(node.span(), result);
}

void Lowering::arguments(Node list, ir::Exprs& args, std::vector<ir::Keyword>& keywords) {
  refuse_lone_comma(list);
  bool unpacked_keywords = false;
  for (const Node node : list) {
    if (node.is(Sym::kKeywordArgument)) {
      keywords.push_back({name(node.first()), expression(node[1])});
    } else if (node.is(Sym::kDoubleStar)) {
      keywords.push_back({"", expression(node[0])});
      unpacked_keywords = true;
    } else if (unpacked_keywords || (!keywords.empty() && node.before().kind != Tok::kStar)) {
      throw SyntaxError{node.span().begin, "A positional argument follows a keyword argument."};
    } else {
      args.push_back(item(node));
    }
  }
  if (keywords.size() < 2) return;
  std::vector<std::string_view> names;
  for (const ir::Keyword& keyword : keywords) {
    if (!keyword.name.empty()) names.emplace_back(keyword.name);
  }
  std::sort(names.begin(), names.end());
  if (std::adjacent_find(names.begin(), names.end()) != names.end()) {
    throw SyntaxError{list.span().begin, "A keyword argument is repeated."};
  }
}

}  // namespace branchseed::syntax
