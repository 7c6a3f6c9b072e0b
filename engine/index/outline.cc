#include "engine/index/outline.h"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_set>

#include "engine/index/traffic.h"

namespace branchseed {
namespace {

// Any other decorator may hand the method to a base class, as a validator's does.
bool is_plain_decorator(const ir::Expr* decorator) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"abstractmethod", "cached_property", "classmethod", "deleter", "overload", "override",
       "property", "setter", "staticmethod"});
  const auto* name = decorator->as<ir::Name>();
  const auto* attribute = decorator->as<ir::Attribute>();
  return (name || attribute) && std::ranges::count(kNames, name ? name->id : attribute->name) > 0;
}

bool is_special(std::string_view name) { return name.starts_with("__") && name.ends_with("__"); }

class Outliner {
 public:
  explicit Outliner(const ir::Module& module) : module_(module) {
    for (const ir::Scope& scope : module.scopes) defined_.insert(scope.name);
  }

  using Added = std::vector<std::pair<std::uint32_t, const ir::Stmt*>>;  // Statements, by unit.
  Added add_body(const ir::Scope& scope, std::uint32_t owner);
  std::vector<Unit> finish() && {
    std::ranges::move(lineless_, std::back_inserter(units_));
    return std::move(units_);
  }

 private:
  using Counts = std::map<std::string, std::uint64_t, std::less<>>;

  void add_unit(const ir::Scope& scope, const ir::Stmt& statement, Unit unit, Counts& bound);
  void add_members(const ir::Scope& type, std::uint32_t index);
  void add_lineless(Traffic& traffic);

  const ir::Module& module_;
  std::vector<Unit> units_;
  std::vector<Unit> lineless_;
  std::unordered_set<std::uint64_t>
      listed_;  // Those of lineless_, so that a repeat changes no stamp.
  std::unordered_set<std::string_view> defined_;
};

void Outliner::add_lineless(Traffic& traffic) {
  for (Unit& import : traffic.imports) {
    cfg::Spelling spelling(module_);
    spelling.write(std::uint64_t{import.level}, import.target);
    import.hash = spelling.hash();
    spelling.write(import.names);
    if (listed_.insert(spelling.hash()).second) lineless_.push_back(std::move(import));
  }
  for (const auto& [callee, dotted] : traffic.passed) {
    cfg::Spelling spelling(module_);
    spelling.write(callee, dotted);
    if (!defined_.contains(callee) || !listed_.insert(spelling.hash()).second) continue;
    lineless_.push_back({.kind = Unit::Kind::kArgument,
                         .hash = spelling.hash(),
                         .names = {arguments_of(callee)},
                         .uses = {dotted}});
  }
}

Outliner::Added Outliner::add_body(const ir::Scope& scope, std::uint32_t owner) {
  Added added;
  Counts bound;
  for (const ir::Stmt* statement : scope.body) {
    if (cfg::does_nothing(*statement)) continue;
    if (!scope.parent && (statement->as<ir::Import>() || statement->as<ir::ImportFrom>())) {
      Traffic traffic(module_, scope, 0);
      traffic.hear(*statement);
      add_lineless(traffic);
      continue;
    }
    const auto* define = statement->as<ir::Define>();
    const bool is_decorated = define && !define->scope->decorators.empty();
    const ir::Span first = is_decorated ? define->scope->decorators[0]->span : statement->span;
    Unit unit{.first_line = module_.position(first.begin).line,
              .last_line = module_.position(statement->span.end - 1).line,
              .owner = owner};
    if (owner != Unit::kNoOwner) unit.needs.push_back(owner);
    // A line has one stamp, that of its last unit.
    if (!added.empty() && units_[added.back().first].last_line == unit.first_line) {
      unit.needs.push_back(added.back().first);
    }
    added.emplace_back(static_cast<std::uint32_t>(units_.size()), statement);
    add_unit(scope, *statement, std::move(unit), bound);
  }
  return added;
}

void Outliner::add_unit(const ir::Scope& scope, const ir::Stmt& statement, Unit unit,
                        Counts& bound) {
  const auto index = static_cast<std::uint32_t>(units_.size());
  Traffic traffic(module_, scope, index);
  cfg::Spelling spelling(module_, &traffic);
  spelling.write(scope.qualified);
  const auto* define = statement.as<ir::Define>();
  const bool is_class = define && define->scope->type == ir::Scope::Type::kClass;
  if (is_class) {
    const ir::Scope& type = *define->scope;
    traffic.hear(statement);
    spelling.write(type.name, type.decorators, type.bases, type.keywords);
    unit.kind = Unit::Kind::kClass;
    for (const ir::Expr* base : type.bases) {
      const auto* generic = base->as<ir::Subscript>();
      unit.bases.push_back(dotted_name(generic ? *generic->object : *base));
    }
  } else {
    spelling.write(&statement);
  }

  // Statements may move, but not past another that gives one of their names a value.
  const auto place_among = [&](std::string_view name) {
    const auto count = bound.find(name);
    spelling.write(count != bound.end() ? count->second : 0);
  };
  for (const std::string& name : traffic.bound) place_among(name);
  if (!define) {
    for (const std::string& use : traffic.uses) place_among(use.substr(0, use.find('.')));
  }
  for (const std::string& name : traffic.bound) ++bound[name];

  unit.hash = spelling.hash();
  if (define) unit.arguments = arguments_of(define->scope->name);
  unit.names.assign(traffic.names.begin(), traffic.names.end());
  unit.attributes.assign(traffic.attributes.begin(), traffic.attributes.end());
  unit.uses.assign(traffic.uses.begin(), traffic.uses.end());
  add_lineless(traffic);
  units_.push_back(std::move(unit));
  if (is_class) add_members(*define->scope, index);
}

// A class needs the members that take effect without being named: special ones, and the fields and
// hooks that a base or a decorator may look for.
void Outliner::add_members(const ir::Scope& type, std::uint32_t index) {
  const bool is_managed = !type.bases.empty() || !type.decorators.empty() || !type.keywords.empty();
  cfg::Spelling spelling(module_);
  spelling.write(units_[index].hash);
  for (const auto& [member, statement] : add_body(type, index)) {
    const auto* define = statement->as<ir::Define>();
    const bool is_method = define && define->scope->type == ir::Scope::Type::kFunction;
    const std::vector<std::string>& defined = units_[member].attributes;
    const bool is_hook =
        is_method && !std::ranges::all_of(define->scope->decorators, is_plain_decorator);
    const bool is_implied = is_method ? is_special(define->binds)
                                      : defined.empty() || std::ranges::any_of(defined, is_special);
    if (is_implied || (is_managed && (is_hook || !is_method)))
      units_[index].needs.push_back(member);
    if (is_managed && !is_method) spelling.write(defined);  // The order of fields matters.
  }
  units_[index].hash = spelling.hash();
}

}  // namespace

Outline outline_of(const ir::Module& module) {
  Outliner outliner(module);
  outliner.add_body(module.top(), Unit::kNoOwner);
  return {.hints = import_hints(module), .units = std::move(outliner).finish()};
}

}  // namespace branchseed
