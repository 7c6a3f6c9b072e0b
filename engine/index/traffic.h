// The names that one unit gives values and reads, gathered while it is spelt.
#pragma once

#include <set>
#include <string>
#include <unordered_set>
#include <vector>

#include "cfg/spelling.h"
#include "engine/index/outline.h"

namespace branchseed {

// "a.b.c", or nothing if the expression is no name or chain of attributes.
std::string dotted_name(const ir::Expr& expr);

// The name of the units for what is passed to a function or class.
inline std::string arguments_of(const std::string& callee) { return '(' + callee + ')'; }

class Traffic final : public cfg::Listener {
 public:
  // `home` is the module or class whose body has the unit, and `unit` its place in the outline.
  Traffic(const ir::Module& module, const ir::Scope& home, std::uint32_t unit)
      : module_(module), home_(home), unit_(unit) {}

  void hear(const ir::Expr& expr) override;
  void hear(const ir::Stmt& statement) override;
  void enter(const ir::Scope& scope) override { inside_.push_back(&scope); }
  void leave() override { inside_.pop_back(); }

  // As in Unit.
  std::set<std::string> names;
  std::set<std::string> attributes;
  std::set<std::string> uses;
  std::set<std::string> bound;  // What it binds or changes when its home's body runs.
  std::vector<Unit> imports;    // Without their hashes.
  std::set<std::pair<std::string, std::string>> passed;  // A callee's name, and a dotted global.

 private:
  bool is_local(const std::string& name) const;
  std::string private_name(const std::string& name) const;
  void read(const std::string& dotted);
  void change(const std::string& name);
  void change(const ir::Expr* target);
  void store(const ir::Expr* target);
  void call(const ir::Call& node);
  void pass(const std::string& callee, const ir::Call& node);
  void call_at_import(const ir::Expr& callee);
  void define(const ir::Define& node);
  void import(const std::string& name, int level, std::string target);

  const ir::Module& module_;
  const ir::Scope& home_;
  std::uint32_t unit_;
  std::vector<const ir::Scope*> inside_;
  std::set<std::string> own_imports_;
  std::unordered_set<const ir::Expr*> stored_;  // Targets, which are not read.
  const ir::Expr* rest_of_chain_ = nullptr;     // It was read with the attribute around it.
  bool is_for_type_checkers_ = false;
};

}  // namespace branchseed
