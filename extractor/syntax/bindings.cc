#include "extractor/syntax/bindings.h"

#include <algorithm>

namespace branchseed::syntax {
namespace {

class Binder {
 public:
  // `effects` holds the ascending offsets of the module's `:=` and `yield` expressions.
  Binder(ir::Scope& scope, const std::vector<std::uint32_t>& effects)
      : scope_(scope), effects_(effects) {}

  void run() {
    for (const ir::Parameter& parameter : scope_.parameters) bind(parameter.name);
    walk(scope_.body);
  }

 private:
  void bind(const std::string& name) {
    const bool elsewhere = scope_.globals.contains(name) || scope_.nonlocals.contains(name);
    if (!name.empty() && (scope_.parent == nullptr || !elsewhere)) scope_.locals.insert(name);
  }

  void assign(const ir::Expr* target) {
    if (target == nullptr) return;
    if (const auto* name = target->as<ir::Name>()) {
      bind(name->id);
    } else if (target->as<ir::Display>() != nullptr || target->as<ir::Starred>() != nullptr) {
      for (const ir::Expr* part : ir::children(*target)) assign(part);
    } else {
      walk(target);
    }
  }

  // Few expressions hold anything of interest, so most are passed over by their span.
  void walk(const ir::Expr* expr) {
    if (expr == nullptr) return;
    const auto effect = std::lower_bound(effects_.begin(), effects_.end(), expr->span.begin);
    if (effect == effects_.end() || *effect >= expr->span.end) return;
    if (const auto* walrus = expr->as<ir::Walrus>()) assign(walrus->target);
    if (expr->as<ir::Yield>() != nullptr) scope_.is_generator = true;
    walk(ir::children(*expr));
  }
  void walk(const ir::Stmt* stmt) {
    std::visit([&](const auto& shape) { visit(shape); }, stmt->node);
  }
  void walk(const ir::Pattern* pattern) {
    if (pattern != nullptr) std::visit([&](const auto& shape) { visit(shape); }, pattern->node);
  }
  template <class T>
  void walk(const std::vector<const T*>& nodes) {
    for (const T* node : nodes) walk(node);
  }
  template <class... Parts>
  void all(const Parts&... parts) {
    (walk(parts), ...);
  }

  void visit(const ir::Pass&) {}
  void visit(const ir::Break&) {}
  void visit(const ir::Continue&) {}
  void visit(const ir::Unsound&) {}
  void visit(const ir::Evaluate& s) { walk(s.value); }
  void visit(const ir::Return& s) { walk(s.value); }
  void visit(const ir::Raise& s) { all(s.exception, s.cause); }
  void visit(const ir::Assert& s) { all(s.test, s.message); }
  void visit(const ir::While& s) { all(s.test, s.body, s.orelse); }
  void visit(const ir::TypeAlias& s) { bind(s.name); }
  void visit(const ir::Assign& s) {
    for (const ir::Expr* target : s.targets) assign(target);
    all(s.value, s.annotation);
  }
  void visit(const ir::AugAssign& s) {
    assign(s.target);
    walk(s.value);
  }
  void visit(const ir::Delete& s) {
    for (const ir::Expr* target : s.targets) assign(target);
  }
  void visit(const ir::If& s) {
    for (const ir::Arm& arm : s.arms) all(arm.test, arm.body);
    walk(s.orelse);
  }
  void visit(const ir::For& s) {
    assign(s.target);
    all(s.iterable, s.body, s.orelse);
  }
  void visit(const ir::Try& s) {
    for (const ir::Handler& handler : s.handlers) {
      bind(handler.name);
      all(handler.type, handler.body);
    }
    all(s.body, s.orelse, s.finally);
  }
  void visit(const ir::With& s) {
    for (const ir::WithItem& item : s.items) {
      walk(item.manager);
      assign(item.target);
    }
    walk(s.body);
  }
  void visit(const ir::Match& s) {
    walk(s.subject);
    for (const ir::Case& each : s.cases) all(each.pattern, each.guard, each.body);
  }
  void visit(const ir::Import& s) { bind_imported(s.names); }
  void visit(const ir::ImportFrom& s) { bind_imported(s.names); }
  void visit(const ir::Define& s) {
    bind(s.binds);
    all(s.scope->decorators, s.scope->bases, s.scope->returns);
    for (const ir::Keyword& keyword : s.scope->keywords) walk(keyword.value);
    for (const ir::Parameter& each : s.scope->parameters) all(each.annotation, each.default_value);
  }

  void visit(const ir::MatchValue&) {}
  void visit(const ir::MatchSequence& p) { walk(p.items); }
  void visit(const ir::MatchOr& p) { walk(p.options); }
  void visit(const ir::MatchStar& p) { bind(p.name); }
  void visit(const ir::MatchMapping& p) {
    walk(p.values);
    bind(p.rest);
  }
  void visit(const ir::MatchClass& p) {
    walk(p.positional);
    for (const auto& keyword : p.keywords) walk(keyword.second);
  }
  void visit(const ir::MatchAs& p) {
    walk(p.pattern);
    bind(p.name);
  }

  void bind_imported(const std::vector<ir::Alias>& aliases) {
    for (const auto& [name, asname] : aliases) {
      if (name != "*") bind(asname.empty() ? name.substr(0, name.find('.')) : asname);
    }
  }

  ir::Scope& scope_;
  const std::vector<std::uint32_t>& effects_;
};

}  // namespace

void bind_names(ir::Module& module) {
  std::vector<std::uint32_t> effects;
  for (const ir::Expr& expr : module.exprs) {
    if (expr.as<ir::Walrus>() || expr.as<ir::Yield>()) effects.push_back(expr.span.begin);
  }
  std::sort(effects.begin(), effects.end());
  for (ir::Scope& scope : module.scopes) Binder(scope, effects).run();
}

}  // namespace branchseed::syntax
