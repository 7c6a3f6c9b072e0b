// Simple statements.
#include "extractor/syntax/lowering.h"

namespace branchseed::syntax {
namespace {

bool is_assignment(Node node) {
  return node.is(Sym::kAssignment) || node.is(Sym::kAugmentedAssignment);
}

void check_single(const ir::Expr& target) {
  if (target.as<ir::Display>() != nullptr || target.as<ir::Starred>() != nullptr) {
    throw SyntaxError{target.span.begin, "This kind of assignment takes a single target."};
  }
}

}  // namespace

const ir::Stmt* Lowering::simple_statement(const Token* first, const Token* last) {
  if (first == last || starts_block(first->kind) || first->kind == Tok::kAt) {
    throw unexpected(*first);
  }
  const ir::Span span{first->span.begin, last[-1].span.end};
  const ir::Stmt* result = nullptr;
  const Tok second = first[1].kind;
  if (second == Tok::kName && is_word(*first, "type")) {
    read(Form::kAlias, first + 1, last, [&](Node root) { result = stmt(span, type_alias(root)); });
    return result;
  }
  if (second >= Tok::kName && second <= Tok::kString &&
      (is_word(*first, "print") || is_word(*first, "exec"))) {
    throw SyntaxError{
        span.begin, "`" + name(*first) + "` as a statement is Python 2; call it with parentheses."};
  }
  // When a module runs makes no difference here, so a lazy import is an import.
  if ((second == Tok::kImport || second == Tok::kFrom) && is_word(*first, "lazy")) {
    if (scope_->parent != nullptr) {
      throw SyntaxError{span.begin, "`lazy` is allowed only at the top of a module."};
    }
    if (last[-1].kind == Tok::kStar) throw unexpected(last[-1]);
    ++first;
  }
  read(Form::kStatement, first, last, [&](Node root) { result = simple_statement(root, span); });
  return result;
}

const ir::Stmt* Lowering::simple_statement(Node node, ir::Span span) {
  const auto misplaced = [&](const char* place) {
    return SyntaxError{
        span.begin, "`" + std::string(spelling(node.first().kind)) + "` is outside " + place + "."};
  };
  switch (node.sym()) {
    case Sym::kExpressionStatement:
      return expression_statement(node, span);
    case Sym::kPass:
      return stmt(span, ir::Pass{});
    case Sym::kBreak:
    case Sym::kContinue:
      if (!in_loop_) throw misplaced("a loop");
      return node.is(Sym::kBreak) ? stmt(span, ir::Break{}) : stmt(span, ir::Continue{});
    case Sym::kReturn:
      if (scope_->type != ir::Scope::Type::kFunction) throw misplaced("a function");
      return stmt(span, ir::Return{node.size() == 0 ? nullptr : values(node[0])});
    case Sym::kRaise:
      if (node.size() == 0) return stmt(span, ir::Raise{});
      if (node[0].before().kind == Tok::kFrom) throw unexpected(node[0].before());
      if (node[0].is(Sym::kBareTuple)) {
        throw SyntaxError{span.begin, "`raise E, x` is Python 2; write `raise E(x)`."};
      }
      return stmt(span,
                  ir::Raise{expression(node[0]), node.size() == 2 ? expression(node[1]) : nullptr});
    case Sym::kAssert:
      if (node.size() > 2) throw unexpected(node[1].after());
      return stmt(
          span, ir::Assert{expression(node[0]), node.size() == 2 ? expression(node[1]) : nullptr});
    case Sym::kDelete: {
      ir::Delete result;
      const Node list = node[0].is(Sym::kBareTuple) ? node[0] : node;
      for (const Node child : list) {
        check_target(*result.targets.emplace_back(expression(child)), false);
      }
      return stmt(span, std::move(result));
    }
    case Sym::kGlobal:
      declare(node, scope_->globals);
      return stmt(span, ir::Pass{});
    case Sym::kNonlocal:
      if (scope_->parent == nullptr) throw misplaced("a function");
      declare(node, scope_->nonlocals);
      return stmt(span, ir::Pass{});
    case Sym::kImport:
      if (node.last().kind == Tok::kComma) throw unexpected(node.after());
      return stmt(span, ir::Import{aliases(node.begin(), node.end())});
    case Sym::kImportFrom:
      return stmt(span, import_from(node));
    default:
      throw unexpected(node.first());
  }
}

const ir::Stmt* Lowering::expression_statement(Node node, ir::Span span) {
  const Node inner = node[0];
  if (inner.is(Sym::kAssignment)) return stmt(span, assignment(inner));
  if (inner.is(Sym::kAugmentedAssignment)) {
    const ir::Expr* left = target(inner[0]);
    check_single(*left);
    const auto op = static_cast<ir::BinaryOp>(distance(Tok::kPlusAssign, inner[0].after().kind));
    return stmt(span, ir::AugAssign{left, op, assigned(inner[1])});
  }
  const bool is_tuple = inner.after().kind == Tok::kComma;
  return stmt(span, ir::Evaluate{is_tuple ? bare_tuple(node) : assigned(inner)});
}

ir::Assign Lowering::assignment(Node node) {
  ir::Assign result{};
  if (node[0].after().kind == Tok::kColon) {
    check_single(*result.targets.emplace_back(target(node[0])));
    result.annotation = expression(node[1]);
    if (node.size() == 3) result.value = assigned(node[2]);
    return result;
  }
  for (; is_assignment(node); node = node[1]) {
    if (node[0].after().kind != Tok::kAssign) throw unexpected(node[0].after());
    result.targets.push_back(target(node[0]));
  }
  result.value = assigned(node);
  return result;
}

ir::TypeAlias Lowering::type_alias(Node node) {
  const Node inner = node[0];
  if (!inner.is(Sym::kAssignment) || inner.size() != 2 || inner[1].before().kind != Tok::kAssign) {
    throw unexpected(node.first());
  }
  return {variable(inner[0]), expression(inner[1])};
}

void Lowering::declare(Node node, ir::Names& names) {
  for (const Node child : node) names.insert(variable(child));
}

std::string Lowering::dotted_name(Node node) const {
  std::string result;
  for (const Node part : node) result += (result.empty() ? "" : ".") + name(part.first());
  return mangle(std::move(result));
}

std::vector<ir::Alias> Lowering::aliases(Node first, Node last) const {
  std::vector<ir::Alias> result;
  for (Node node = first; node != last; ++node) {
    if (node.is(Sym::kWildcard)) {
      result.push_back({"*"});
    } else if (node.is(Sym::kAliasedImport)) {
      result.push_back({dotted_name(node[0]), variable(node[1])});
    } else {
      result.push_back({dotted_name(node)});
    }
  }
  return result;
}

ir::ImportFrom Lowering::import_from(Node node) const {
  if (node.last().kind == Tok::kComma) throw unexpected(node.after());
  const Node source = node[0];
  ir::ImportFrom result{.level = 0, .names = aliases(source.next(), node.end())};
  for (const Token* dots = &source.first(); dots->kind == Tok::kDot || dots->kind == Tok::kEllipsis;
       ++dots) {
    result.level += static_cast<int>(spelling(dots->kind).size());
  }
  if (source.is(Sym::kDottedName)) {
    result.module = dotted_name(source);
  } else if (source.size() == 1) {
    result.module = dotted_name(source[0]);
  }
  for (const ir::Alias& alias : result.names) {
    if (alias.name.find('.') != std::string::npos) throw unexpected({Tok::kDot, node.span()});
    if (alias.name == "*" && scope_->parent != nullptr) {
      throw SyntaxError{node.span().begin, "`import *` is allowed only at the top of a module."};
    }
  }
  return result;
}

}  // namespace branchseed::syntax
