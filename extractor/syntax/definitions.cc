// Functions, classes and lambdas.
#include <algorithm>

#include "extractor/syntax/lowering.h"

namespace branchseed::syntax {
namespace {

using Role = ir::Parameter::Role;
using Type = ir::Scope::Type;

}  // namespace

const ir::Stmt* Lowering::decorated() {
  const Line& top = lines_.lines[next_line_];
  ir::Exprs decorators;
  const Line* line = &top;
  for (; line != nullptr && first_token(*line)->kind == Tok::kAt; line = line_within(-1)) {
    if (line->indent != top.indent) break;
    ++next_line_;
    const Token* end = end_token(*line);
    decorators.push_back(condition({line, first_token(*line), end, end}));
  }
  if (line != nullptr && line->indent == top.indent) {
    const Token* first = first_token(*line);
    const Tok keyword = first[first->kind == Tok::kAsync ? 1 : 0].kind;
    if (keyword == Tok::kDef || first->kind == Tok::kClass) {
      return definition(header(), std::move(decorators));
    }
  }
  const ir::Span span = span_from(first_token(top)->span.begin);
  report({span.end, "A `def` or a `class` must follow the decorator, at the same indentation."});
  return stmt(span, ir::Evaluate{expr(span, ir::Opaque{std::move(decorators)})});
}

const ir::Stmt* Lowering::definition(const Header& head, ir::Exprs decorators) {
  const bool is_class = head.keyword->kind == Tok::kClass;
  std::string title = "<unnamed>";
  attempt([&] { title = name(head.keyword[1]); });
  ir::Scope& scope = add_scope(is_class ? Type::kClass : Type::kFunction, title);
  scope.is_async = head.is_async;
  scope.decorators = std::move(decorators);
  if (!read_header(head, Form::kHeader, [&](Node root) { signature(root, scope); })) {
    guess_signature(head, scope);
  }
  {
    const Override inside(scope_, &scope);
    const Override loop(in_loop_, false);
    const Override owner(class_name_, is_class ? std::string_view(scope.name) : class_name_);
    scope.body = body(head);
  }
  scope.span = span_from(head.span.begin);
  return stmt(scope.span, ir::Define{&scope, mangle(std::move(title))});
}

void Lowering::signature(Node node, ir::Scope& scope) {
  for (Node part = node[0].next(); part != node.end(); ++part) {
    if (part.is(Sym::kParameters)) {
      scope.parameters = parameters(part);
    } else if (part.is(Sym::kArguments)) {
      arguments(part, scope.bases, scope.keywords);
    } else {
      scope.returns = expression(part);
    }
  }
}

// Keeps the names of a broken signature, so that the body does not take them for globals.
void Lowering::guess_signature(const Header& head, ir::Scope& scope) {
  scope.parameters.clear();
  scope.returns = nullptr;
  scope.bases.clear();
  scope.keywords.clear();
  if (scope.type == Type::kClass) {
    scope.bases.push_back(unsound(head));
    return;
  }
  ir::Names seen;
  Role plain = Role::kEither;
  const Token* token = find_outermost(head.keyword, head.colon, Tok::kOpenParen);
  for (; token != head.colon; token = find_outermost(token, head.colon, Tok::kComma)) {
    Role role = plain;
    ++token;
    if (token->kind == Tok::kStar || token->kind == Tok::kStarStar) {
      role = token++->kind == Tok::kStar ? Role::kStar : Role::kStarStar;
      plain = Role::kKeywordOnly;
    }
    if (token->kind != Tok::kName) continue;
    attempt([&] {
      std::string id = mangle(name(*token));
      if (seen.insert(id).second) scope.parameters.push_back({std::move(id), role});
    });
  }
}

std::vector<ir::Parameter> Lowering::parameters(Node list) {
  std::vector<ir::Parameter> result;
  Role plain = Role::kEither;
  const Token* bare_star = nullptr;  // Until a keyword-only parameter follows it.
  for (const Node node : list) {
    const ir::Parameter* previous = result.empty() ? nullptr : &result.back();
    if (previous != nullptr && previous->role == Role::kStarStar) throw unexpected(node.first());
    if (!node.is(Sym::kSeparator)) {
      ir::Parameter next = parameter(node, plain);
      if (next.role == Role::kEither && next.default_value == nullptr && previous != nullptr &&
          previous->default_value != nullptr) {
        throw SyntaxError{node.span().begin,
                          "A parameter without a default follows one with a default."};
      }
      if (next.role == Role::kStar) plain = Role::kKeywordOnly;
      if (next.role == Role::kKeywordOnly) bare_star = nullptr;
      result.push_back(std::move(next));
    } else if (plain == Role::kEither && node.first().kind == Tok::kStar) {
      plain = Role::kKeywordOnly;
      bare_star = &node.first();
    } else if (plain == Role::kEither && previous != nullptr &&
               result.front().role == Role::kEither) {
      for (ir::Parameter& earlier : result) earlier.role = Role::kPositionalOnly;
    } else {
      throw unexpected(node.first());
    }
  }
  if (bare_star != nullptr) throw unexpected(*bare_star);

  std::vector<std::string_view> names;
  names.reserve(result.size());
  for (const ir::Parameter& each : result) names.emplace_back(each.name);
  std::sort(names.begin(), names.end());
  if (std::adjacent_find(names.begin(), names.end()) != names.end()) {
    throw SyntaxError{list.span().begin, "Two parameters have the same name."};
  }
  return result;
}

ir::Parameter Lowering::parameter(Node node, Role role) {
  const bool has_type = node.is(Sym::kTypedParameter) || node.is(Sym::kTypedDefaultParameter);
  const bool has_default = node.is(Sym::kDefaultParameter) || node.is(Sym::kTypedDefaultParameter);
  Node id = has_type || has_default ? node[0] : node;
  if (id.is(Sym::kDoubleStar)) {
    role = Role::kStarStar;
    id = id[0];
  } else if (role == Role::kEither && !has_default && node.take(Tok::kStar)) {
    role = Role::kStar;
  } else if (id.is(Sym::kTuple)) {
    throw SyntaxError{id.span().begin,
                      "A tuple as a parameter is Python 2; unpack it in the body."};
  }
  ir::Parameter result{variable(id), role};
  if (has_type) result.annotation = role == Role::kStar ? starred(node[1]) : expression(node[1]);
  if (has_default) result.default_value = expression(node[node.size() - 1]);
  return result;
}

const ir::Expr* Lowering::lambda(Node node) {
  ir::Scope& scope = add_scope(Type::kLambda, "<lambda>");
  scope.span = node.span();
  if (node.size() == 2) scope.parameters = parameters(node[0]);
  for (const ir::Parameter& each : scope.parameters) {
    if (each.annotation != nullptr) throw unexpected(node.first());
  }
  const Override inside(scope_, &scope);
  const ir::Expr* value = expression(node[node.size() - 1]);
  scope.body.push_back(stmt(value->span, ir::Return{value}));
  return expr(scope.span, ir::Lambda{&scope});
}

}  // namespace branchseed::syntax
