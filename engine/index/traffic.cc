#include "engine/index/traffic.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "evaluator/library/library.h"

namespace branchseed {
namespace {

bool is_mutator(const std::string& method) {
  return std::ranges::any_of(std::array{"list.", "dict.", "set."}, [&](const char* type) {
    const library::Primitive* found = library::find(type + method);
    return found && found->use == library::Use::kMutator;
  });
}

std::string root_of(const std::string& dotted) { return dotted.substr(0, dotted.find('.')); }

// The name under which the statements are found that call a function when the module is imported.
std::string callers_of(const std::string& function) { return function + "()"; }

}  // namespace

std::string dotted_name(const ir::Expr& expr) {
  std::string rest;
  const ir::Expr* root = &expr;
  while (const auto* attribute = root->as<ir::Attribute>()) {
    rest.insert(0, '.' + attribute->name);
    root = attribute->object;
  }
  const auto* name = root->as<ir::Name>();
  return name ? name->id + rest : "";
}

bool Traffic::is_local(const std::string& name) const {
  for (const ir::Scope* scope : std::views::reverse(inside_)) {
    if (scope->globals.contains(name)) return false;
    if (scope->type != ir::Scope::Type::kClass && scope->locals.contains(name)) return true;
  }
  return false;
}

// What a function or class imports for itself is nothing to other units.
std::string Traffic::private_name(const std::string& name) const {
  return std::to_string(unit_) + ' ' + name;
}

void Traffic::read(const std::string& dotted) {
  const std::string root = root_of(dotted);
  if (own_imports_.contains(root)) uses.insert(private_name(dotted));
  if (is_local(root)) return;
  uses.insert(dotted);
  if (inside_.empty() && home_.parent && home_.locals.contains(root)) uses.insert('.' + root);
}

void Traffic::change(const std::string& name) {
  if (is_local(name)) return;
  if (inside_.empty()) {
    bound.insert(name);
    (home_.parent && home_.locals.contains(name) ? attributes : names).insert(name);
    return;
  }
  names.insert(name);
  uses.insert(callers_of(inside_.front()->name));
}

void Traffic::change(const ir::Expr* target) {
  if (!target) return;
  if (const auto* name = target->as<ir::Name>()) {
    change(name->id);
  } else if (const auto* attribute = target->as<ir::Attribute>()) {
    attributes.insert(attribute->name);
  } else if (const auto* item = target->as<ir::Subscript>()) {
    change(item->object);
  }
}

void Traffic::store(const ir::Expr* target) {
  if (!target) return;
  if (target->as<ir::Display>() || target->as<ir::Starred>()) {
    for (const ir::Expr* part : ir::children(*target)) store(part);
  } else {
    stored_.insert(target);
    change(target);
  }
}

void Traffic::pass(const std::string& callee, const ir::Call& node) {
  ir::Exprs arguments = node.args;
  for (const ir::Keyword& keyword : node.keywords) arguments.push_back(keyword.value);
  for (const ir::Expr* argument : arguments) {
    const std::string dotted = dotted_name(*argument);
    const std::string root = root_of(dotted);
    if (module_.top().locals.contains(root) && !is_local(root)) passed.emplace(callee, dotted);
  }
}

void Traffic::call(const ir::Call& node) {
  if (const auto* method = node.callee->as<ir::Attribute>()) {
    if (is_mutator(method->name)) change(method->object);
    pass(method->name, node);
  }
  const auto* name = node.callee->as<ir::Name>();
  if (!name) return;
  pass(name->id, node);
  bool reads_anything = name->id == "globals" || name->id == "eval" || name->id == "exec";
  const bool sets = name->id == "setattr";
  if ((sets || name->id == "getattr" || name->id == "hasattr") && node.args.size() > 1) {
    const auto* fixed = node.args[1]->as<ir::Constant>();
    const std::string object = dotted_name(*node.args[0]);
    const auto is_object = [&](const ir::Scope& scope) { return scope.qualified == object; };
    if (fixed && fixed->value.is(Kind::kStr)) {
      const std::string attribute = to_utf8(fixed->value.text());
      (sets ? attributes : uses).insert(sets ? attribute : '.' + attribute);
    } else if (!sets) {
      reads_anything =
          object == "self" || object == "cls" || std::ranges::any_of(module_.scopes, is_object);
    }
  }
  if (reads_anything) uses.emplace(Unit::kEverything);
}

// As in `register(...)` and `registry.load(...)`.
void Traffic::call_at_import(const ir::Expr& callee) {
  const std::string dotted = dotted_name(callee);
  if (callee.as<ir::Name>()) {
    names.insert(callers_of(dotted));
  } else if (!dotted.empty()) {
    change(root_of(dotted));
  }
}

void Traffic::define(const ir::Define& node) {
  const ir::Scope& scope = *node.scope;
  if (inside_.empty()) {
    change(node.binds);
    // Other methods, such as `app.route`, would tie every function that they decorate to the rest.
    for (const ir::Expr* decorator : scope.decorators) {
      const auto* made = decorator->as<ir::Call>();
      const ir::Expr& callee = made ? *made->callee : *decorator;
      const auto* method = callee.as<ir::Attribute>();
      if (!method || method->name == "register") call_at_import(callee);
    }
  }
  // An annotation names the class whose methods the function may call.
  cfg::Spelling unhashed(module_, this);
  for (const ir::Parameter& parameter : scope.parameters) unhashed.write(parameter.annotation);
}

void Traffic::import(const std::string& name, int level, std::string target) {
  const bool is_private = is_local(name) || (inside_.empty() && home_.parent);
  imports.push_back({.kind = Unit::Kind::kImport,
                     .names = {is_private ? private_name(name) : name},
                     .level = static_cast<std::uint32_t>(level),
                     .target = std::move(target)});
  if (is_private) own_imports_.insert(name);
  if (name != Unit::kEverything && !is_for_type_checkers_) change(name);
}

void Traffic::hear(const ir::Expr& expr) {
  const bool is_read = !stored_.contains(&expr);
  const bool is_whole = &expr != rest_of_chain_;
  if (const auto* attribute = expr.as<ir::Attribute>()) {
    if (!is_read) return;
    // Special methods come with their class.
    if (!attribute->name.starts_with("__")) uses.insert('.' + attribute->name);
    const std::string dotted = is_whole ? dotted_name(expr) : "";
    if (!dotted.empty()) read(dotted);
    rest_of_chain_ = attribute->object;
  } else if (const auto* name = expr.as<ir::Name>()) {
    if (is_read && is_whole) read(name->id);
  } else if (const auto* made = expr.as<ir::Call>()) {
    call(*made);
  } else if (const auto* walrus = expr.as<ir::Walrus>()) {
    store(walrus->target);
  } else if (const auto* opaque = expr.as<ir::Opaque>()) {
    cfg::Spelling(module_, this).write(opaque->parts);
  }
}

void Traffic::hear(const ir::Stmt& statement) {
  if (const auto* assign = statement.as<ir::Assign>()) {
    for (const ir::Expr* target : assign->targets) store(target);
  } else if (const auto* update = statement.as<ir::AugAssign>()) {
    change(update->target);
  } else if (const auto* removal = statement.as<ir::Delete>()) {
    for (const ir::Expr* target : removal->targets) store(target);
  } else if (const auto* loop = statement.as<ir::For>()) {
    store(loop->target);
  } else if (const auto* with = statement.as<ir::With>()) {
    for (const ir::WithItem& item : with->items) store(item.target);
  } else if (const auto* definition = statement.as<ir::Define>()) {
    define(*definition);
  } else if (const auto* alias = statement.as<ir::TypeAlias>()) {
    change(alias->name);
  } else if (const auto* choice = statement.as<ir::If>(); choice && inside_.empty()) {
    is_for_type_checkers_ = choice->orelse.empty() && choice->arms.size() == 1 &&
                            dotted_name(*choice->arms[0].test).ends_with("TYPE_CHECKING");
  } else if (const auto* plain = statement.as<ir::Import>()) {
    for (const auto& [name, asname] : plain->names) {
      import(asname.empty() ? root_of(name) : asname, 0, asname.empty() ? root_of(name) : name);
    }
  } else if (const auto* from = statement.as<ir::ImportFrom>()) {
    for (const auto& [name, asname] : from->names) {
      import(asname.empty() ? name : asname, from->level, from->module + ':' + name);
    }
  } else if (const auto* bare = statement.as<ir::Evaluate>(); bare && inside_.empty()) {
    const auto* made = bare->value->as<ir::Call>();
    if (!made) return;
    call_at_import(*made->callee);
    for (const ir::Expr* argument : made->args) {
      if (argument->as<ir::Name>()) change(argument);
    }
  }
}

}  // namespace branchseed
