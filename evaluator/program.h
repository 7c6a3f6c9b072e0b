// The project's modules as the evaluator sees them once they are imported.
//
// A module's constants come from running its body in the evaluator, never in Python. An import runs
// its module only when a name from it is read, so a request pays for the modules that it touches.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "evaluator/fiber.h"
#include "evaluator/journal.h"
#include "evaluator/objects.h"

namespace branchseed::evaluator {

class Program {
 public:
  explicit Program(Loader& loader) : loader_(loader) {}

  // The module, with its body run.
  Module& load(const ModuleSource& source);
  // A Module of the project, not yet run, or else an External.
  Value import(std::string_view name);
  // What a dotted name from outside the project stands for: a constant, what a pure standard
  // module defines, or an External.
  Value external(std::string_view name);
  // The function or class that stands in for an External, if there is one.
  std::optional<Value> model(std::string_view name);

  // A module's global or submodule. One that functions change is a guess.
  std::optional<Value> attribute(Module& module, std::string_view name);
  // What a PendingImport stands for. Any other value is itself.
  Value settle(const Value& value);
  // A global or a built-in, as code in the module would find it; else unknown.
  Value global(Module& module, std::string_view name);
  // A name or a chain of attributes on modules and classes, as the module's top level sees it.
  Value resolve(Module& module, const ir::Expr& dotted);

  // A container that unmodelled code may have changed.
  void distrust(const Value& container);
  bool distrusts(const Value& container) const {
    return distrusted_.contains(container.identity());
  }

  // The modules that have been run, by name.
  std::vector<Module*> loaded() const;
  std::size_t imports() const { return imports_; }  // How many those are.

  Journal& journal() { return journal_; }
  StackPool& stacks() { return stacks_; }
  std::size_t& nesting() { return nesting_; }  // Of all the interpreters that are running.
  std::uint64_t new_serial() { return ++serials_; }

 private:
  struct NameHash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  template <class T>
  using ByName = std::unordered_map<std::string, T, NameHash, std::equal_to<>>;

  Value& module_value(const ModuleSource& source);
  void run(Module& module);
  Module& load_model(const ModuleSource& source);
  std::optional<Value> from_standard_source(const std::string& name);

  Loader& loader_;
  std::map<const ModuleSource*, Value> modules_;
  ByName<Value> externals_;
  ByName<Value> built_ins_;
  ByName<std::optional<Value>> models_;
  std::unordered_set<const void*> distrusted_;
  std::size_t imports_ = 0;
  std::size_t depth_ = 0;
  std::size_t loading_models_ = 0;
  std::size_t nesting_ = 0;
  std::uint64_t serials_ = 0;
  StackPool stacks_;
  Journal journal_;
};

// The absolute name of the module in `from ..name import`.
std::string absolute_import(const ModuleSource& importer, const ir::ImportFrom& statement);

}  // namespace branchseed::evaluator
