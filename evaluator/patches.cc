#include "evaluator/patches.h"

#include <algorithm>
#include <unordered_set>

#include "evaluator/effects.h"
#include "evaluator/program.h"
#include "extractor/walk.h"

namespace branchseed::evaluator {
namespace {

constexpr std::size_t kReadModules = 24;

struct Imported {
  std::string bound;
  std::string stands_for;  // Dotted.
  std::string runs;        // Longer than that for `import a.b`.
};

std::vector<Imported> imports_of(const ModuleSource& source) {
  std::vector<Imported> found;
  ir::each_statement(source.module->top().body, [&](const ir::Stmt& statement) {
    if (const auto* plain = statement.as<ir::Import>()) {
      for (const ir::Alias& alias : plain->names) {
        const std::string top = alias.name.substr(0, alias.name.find('.'));
        found.push_back(alias.asname.empty() ? Imported{top, top, alias.name}
                                             : Imported{alias.asname, alias.name, alias.name});
      }
    } else if (const auto* from = statement.as<ir::ImportFrom>()) {
      for (const ir::Alias& alias : from->names) {
        const std::string dotted = absolute_import(source, *from) + "." + alias.name;
        found.push_back({alias.asname.empty() ? alias.name : alias.asname, dotted, dotted});
      }
    }
  });
  return found;
}

// Empty unless the expression is an imported name, or a chain of attributes on one.
std::string dotted_name(const std::vector<Imported>& imports, const ir::Expr& expr) {
  if (const auto* attribute = expr.as<ir::Attribute>()) {
    const std::string owner = dotted_name(imports, *attribute->object);
    return owner.empty() ? owner : owner + "." + attribute->name;
  }
  const auto* name = expr.as<ir::Name>();
  const auto found =
      name != nullptr ? std::ranges::find(imports, name->id, &Imported::bound) : imports.end();
  return found != imports.end() ? found->stands_for : "";
}

void add_patches(Loader& loader, const ir::Block& body, const std::vector<Imported>& imports,
                 std::vector<Patch>& patches) {
  const auto add = [&](const std::string& dotted) {
    const std::size_t last = dotted.rfind('.');
    for (std::size_t cut = last; cut != std::string::npos && cut != 0;
         cut = dotted.rfind('.', cut - 1)) {
      if (const ModuleSource* target = loader.locate(dotted.substr(0, cut))) {
        return patches.push_back({target, dotted.substr(last + 1)});
      }
    }
  };
  each_change(body, [&](const ir::Expr& changed) { add(dotted_name(imports, changed)); });
  ir::each_expression(body, [&](const ir::Expr& expr) {
    const auto* call = expr.as<ir::Call>();
    const auto* callee = call != nullptr ? call->callee->as<ir::Name>() : nullptr;
    if (callee == nullptr || callee->id != "setattr" || call->args.size() != 3) return;
    const auto* name = call->args[1]->as<ir::Constant>();
    const std::string owner = dotted_name(imports, *call->args[0]);
    if (!owner.empty() && name != nullptr && name->value.is(Kind::kStr)) {
      add(owner + "." + to_utf8(name->value.text()));
    }
  });
}

// The name by which a module would use what it imports.
std::string_view use_of(const Imported& import) {
  if (import.runs == import.stands_for) return import.bound;
  return std::string_view(import.runs).substr(import.runs.rfind('.') + 1);
}

std::unordered_set<std::string_view> unused_names(const ir::Module& module,
                                                  const std::vector<Imported>& imports) {
  std::unordered_set<std::string_view> unused;
  for (const Imported& each : imports) unused.insert(use_of(each));
  for (auto expr = module.exprs.begin(); expr != module.exprs.end() && !unused.empty(); ++expr) {
    if (const auto* name = expr->as<ir::Name>()) unused.erase(name->id);
    if (const auto* attribute = expr->as<ir::Attribute>()) unused.erase(attribute->name);
  }
  return unused;
}

}  // namespace

std::vector<Patch> patches_on_import(Loader& loader, const ModuleSource& imported,
                                     const std::function<bool(const ModuleSource&)>& may_search) {
  std::vector<const ModuleSource*> run{&imported};
  const auto reach = [&](const std::string& name) {
    const ModuleSource* source = run.size() < kReadModules ? loader.locate(name) : nullptr;
    if (source != nullptr && std::ranges::count(run, source) == 0) run.push_back(source);
  };
  for (std::size_t dot = imported.name.find('.'); dot != std::string::npos;
       dot = imported.name.find('.', dot + 1)) {
    reach(imported.name.substr(0, dot));
  }
  std::vector<Patch> patches;
  for (std::size_t at = 0; at < run.size(); ++at) {
    const ModuleSource& source = *run[at];
    if (source.module == nullptr) loader.read(source);
    if (source.module == nullptr || !may_search(source)) continue;
    const std::vector<Imported> imports = imports_of(source);
    if (at > 0) add_patches(loader, source.module->top().body, imports, patches);
    const std::unordered_set<std::string_view> unused = unused_names(*source.module, imports);
    for (const Imported& each : imports) {
      if (!unused.contains(use_of(each)) || run.size() >= kReadModules) continue;
      // Only a package has submodules, and one look for it serves all the names that it gives.
      const std::size_t dot = each.runs.rfind('.');
      const ModuleSource* owner =
          dot != std::string::npos ? loader.locate(each.runs.substr(0, dot)) : nullptr;
      if (dot == std::string::npos || (owner != nullptr && owner->is_package)) reach(each.runs);
    }
  }
  return patches;
}

}  // namespace branchseed::evaluator
