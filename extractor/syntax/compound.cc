// Statements with blocks. A block outlives a mistake in its header, which becomes Opaque.
#include "extractor/syntax/lowering.h"

namespace branchseed::syntax {

const ir::Stmt* Lowering::compound(const Header& head) {
  switch (head.keyword->kind) {
    case Tok::kIf:
      return if_statement(head);
    case Tok::kWhile:
      return while_statement(head);
    case Tok::kFor:
      return for_statement(head);
    case Tok::kTry:
      return try_statement(head);
    case Tok::kWith:
      return with_statement(head);
    case Tok::kDef:
    case Tok::kClass:
      return definition(head, {});
    default:
      if (!head.line->broken) {
        report(unexpected(starts_block(head.keyword->kind) ? *head.keyword : head.end[-1]));
      }
      return stray_block(head);
  }
}

// A block of which we know only that it may run.
const ir::Stmt* Lowering::stray_block(const Header& head) {
  const bool has_body =
      head.end - head.colon > 1 || line_within(head.line->indent.columns) != nullptr;
  if (!has_body) return stmt(head.span, ir::Unsound{});
  ir::If result;
  result.arms.push_back({head.span, unsound(head), body(head)});
  return stmt(span_from(head.span.begin), std::move(result));
}

const ir::Expr* Lowering::unsound(const Header& header) {
  const Token* last = header.colon - 1;
  const Token* first = header.keyword < last ? header.keyword + 1 : last;
  return expr({first->span.begin, last->span.end}, ir::Opaque{});
}

const ir::Expr* Lowering::condition(const Header& header) {
  const ir::Expr* test = nullptr;
  const bool sound = read_header(header, Form::kList, [&](Node root) { test = named(root[0]); });
  return sound ? test : unsound(header);
}

// After `try`, `else` or `finally`.
ir::Block Lowering::plain_body(const Header& header) {
  if (header.colon != header.keyword + 1) report(unexpected(header.keyword[1]));
  return body(header);
}

ir::Block Lowering::clause(const Header& of, Tok keyword) {
  return at_clause(of, keyword) ? plain_body(header()) : ir::Block{};
}

ir::Block Lowering::loop_body(const Header& header) {
  const Override loop(in_loop_, true);
  return body(header);
}

const ir::Stmt* Lowering::if_statement(const Header& head) {
  ir::If result;
  for (Header arm = head;; arm = header()) {
    result.arms.push_back({arm.span, condition(arm), body(arm)});
    if (!at_clause(head, Tok::kElif)) break;
  }
  result.orelse = clause(head, Tok::kElse);
  return stmt(span_from(head.span.begin), std::move(result));
}

const ir::Stmt* Lowering::while_statement(const Header& head) {
  ir::While result{head.span, condition(head), loop_body(head), clause(head, Tok::kElse)};
  return stmt(span_from(head.span.begin), std::move(result));
}

const ir::Stmt* Lowering::for_statement(const Header& head) {
  ir::For result{.header = head.span, .is_async = head.is_async};
  const bool sound = read_header(head, Form::kHeader, [&](Node root) {
    result.target = target(root[0]);
    result.iterable = values(root[1]);
  });
  if (!sound) {
    ir::While loop{head.span, unsound(head), loop_body(head), clause(head, Tok::kElse)};
    return stmt(span_from(head.span.begin), std::move(loop));
  }
  result.body = loop_body(head);
  result.orelse = clause(head, Tok::kElse);
  return stmt(span_from(head.span.begin), std::move(result));
}

const ir::Stmt* Lowering::try_statement(const Header& head) {
  ir::Try result{.body = plain_body(head)};
  while (at_clause(head, Tok::kExcept)) {
    const Header next = header();
    const bool is_star = next.keyword[1].kind == Tok::kStar;
    if (result.handlers.empty()) {
      result.is_star = is_star;
    } else if (is_star != result.is_star) {
      report({next.span.begin, "One `try` cannot have both `except` and `except*`."});
    } else if (result.handlers.back().type == nullptr) {
      report({result.handlers.back().header.begin, "A bare `except` must be the last."});
    }
    result.handlers.push_back(handler(next, is_star));
  }
  if (!result.handlers.empty()) result.orelse = clause(head, Tok::kElse);
  result.finally = clause(head, Tok::kFinally);
  if (result.handlers.empty() && result.finally.empty()) {
    report({head.span.begin, "The `try` has neither `except` nor `finally`."});
    result.finally.push_back(stmt(head.span, ir::Unsound{}));
  }
  return stmt(span_from(head.span.begin), std::move(result));
}

ir::Handler Lowering::handler(const Header& head, bool is_star) {
  ir::Handler result{.id = module_.node_count++, .header = head.span};
  const auto lower = [&](Node root) {
    const Node list = root[0];
    if (!list.is(Sym::kBareTuple)) {
      result.type = expression(list);
    } else if (list.size() == 2 && list.last().kind != Tok::kComma && list[1].take(Tok::kAs)) {
      result.type = expression(list[0]);
      result.name = variable(list[1]);
    } else {
      const auto depth = deeper(list);
      ir::Display types{Kind::kTuple};
      for (const Node type : list) types.items.push_back(expression(type));
      result.type = expr(list.span(), std::move(types));
    }
  };
  Header types = head;
  if (is_star) ++types.keyword;
  if (head.keyword + 1 != head.colon && !read_header(types, Form::kList, lower)) {
    result.type = unsound(head);
    result.name.clear();
  }
  result.body = body(head);
  return result;
}

const ir::Stmt* Lowering::with_statement(const Header& head) {
  ir::With result{.is_async = head.is_async};
  if (!read_header(head, Form::kList, [&](Node root) { result.items = with_items(root[0]); })) {
    result.items = {{unsound(head), nullptr}};
  }
  result.body = body(head);
  return stmt(span_from(head.span.begin), std::move(result));
}

std::vector<ir::WithItem> Lowering::with_items(Node list) {
  bool is_list = list.is(Sym::kBareTuple) || (list.is(Sym::kTuple) && list.size() > 0);
  if (list.is(Sym::kTuple)) {
    // Parentheses group the items, unless they hold what only a tuple can.
    for (const Node child : list) {
      if (child.before().kind == Tok::kStar || (&child.first())[1].kind == Tok::kWalrus) {
        is_list = false;
      }
    }
  }
  if (!is_list) return {{expression(list), nullptr}};
  if (list.last().kind == Tok::kComma) throw unexpected(list.after());

  std::vector<ir::WithItem> items;
  for (const Node child : list) {
    if (!items.empty() && items.back().target == nullptr && child.take(Tok::kAs)) {
      items.back().target = target(child);
    } else {
      items.push_back({expression(child), nullptr});
    }
  }
  return items;
}

const ir::Stmt* Lowering::match_statement(const Header& head) {
  ir::Match result{};
  const bool sound = read_header(head, Form::kList, [&](Node root) {
    result.subject = root[0].is(Sym::kBareTuple) ? bare_tuple(root[0], true) : named(root[0]);
  });
  if (!sound) result.subject = unsound(head);
  if (head.end - head.colon > 1) report(unexpected(head.colon[1]));
  if (!expect_block(head)) return stmt(head.span, std::move(result));

  const Override depth(block_depth_, block_depth_ + 1);
  const Indent indent = lines_.lines[next_line_].indent;
  Indent previous = indent;
  while (const Line* line = line_within(head.line->indent.columns)) {
    check_indent(*line, indent, previous);
    if (!is_word(*first_token(*line), "case")) {
      report({first_token(*line)->span.begin, "Only `case` can stand directly inside `match`."});
    }
    result.cases.push_back(case_clause(header()));
  }
  return stmt(span_from(head.span.begin), std::move(result));
}

ir::Case Lowering::case_clause(const Header& head) {
  ir::Case result{.header = head.span};
  const auto lower = [&](Node root) {
    const Node clause = root[1];
    Node last = clause.begin();
    while (last.next() != clause.end() && !last.next().is(Sym::kIfClause)) ++last;
    const bool is_sequence = last != clause.begin() || last.after().kind == Tok::kComma;
    result.pattern = is_sequence ? sequence_pattern(clause.begin(), last.next(),
                                                    bare_span(clause.begin(), last.next()))
                                 : pattern(last);
    if (last.next() != clause.end()) result.guard = named(last.next()[0]);
  };
  if (!is_word(*head.keyword, "case") || !read_header(head, Form::kCase, lower)) {
    const ir::Expr* value = unsound(head);
    result.pattern = add(module_.patterns, value->span, ir::MatchValue{value, false});
    result.guard = nullptr;
  }
  result.body = body(head);
  return result;
}

}  // namespace branchseed::syntax
