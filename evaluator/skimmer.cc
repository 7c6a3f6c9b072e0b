#include "evaluator/skimmer.h"

#include <algorithm>
#include <ranges>

#include "extractor/walk.h"

namespace branchseed::evaluator {
namespace {

constexpr std::size_t kAllowance = 16'384;  // Bytes of imported source.
constexpr std::size_t kLeastCost = 1'024;   // Of a module, however short.

bool affords(std::size_t& spent, const ModuleSource& source) {
  const std::size_t cost = std::max(source.module->text.size(), kLeastCost);
  if (spent + cost > kAllowance) return false;
  spent += cost;
  return true;
}

const ir::Alias* alias_for(const std::vector<ir::Alias>& aliases, std::string_view name) {
  const auto found = std::ranges::find_if(aliases, [&](const ir::Alias& alias) {
    return (alias.asname.empty() ? alias.name : alias.asname) == name;
  });
  return found != aliases.end() ? &*found : nullptr;
}

bool is_target(const ir::Expr& target, std::string_view name) {
  if (const auto* plain = target.as<ir::Name>()) return plain->id == name;
  const auto* several = target.as<ir::Display>();
  return several != nullptr && std::ranges::any_of(several->items, [&](const ir::Expr* item) {
           return is_target(*item, name);
         });
}

bool binds(const ir::Stmt& statement, std::string_view name) {
  if (const auto* definition = statement.as<ir::Define>()) return definition->binds == name;
  if (const auto* from = statement.as<ir::ImportFrom>()) return alias_for(from->names, name);
  if (const auto* plain = statement.as<ir::Import>()) return alias_for(plain->names, name);
  if (const auto* update = statement.as<ir::AugAssign>()) return is_target(*update->target, name);
  const auto* assign = statement.as<ir::Assign>();
  return assign != nullptr && std::ranges::any_of(assign->targets, [&](const ir::Expr* target) {
           return is_target(*target, name);
         });
}

// Null unless the last one to bind the name always runs.
const ir::Stmt* binder_of(const ir::Block& body, std::string_view name) {
  const ir::Stmt* last = nullptr;
  ir::each_statement(body, [&](const ir::Stmt& statement) {
    if (binds(statement, name)) last = &statement;
  });
  return std::ranges::count(body, last) != 0 ? last : nullptr;
}

}  // namespace

std::optional<Value> Skimmer::attribute(Program& program, const Module& module,
                                        std::string_view name) {
  const ModuleSource& source = *module.source;
  if (source.module == nullptr) read(source);
  if (source.module == nullptr) return std::nullopt;
  if (affords(run_bytes_, source)) return std::nullopt;
  if (module.changing.contains(name) || source.changing == nullptr ||
      source.changing->contains(name)) {
    return std::nullopt;
  }
  const ir::Scope& top = source.module->top();
  if (!top.locals.contains(name)) return unbound(program, source, name);
  const ir::Stmt* binder = binder_of(top.body, name);
  if (binder == nullptr) return std::nullopt;
  if (const auto* definition = binder->as<ir::Define>()) return stand_in(source, *definition);
  const auto* from = binder->as<ir::ImportFrom>();
  if (from == nullptr) return std::nullopt;
  const std::string origin = absolute_import(source, *from);
  const std::string& original = alias_for(from->names, name)->name;
  if (origin == source.name) return unbound(program, source, original);
  return program.settle(make<PendingImport>(origin, original));
}

bool Skimmer::may_search(const ModuleSource& source) {
  return &source == &home_ || affords(searched_bytes_, source);
}

// A submodule, or what a starred import brings.
std::optional<Value> Skimmer::unbound(Program& program, const ModuleSource& source,
                                      std::string_view name) {
  for (const auto* statement : std::views::reverse(source.module->top().body)) {
    const auto* from = statement->as<ir::ImportFrom>();
    if (from == nullptr || alias_for(from->names, "*") == nullptr || name.starts_with('_'))
      continue;
    const ModuleSource* origin = find(absolute_import(source, *from));
    if (origin != nullptr && origin->module != nullptr &&
        origin->module->top().locals.contains(name)) {
      return program.settle(make<PendingImport>(origin->name, std::string(name)));
    }
  }
  const std::string part = source.name + '.' + std::string(name);
  if (!source.is_package || locate(part) == nullptr) return std::nullopt;
  return program.import(part);
}

Value Skimmer::stand_in(const ModuleSource& home, const ir::Define& definition) {
  const auto [entry, is_new] = stand_ins_.try_emplace(home.name + '.' + definition.binds);
  if (is_new) {
    entry->second = {make<External>(entry->first), &home, &definition};
    entry->second.value.as<External>()->is_definite = true;
  }
  return entry->second.value;
}

Value Skimmer::unfolded(Program& program, const Value& value) {
  const auto* outside = value.as<External>();
  const auto found = outside != nullptr ? stand_ins_.find(outside->name) : stand_ins_.end();
  if (found == stand_ins_.end()) return value;
  const StandIn& known = found->second;
  return program.attribute(program.load(*known.home), known.definition->binds).value_or(Value());
}

}  // namespace branchseed::evaluator
