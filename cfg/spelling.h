// Spells syntax out so that two spellings are equal exactly when the trees are, but for what
// cannot change a run. Branch ids and stamps hash these spellings, and stores keep both.
#pragma once

#include <xxhash.h>

#include <bit>
#include <cstdint>
#include <string>
#include <utility>

#include "extractor/ir.h"

namespace branchseed::cfg {

// Hears of each part of a tree as it is spelt, a whole before its parts.
class Listener {
 public:
  virtual ~Listener() = default;
  virtual void hear(const ir::Expr& expr) = 0;
  virtual void hear(const ir::Stmt& statement) = 0;
  // Around a body. Decorators, defaults and bases come before.
  virtual void enter(const ir::Scope& scope) = 0;
  virtual void leave() = 0;
};

// A docstring, `pass` or the like.
inline bool does_nothing(const ir::Stmt& statement) {
  const auto* bare = statement.as<ir::Evaluate>();
  return statement.as<ir::Pass>() != nullptr ||
         (bare && (bare->value->as<ir::Constant>() || bare->value->as<ir::Ellipsis>()));
}

class Spelling {
 public:
  explicit Spelling(const ir::Module& module, Listener* listener = nullptr)
      : module_(module), listener_(listener) {}

  std::uint64_t hash() const { return XXH3_64bits(bytes_.data(), bytes_.size()); }

  template <class... Parts>
  void write(const Parts&... parts) {
    (put(parts), ...);
  }

 private:
  void put(char tag) { bytes_ += tag; }
  void put(std::uint64_t number) { bytes_.append(std::to_string(number)) += ';'; }
  void put(bool flag) { bytes_ += flag ? '1' : '0'; }
  void put(std::string_view text) {
    put(std::uint64_t{text.size()});
    bytes_ += text;
  }

  template <class T>
  void put(const std::vector<T>& items) {
    put('[');
    for (const T& item : items) put(item);
    put(']');
  }
  template <class A, class B>
  void put(const std::pair<A, B>& pair) {
    write(pair.first, pair.second);
  }
  template <class Enum>
    requires std::is_enum_v<Enum>
  void put(Enum value) {
    put(static_cast<std::uint64_t>(value));
  }

  void put(const ir::Expr* expr) {
    if (!expr) return put('-');
    if (listener_) listener_->hear(*expr);
    if (expr->as<ir::Opaque>()) put(without_blanks(module_.source(expr->span)));
    std::visit([this](const auto& node) { this->put(node); }, expr->node);
  }
  void put(const ir::Pattern* pattern) {
    if (!pattern) return put('-');
    std::visit([this](const auto& node) { this->put(node); }, pattern->node);
  }

  void put(const ir::Constant& node) {
    const Value& value = node.value;
    write('k', value.kind());
    if (value.is_text()) put(to_utf8(value.text()));
    if (value.is_integral()) put(value.as_int().to_string(16));
    if (value.is(Kind::kFloat)) put(std::bit_cast<std::uint64_t>(value.as_double()));
  }
  void put(const ir::Ellipsis&) { put('e'); }
  void put(const ir::Opaque&) { put('?'); }
  void put(const ir::Name& node) { write('n', node.id); }
  void put(const ir::Attribute& node) { write('.', node.object, node.name); }
  void put(const ir::Subscript& node) { write('s', node.object, node.index); }
  void put(const ir::Slice& node) { write(':', node.lower, node.upper, node.step); }
  void put(const ir::Starred& node) { write('*', node.value); }
  void put(const ir::Unary& node) { write('u', node.op, node.operand); }
  // Operators come first and outermost first, so `(a + b) + c` is spelt like the flat `a + b + c`.
  void put(const ir::Binary& node) {
    for (std::size_t i = node.rest.size(); i-- > 0;) write('b', node.rest[i].first);
    put(node.first);
    for (const auto& [op, operand] : node.rest) put(operand);
  }
  void put(const ir::BoolOp& node) { write('&', node.is_and, node.values); }
  void put(const ir::Compare& node) { write('<', node.first, node.rest); }
  void put(const ir::Conditional& node) { write('i', node.test, node.body, node.orelse); }
  void put(const ir::Keyword& node) { write(node.name, node.value); }
  void put(const ir::Call& node) { write('c', node.callee, node.args, node.keywords); }
  void put(const ir::Display& node) { write('d', node.kind, node.items); }
  void put(const ir::DictDisplay& node) { write('{', node.entries); }
  void put(const ir::Generator& node) {
    write(node.is_async, node.target, node.iterable, node.filters);
  }
  void put(const ir::Comprehension& node) {
    write('g', node.kind, node.element, node.value, node.generators);
  }
  void put(const ir::Parameter& node) { write(node.name, node.role, node.default_value); }
  void put(const ir::Lambda& node) {
    write('l', node.scope->parameters);
    if (listener_) listener_->enter(*node.scope);
    for (const ir::Stmt* statement : node.scope->body) {
      if (const auto* result = statement->as<ir::Return>()) put(result->value);
    }
    if (listener_) listener_->leave();
  }
  void put(const ir::Walrus& node) { write('=', node.target, node.value); }
  void put(const ir::FString& node) { write('f', node.parts); }
  void put(const ir::Formatted& node) { write('!', node.value, node.conversion, node.spec); }
  void put(const ir::Yield& node) { write('y', node.from, node.value); }
  void put(const ir::Await& node) { write('a', node.value); }

