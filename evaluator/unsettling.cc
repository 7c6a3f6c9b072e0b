#include "evaluator/unsettling.h"

#include <vector>

#include "evaluator/effects.h"
#include "evaluator/instances.h"
#include "extractor/walk.h"

namespace branchseed::evaluator {
namespace {

// A model's own state stays as it is, since no other code knows of it.
Namespace* open_names(const Value& owner) {
  if (auto* type = owner.as<Class>()) return type->module->is_model ? nullptr : &type->attributes;
  const Class* type = project_class_of(owner);
  if (type == nullptr || type->is_enum) return nullptr;
  return !type->module->is_model || type->derives_from("types.SimpleNamespace")
             ? &owner.as<Instance>()->attributes
             : nullptr;
}

const Value* viewed_owner(const Value& value) {
  const bool views = is_a(value, "builtins._Attributes") || is_a(value, "builtins._Globals");
  return views ? value.as<Instance>()->attributes.find("_owner") : nullptr;
}

void unsettle_module(Interpreter& vm, Module& module) {
  module.is_open = true;
  for (const auto& [name, value] : std::vector(module.frame->locals.entries())) {
    const auto* pending = value.as<PendingImport>();
    const bool is_borrowed = pending != nullptr
                                 ? vm.program.import(pending->module).as<Module>() == nullptr
                                 : value.as<Module>() != nullptr || value.as<External>() != nullptr;
    if (!is_borrowed && name != "__name__") unsettle(vm, *module.frame, name);
  }
}

// What a name or a chain of attributes stands for, without running any code.
Value resolved(Interpreter& vm, Frame& frame, const ir::Expr& dotted) {
  const auto* name = dotted.as<ir::Name>();
  const Value* local =
      name != nullptr && frame.parent != nullptr ? frame.locals.find(name->id) : nullptr;
  return local != nullptr ? *local : vm.program.resolve(*frame.module, dotted);
}

void unsettle_target(Interpreter& vm, Frame& frame, const ir::Expr& target) {
  const Value changed = resolved(vm, frame, target);
  vm.program.distrust(changed);
  if (is_view(changed)) unsettle(vm, changed);
  if (const auto* name = target.as<ir::Name>()) {
    unsettle(vm, frame, name->id);
  } else if (const auto* attribute = target.as<ir::Attribute>()) {
    unsettle(vm, resolved(vm, frame, *attribute->object), attribute->name);
  }
}

void unsettle_call(Interpreter& vm, Frame& frame, const ir::Call& call) {
  if (const auto* method = call.callee->as<ir::Attribute>()) {
    const Value receiver = resolved(vm, frame, *method->object);
    if (receiver.as<Instance>() != nullptr) unsettle(vm, receiver);
  }
  const auto* callee = call.callee->as<ir::Name>();
  if (callee == nullptr) return;
  if (callee->id == "exec") unsettle_module(vm, *frame.module);
  if ((callee->id != "setattr" && callee->id != "delattr") || call.args.size() < 2) return;
  const Value owner = resolved(vm, frame, *call.args[0]);
  const auto* name = call.args[1]->as<ir::Constant>();
  if (name != nullptr && name->value.is(Kind::kStr)) {
    unsettle(vm, owner, to_utf8(name->value.text()));
  } else {
    unsettle(vm, owner);
  }
}

}  // namespace

bool is_view(const Value& value) { return viewed_owner(value) != nullptr; }

void unsettle(Interpreter& vm, Frame& frame, const std::string& name) {
  const Value* value = frame.locals.find(name);
  if (vm.is_import() && value != nullptr) frame.locals.set(name, guessed(*value));
}

void unsettle(Interpreter& vm, const Value& owner) {
  if (!vm.is_import()) return;
  if (const Value* viewed = viewed_owner(owner)) return unsettle(vm, *viewed);
  const auto* module = owner.as<Module>();
  if (module != nullptr) return unsettle_module(vm, vm.program.load(*module->source));
  if (!owner.known() && vm.place.source != nullptr) {
    return unsettle_module(vm, vm.program.load(*vm.place.source));
  }
  const Namespace* names = open_names(owner);
  if (names == nullptr) return;
  if (auto* type = owner.as<Class>()) type->is_open = true;
  for (const auto& entry : std::vector(names->entries())) unsettle(vm, owner, entry.first);
  if (auto* instance = owner.as<Instance>()) instance->attributes.set(kUnsettled, Value());
}

void unsettle(Interpreter& vm, const Value& owner, const std::string& name) {
  if (!vm.is_import()) return;
  if (!owner.known()) {
    for (Module* module : vm.program.loaded()) unsettle(vm, *module->frame, name);
  } else if (const auto* module = owner.as<Module>()) {
    unsettle(vm, *vm.program.load(*module->source).frame, name);
  } else if (Namespace* names = open_names(owner)) {
    const Value* value = names->find(name);
    vm.journal().bind(owner, *names, name, value != nullptr ? guessed(*value) : Value());
  }
}

void expose(Interpreter& vm, std::span<const Value> arguments, bool to_standard_library) {
  if (!vm.is_import()) return;
  for (const Value& argument : arguments) {
    if (const auto* method = argument.as<BoundMethod>()) {
      vm.program.distrust(method->receiver);
      unsettle(vm, method->receiver);
    } else if (argument.as<Instance>() != nullptr ||
               (!to_standard_library && argument.as<Class>() != nullptr)) {
      unsettle(vm, argument);
    }
  }
}

void unsettle_by_source(Interpreter& vm, Module& module, const Value& source) {
  if (!vm.is_import()) return;
  if (!source.is(Kind::kStr) || source.guess) return unsettle_module(vm, module);
  module.is_open = true;
  const std::string text = to_utf8(source.text());
  for (const auto& [name, value] : std::vector(module.frame->locals.entries())) {
    if (text.find(name) == std::string::npos) continue;
    unsettle(vm, *module.frame, name);
    vm.program.distrust(value);
    if (value.is(Kind::kObject)) unsettle(vm, value);
  }
}

void unsettle_statement(Interpreter& vm, Frame& frame, const ir::Stmt& statement) {
  const ir::Block block{&statement};
  each_change(block, [&](const ir::Expr& target) {
    const auto* made = target.as<ir::Call>();
    const auto* callee = made != nullptr ? made->callee->as<ir::Name>() : nullptr;
    if (callee == nullptr) return unsettle_target(vm, frame, target);
    if (callee->id == "globals" || callee->id == "vars" || callee->id == "locals") {
      unsettle_module(vm, *frame.module);
    }
  });
  ir::each_expression(block, [&](const ir::Expr& expr) {
    if (const auto* call = expr.as<ir::Call>()) unsettle_call(vm, frame, *call);
    const auto* attribute = expr.as<ir::Attribute>();
    if (attribute != nullptr && attribute->name == "f_globals") unsettle_module(vm, *frame.module);
  });
  ir::each_statement(block, [&](const ir::Stmt& inner) {
    if (const auto* definition = inner.as<ir::Define>()) unsettle(vm, frame, definition->binds);
    if (const auto* import = inner.as<ir::ImportFrom>()) {
      for (const ir::Alias& alias : import->names) {
        if (alias.name == "*") unsettle_module(vm, *frame.module);
        unsettle(vm, frame, alias.asname.empty() ? alias.name : alias.asname);
      }
    }
  });
}

}  // namespace branchseed::evaluator
