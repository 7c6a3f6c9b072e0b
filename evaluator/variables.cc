#include "evaluator/variables.h"

#include "evaluator/builtins.h"
#include "evaluator/externals.h"
#include "evaluator/surroundings.h"
#include "evaluator/unsettling.h"

namespace branchseed::evaluator {
namespace {

using Type = ir::Scope::Type;

Value load_global(Interpreter& vm, Module& module, const std::string& name) {
  Value value = vm.program.global(module, name);
  if (value.known() || module.frame->locals.find(name) != nullptr) {
    return module.is_model ? value : as_found(vm, module.name, name, std::move(value));
  }
  if (module.is_open || name.starts_with("__") || module.changing.contains(name)) {
    vm.doubt();
    return {};
  }
  vm.raise("NameError", name + " is not defined");
}

// Raises if no Python has the name.
void check_import(Interpreter& vm, const Frame& frame, const std::string& module,
                  const std::string& name) {
  if (frame.module->is_standard) {
    // Without its C accelerator, a standard module falls back on Python, which we can follow.
    if (vm.in_try && module.starts_with('_') && !is_importable(name)) vm.raise("ImportError", name);
    return;
  }
  if (vm.program.import(module).as<Module>() != nullptr) return;
  const std::optional<bool> works = is_importable(name);
  if (!works) return vm.doubt();
  if (!*works) vm.raise(module == name ? "ModuleNotFoundError" : "ImportError", name);
  // A name that we know nothing of may be newer than this Python.
  if (!vm.in_try || module == name || module == "typing") return;
  const Value imported = vm.program.external(name);
  const auto* outside = imported.as<External>();
  if (outside != nullptr && !outside->is_definite && !is_modelled(vm.program, *outside) &&
      !is_modelled_module(name))
    vm.doubt();
}

void import_all(Interpreter& vm, Frame& frame, const std::string& from) {
  auto* source = vm.program.import(from).as<Module>();
  if (source == nullptr) {
    frame.module->is_open = true;
    if (from == "typing" || frame.module->is_model) return;
    // Whatever was bound so far may be replaced, and so may the built-ins that libraries redefine.
    unsettle_by_source(vm, *frame.module, {});
    for (const char* name : {"abs", "all", "any", "compile", "filter", "format", "max", "min",
                             "open", "pow", "round", "sum"}) {
      store_name(vm, frame, name, guessed(load_name(vm, frame, name)));
    }
    return;
  }
  const std::optional<Value> listed = vm.program.attribute(*source, "__all__");
  std::vector<std::string> names;
  if (listed && listed->is_sequence()) {
    for (const Value& name : listed->items()) {
      if (name.is(Kind::kStr)) names.push_back(to_utf8(name.text()));
    }
  } else {
    for (const auto& entry : source->frame->locals.entries()) {
      if (!entry.first.starts_with('_')) names.push_back(entry.first);
    }
  }
  frame.module->is_open |= source->is_open;
  for (const std::string& name : names) {
    store_name(vm, frame, name, make<PendingImport>(from, name));
  }
}

}  // namespace

Frame& scope_frame(Frame& frame) {
  Frame* found = &frame;
  while (found->is_comprehension) found = found->parent.get();
  return *found;
}

Value load_name(Interpreter& vm, Frame& frame, const std::string& name) {
  for (Frame* at = &frame; at->parent != nullptr; at = at->parent.get()) {
    const bool is_class = !at->is_comprehension && at->scope->type == Type::kClass;
    if (is_class && at != &frame) {
      if (name == "__class__") return at->result;
      continue;
    }
    if (const Value* found = at->locals.find(name)) return *found;
    if (at->is_comprehension) continue;
    if (at->scope->globals.contains(name)) break;
    if (!at->scope->locals.contains(name) || at->scope->nonlocals.contains(name)) continue;
    // A class body's own name, before it is bound, is the module's and not a function's.
    if (is_class) break;
    vm.raise(at == &frame ? "UnboundLocalError" : "NameError", name + " has no value");
  }
  return load_global(vm, *frame.module, name);
}

void store_name(Interpreter& vm, Frame& frame, const std::string& name,
                std::optional<Value> value) {
  if (value) value->guess |= vm.is_tainted;
  if (!frame.is_comprehension) {
    if (frame.parent != nullptr && frame.scope->globals.contains(name)) {
      if (vm.surroundings != nullptr) vm.surroundings->rebound(frame.module->name, name);
      return vm.journal().bind(*frame.module->frame, name, std::move(value));
    }
    if (frame.scope->nonlocals.contains(name)) {
      for (Frame* at = frame.parent.get(); at->parent != nullptr; at = at->parent.get()) {
        if (!at->is_comprehension && at->scope->type != Type::kClass &&
            at->scope->locals.contains(name) && !at->scope->nonlocals.contains(name)) {
          return vm.journal().bind(*at, name, std::move(value));
        }
      }
    }
  }
  if (value) {
    frame.locals.set(name, std::move(*value));
  } else {
    frame.locals.erase(name);
  }
}

void run_import(Interpreter& vm, Frame& frame, const ir::Import& statement) {
  for (const ir::Alias& alias : statement.names) {
    check_import(vm, frame, alias.name, alias.name);
    const std::string top = alias.name.substr(0, alias.name.find('.'));
    const bool renamed = !alias.asname.empty();
    store_name(vm, frame, renamed ? alias.asname : top,
               vm.program.import(renamed ? alias.name : top));
  }
}

void run_import(Interpreter& vm, Frame& frame, const ir::ImportFrom& statement) {
  const std::string from = absolute_import(*frame.module->source, statement);
  for (const ir::Alias& alias : statement.names) {
    check_import(vm, frame, from, from + "." + alias.name);
    if (alias.name == "*") {
      import_all(vm, frame, from);
      continue;
    }
    Value value = make<PendingImport>(from, alias.name);
    // Only a module's own names are settled when they are read.
    if (frame.parent != nullptr) value = as_found(vm, from, alias.name, vm.program.settle(value));
    if (!value.known()) vm.doubt();
    store_name(vm, frame, alias.asname.empty() ? alias.name : alias.asname, std::move(value));
  }
}

}  // namespace branchseed::evaluator