  void put(const ir::MatchValue& node) { write('V', node.value); }
  void put(const ir::MatchSequence& node) { write('S', node.items); }
  void put(const ir::MatchStar& node) { write('R', node.name); }
  void put(const ir::MatchMapping& node) { write('M', node.keys, node.values, node.rest); }
  void put(const ir::MatchClass& node) { write('C', node.type, node.positional, node.keywords); }
  void put(const ir::MatchAs& node) { write('A', node.pattern, node.name); }
  void put(const ir::MatchOr& node) { write('O', node.options); }

  void put(const ir::Stmt* statement) {
    if (does_nothing(*statement)) return;
    if (listener_) listener_->hear(*statement);
    write('#', std::uint64_t{statement->node.index()});
    if (statement->as<ir::Unsound>()) put(module_.source(statement->span));
    std::visit([this](const auto& node) { this->put(node); }, statement->node);
  }
  void put(const ir::Evaluate& node) { put(node.value); }
  // A function never evaluates the annotation of a variable.
  void put(const ir::Assign& node) {
    write(node.targets, node.value, in_function_ ? nullptr : node.annotation);
  }
  void put(const ir::AugAssign& node) { write(node.target, node.op, node.value); }
  void put(const ir::Delete& node) { put(node.targets); }
  void put(const ir::Pass&) {}
  void put(const ir::Break&) {}
  void put(const ir::Continue&) {}
  void put(const ir::Unsound&) {}
  void put(const ir::Return& node) { put(node.value); }
  void put(const ir::Raise& node) { write(node.exception, node.cause); }
  void put(const ir::Assert& node) { write(node.test, node.message); }
  void put(const ir::Arm& node) { write(node.test, node.body); }
  // An `if` that is all of an `else` is spelt like an `elif`.
  void put(const ir::If& node) {
    const ir::If* last = &node;
    put('[');
    for (const ir::If* next = last; next;) {
      last = next;
      for (const ir::Arm& arm : last->arms) put(arm);
      next = last->orelse.size() == 1 ? last->orelse.front()->as<ir::If>() : nullptr;
    }
    write(']', last->orelse);
  }
  void put(const ir::While& node) { write(node.test, node.body, node.orelse); }
  void put(const ir::For& node) {
    write(node.is_async, node.target, node.iterable, node.body, node.orelse);
  }
  void put(const ir::Handler& node) { write(node.type, node.name, node.body); }
  void put(const ir::Try& node) {
    write(node.is_star, node.body, node.handlers, node.orelse, node.finally);
  }
  void put(const ir::WithItem& node) { write(node.manager, node.target); }
  void put(const ir::With& node) { write(node.is_async, node.items, node.body); }
  void put(const ir::Case& node) { write(node.pattern, node.guard, node.body); }
  void put(const ir::Match& node) { write(node.subject, node.cases); }
  void put(const ir::Alias& node) { write(node.name, node.asname); }
  void put(const ir::Import& node) { put(node.names); }
  void put(const ir::ImportFrom& node) {
    write(static_cast<std::uint64_t>(node.level), node.module, node.names);
  }
  void put(const ir::TypeAlias& node) { write(node.name, node.value); }
  void put(const ir::Define& node) {
    const ir::Scope& scope = *node.scope;
    write(scope.type, scope.name, scope.is_async, scope.decorators, scope.parameters, scope.bases,
          scope.keywords);
    // Only a decorator makes annotations matter, as a web framework's does.
    if (!scope.decorators.empty()) {
      for (const ir::Parameter& parameter : scope.parameters) put(parameter.annotation);
      put(scope.returns);
    }
    for (const std::string& name : scope.globals) write('G', name);
    for (const std::string& name : scope.nonlocals) write('N', name);
    if (listener_) listener_->enter(scope);
    const bool outer = std::exchange(in_function_, scope.type != ir::Scope::Type::kClass);
    put(scope.body);
    in_function_ = outer;
    if (listener_) listener_->leave();
  }

  static std::string without_blanks(std::string_view source) {
    std::string text(source);
    std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\n'; });
    return text;
  }

  const ir::Module& module_;
  Listener* listener_;
  bool in_function_ = false;
  std::string bytes_;
};

}  // namespace branchseed::cfg
