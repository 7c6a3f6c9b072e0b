#include "extractor/syntax/lowering.h"

#include "extractor/syntax/literals.h"
#include "value/capacity.h"

namespace branchseed::syntax {

void Lowering::run() {
  for (const SyntaxError& error : lines_.errors) report(error);
  scope_->span = {0, static_cast<std::uint32_t>(module_.text.size())};
  scope_->body = block({-1, -1}, {});
}

void Lowering::report(const SyntaxError& error) {
  const std::uint32_t line = module_.position(error.offset).line;
  if (module_.problems.empty() || module_.problems.back().line != line) {
    module_.problems.push_back({line, error.message});
  }
}

Lowering::Mark Lowering::mark() const {
  return {module_.scopes.size(), module_.exprs.size(), module_.stmts.size(),
          module_.patterns.size(), module_.node_count};
}

void Lowering::undo(const Mark& mark) {
  module_.scopes.resize(mark.scopes);
  module_.exprs.resize(mark.exprs);
  module_.stmts.resize(mark.stmts);
  module_.patterns.resize(mark.patterns);
  module_.node_count = mark.node_count;
}

Override<std::size_t> Lowering::deeper(Node node, std::size_t levels) {
  if (expression_depth_ + levels > capacity::kNesting) throw too_deep(node.span().begin);
  return {expression_depth_, expression_depth_ + levels};
}

ir::Scope& Lowering::add_scope(ir::Scope::Type type, std::string name) {
  ir::Scope& scope = module_.scopes.emplace_back();
  scope.type = type;
  scope.index = static_cast<std::uint32_t>(module_.scopes.size() - 1);
  scope.parent = scope_;
  scope.qualified = scope_->parent == nullptr ? name : scope_->qualified + '.' + name;
  scope.name = std::move(name);
  return scope;
}

std::string Lowering::name(const Token& token) const {
  if (token.kind != Tok::kName) throw unexpected(token);
  return identifier(module_.text, token.span);
}

std::string Lowering::mangle(std::string name) const {
  if (!name.starts_with("__") || name.ends_with("__") || name.find('.') != std::string::npos) {
    return name;
  }
  const std::size_t start = class_name_.find_first_not_of('_');
  if (start == std::string_view::npos) return name;
  return '_' + std::string(class_name_.substr(start)) + name;
}

std::string Lowering::variable(Node node) const {
  if (&node.first() != &node.last()) throw unexpected(node.last());
  return mangle(name(node.first()));
}

bool Lowering::is_word(const Token& token, std::string_view word) const {
  return token.kind == Tok::kName && module_.source(token.span) == word;
}

}  // namespace branchseed::syntax
