// Where inputs begin: recipes for calls, and sample values of a type.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "evaluator/effects.h"
#include "solver/recipe.h"

namespace branchseed::solver {

class InputFactory {
 public:
  // `home` is the module whose classes are the first choice.
  InputFactory(evaluator::Program& program, evaluator::Module& home)
      : program_(program), home_(home), hints_(program) {}

  evaluator::Program& program() const { return program_; }
  evaluator::Module& home() const { return home_; }

  // A call of a function or class, with every argument at its initial value. Where a decorator
  // hides the signature, `scope` says which function to look for inside.
  Recipe call_of(const Value& callee, const ir::Scope* scope = nullptr);
  // A use of an attribute of a class or of its instance: a call, or a property's read or write.
  Recipe use_of(const evaluator::Class& type, const std::string& name,
                const ir::Scope* scope = nullptr);
  // The slots of a function that has no object yet, such as an inner one.
  std::vector<Slot> slots_of(const ir::Scope& function, evaluator::Module& module);

  // Inputs of a type, a Class or an External; true ones if `filled`, else empty ones if it has
  // such.
  std::vector<Value> samples(const Value& type, bool filled);
  std::vector<Value> samples(const Hint& hint, bool filled);
  // The input, with the parts that break the hint replaced by samples.
  std::vector<Value> coerced(const Value& input, const Hint& hint);
  // Instances of the class, or of its subclasses if it cannot have any.
  std::vector<Value> instances(const Value& type);
  // The classes of this project that derive from it, as far as they are within sight.
  std::vector<Value> subclasses(const evaluator::Class& type);

  // Inputs that have the attribute, to take the place of `present`.
  std::vector<Value> with_attribute(const std::string& name, const Value& present, bool filled);
  // Calls and writes that may change a field of the class's instances; any field, if none is named.
  const std::vector<Value>& setters(const evaluator::Class& type, const std::string& field);
  const evaluator::ReceiverUse& use_of_receiver(const ir::Scope& method);

  // A constructor call that is known to succeed. It becomes the class's first sample.
  void remember(const Value& recipe);
  std::size_t remembered() const { return working_.size(); }

 private:
  std::vector<Slot> slots_of(const Value& function, const ir::Scope* scope, bool has_receiver,
                             bool& by_position);
  std::vector<Slot> make_slots(std::span<const ir::Parameter> parameters,
                               std::span<const std::optional<Value>> defaults,
                               evaluator::Module& module);
  Value initial_value(const Hint& hint);
  std::vector<Value> standard_samples(const std::string& name, bool filled);
  std::vector<Value> samples(const Option& option, bool filled);
  std::optional<Value> generic_instance(const Option& option);
  const std::vector<Value>& visible_classes();

  evaluator::Program& program_;
  evaluator::Module& home_;
  HintReader hints_;
  std::map<const void*, Value> working_;
  std::map<std::pair<std::string, bool>, std::vector<Value>> standard_;
  std::map<const ir::Scope*, evaluator::ReceiverUse> uses_;
  std::map<std::pair<const ir::Scope*, std::string>, std::vector<Value>> setters_;
  std::optional<std::vector<Value>> classes_;
  std::map<std::string, Hint> type_arguments_;  // Of the generic class that is being called.
  int depth_ = 0;
};

// The function with that body, inside any decorators' wrappers.
const evaluator::Function* find_function(const Value& value, const ir::Scope& scope);

}  // namespace branchseed::solver
