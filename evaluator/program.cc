#include "evaluator/program.h"

#include <algorithm>

#include "evaluator/builtins.h"
#include "evaluator/effects.h"
#include "evaluator/externals.h"
#include "evaluator/interpreter.h"
#include "evaluator/models.h"
#include "evaluator/patches.h"
#include "evaluator/skimmer.h"
#include "evaluator/sources.h"
#include "evaluator/statements.h"

namespace branchseed::evaluator {
namespace {

// Modules that are being run, and re-exports that are being followed, at one time.
constexpr std::size_t kImportDepth = 16;

}  // namespace

Value& Program::module_value(const ModuleSource& source) {
  Value& value = modules_[&source];
  if (!value.known()) {
    value = make<Module>();
    Module& module = *value.as<Module>();
    module.name = source.name;
    module.source = &source;
    module.frame = std::make_shared<Frame>();
    module.frame->module = &module;
    journal_.capture(*module.frame);
  }
  return value;
}

void Program::run(Module& module) {
  if (module.started || depth_ >= kImportDepth) return;
  const ModuleSource& source = *module.source;
  if (source.module == nullptr) loader_.read(source);
  if (source.module == nullptr) return;
  module.started = true;
  module.frame->scope = &source.module->top();
  module.frame->locals.set("__name__", Value::str(module.name));
  if (!module.is_model) {
    ++imports_;
    auto* skimmer = dynamic_cast<Skimmer*>(&loader_);
    const auto may_search = [&](const ModuleSource& each) {
      return skimmer == nullptr || skimmer->may_search(each);
    };
    for (Patch& patch : patches_on_import(loader_, source, may_search)) {
      module_value(*patch.target).as<Module>()->changing.insert(std::move(patch.name));
    }
  }
  ++depth_;
  {
    Interpreter vm(*this);
    run_definitions(vm, *module.frame);
  }
  --depth_;
  if (module.is_model) return;
  module.changing.merge(source.changing ? ir::Names(*source.changing)
                                        : changing_names(*source.module));
}

Module& Program::load(const ModuleSource& source) {
  Module& module = *module_value(source).as<Module>();
  run(module);
  return module;
}

std::vector<Module*> Program::loaded() const {
  std::vector<Module*> found;
  for (const auto& entry : modules_) {
    auto* module = entry.second.as<Module>();
    if (module->started && !module->is_model) found.push_back(module);
  }
  std::ranges::sort(found, {}, &Module::name);
  return found;
}

Value Program::import(std::string_view name) {
  // The library's answer is exact and cheap, also where the project is the standard library.
  const ModuleSource* source = is_modelled_module(name) ? nullptr : loader_.locate(name);
  return source != nullptr ? module_value(*source) : external(name);
}

Value Program::external(std::string_view name) {
  auto found = externals_.find(name);
  if (found == externals_.end()) {
    const std::string canonical = canonical_name(name);
    Value value = canonical != name ? external(canonical) : describe_external(canonical);
    // The last test may have to run a model.
    if (canonical == name && value.as<External>() != nullptr && find_source(canonical) == nullptr &&
        is_pure_module(name.substr(0, name.rfind('.'))) &&
        !is_modelled(*this, *value.as<External>())) {
      value = from_standard_source(canonical).value_or(value);
    }
    found = externals_.insert_or_assign(std::string(name), std::move(value)).first;
  }
  return found->second;
}

Module& Program::load_model(const ModuleSource& source) {
  Module& module = *module_value(source).as<Module>();
  module.is_model = true;
  const Scoped importers(depth_, std::size_t{0});
  const Scoped loading(loading_models_, loading_models_ + 1);
  run(module);
  return module;
}

std::optional<Value> Program::from_standard_source(const std::string& name) {
  const std::size_t dot = name.rfind('.');
  if (dot == std::string::npos) return std::nullopt;
  const std::string owner = name.substr(0, dot);
  if (!is_pure_module(owner) || loader_.find_standard(name) != nullptr) return std::nullopt;
  const ModuleSource* source = loader_.find_standard(owner);
  if (source == nullptr) return std::nullopt;
  module_value(*source).as<Module>()->is_standard = true;
  const Value* found = load_model(*source).frame->locals.find(name.substr(dot + 1));
  if (found == nullptr || depth_ >= kImportDepth) return std::nullopt;
  const Scoped depth(depth_, depth_ + 1);
  Value value = settle(Value(*found));
  return value.known() ? std::optional(std::move(value)) : std::nullopt;
}

std::optional<Value> Program::model(std::string_view name) {
  if (const auto known = models_.find(name); known != models_.end()) return known->second;
  const std::size_t dot = name.rfind('.');
  const bool built_in = dot == std::string_view::npos;
  const std::string_view owner = built_in ? "builtins" : name.substr(0, dot);
  const std::string_view member = built_in ? name : name.substr(dot + 1);
  std::optional<Value> result;
  const ModuleSource* source = find_model(owner);
  if (source != nullptr && source->module->top().locals.contains(member)) {
    const Value* found = load_model(*source).frame->locals.find(member);
    if (found != nullptr && (found->as<Function>() != nullptr || found->as<Class>() != nullptr)) {
      result = *found;
    }
  }
  // A model that is still being run may define it yet.
  if (result || loading_models_ == 0) models_.emplace(name, result);
  return result;
}

Value Program::settle(const Value& value) {
  const auto* pending = value.as<PendingImport>();
  if (pending == nullptr) return value;
  const Value owner = import(pending->module);
  Value result;
  if (auto* module = owner.as<Module>()) {
    if (depth_ >= kImportDepth) return {};
    ++depth_;
    result = attribute(*module, pending->name).value_or(Value());
    --depth_;
  } else {
    result = import(pending->module + "." + pending->name);
  }
  result.guess |= value.guess;
  return result;
}

std::optional<Value> Program::attribute(Module& module, std::string_view name) {
  if (auto* skimmer = module.started ? nullptr : dynamic_cast<Skimmer*>(&loader_)) {
    if (std::optional<Value> skimmed = skimmer->attribute(*this, module, name)) return skimmed;
  }
  run(module);
  const Value* found = module.frame->locals.find(name);
  const auto* pending = found != nullptr ? found->as<PendingImport>() : nullptr;
  // In a package, `from . import part` asks the package itself, and means the submodule.
  if (found != nullptr &&
      (pending == nullptr || pending->module != module.name || pending->name != name)) {
    Value value = settle(Value(*found));
    // `Base.clear(self)` looks like a change of Base, and is none.
    value.guess |= module.changing.contains(name) && value.as<Class>() == nullptr &&
                   value.as<Module>() == nullptr && value.as<External>() == nullptr;
    return value;
  }
  if (!module.source->is_package) return std::nullopt;
  const ModuleSource* part = loader_.locate(module.name + "." + std::string(name));
  return part != nullptr ? std::optional(module_value(*part)) : std::nullopt;
}

Value Program::global(Module& module, std::string_view name) {
  if (module.frame->locals.find(name) != nullptr) return attribute(module, name).value_or(Value());
  if (const auto known = built_ins_.find(name); known != built_ins_.end()) return known->second;
  if (!is_builtin_name(name)) return {};
  return built_ins_.insert_or_assign(std::string(name), external(name)).first->second;
}

Value Program::resolve(Module& module, const ir::Expr& dotted) {
  if (const auto* name = dotted.as<ir::Name>()) return global(module, name->id);
  const auto* access = dotted.as<ir::Attribute>();
  if (access == nullptr) return {};
  Value owner = resolve(module, *access->object);
  if (auto* skimmer = dynamic_cast<Skimmer*>(&loader_)) owner = skimmer->unfolded(*this, owner);
  Value result;
  if (auto* inner = owner.as<Module>()) {
    result = attribute(*inner, access->name).value_or(Value());
  } else if (const auto* outside = owner.as<External>()) {
    result = external(outside->name + "." + access->name);
  } else if (const auto* type = owner.as<Class>()) {
    if (const Value* found = type->find(access->name)) result = *found;
    result.guess |= type->module->changing.contains(access->name);
  } else if (const auto* instance = owner.as<Instance>()) {
    if (const Value* found = instance->attributes.find(access->name)) result = *found;
  }
  result.guess |= owner.guess;
  return result;
}

void Program::distrust(const Value& container) {
  if (!is_mutable(container.kind())) return;
  journal_.save(container);  // Keeps its address from being used again.
  distrusted_.insert(container.identity());
}

std::string absolute_import(const ModuleSource& importer, const ir::ImportFrom& statement) {
  if (statement.level == 0) return statement.module;
  std::string base = importer.name;
  for (int up = importer.is_package ? 1 : 0; up < statement.level; ++up) {
    const std::size_t dot = base.rfind('.');
    base.resize(dot == std::string::npos ? 0 : dot);
  }
  return base.empty() || statement.module.empty() ? base + statement.module
                                                  : base + "." + statement.module;
}

}  // namespace branchseed::evaluator
