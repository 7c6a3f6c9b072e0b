// What a run reads from outside is an input, like an argument.
//
// The model of a source (sources.h) asks for its inputs by key, and says what a seed must arrange
// for the real source to give the same. Without Surroundings, as in an import, a source is unknown.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evaluator/objects.h"

namespace branchseed::evaluator {

class Interpreter;

struct Arrangement {
  std::string key;  // A later one with this key and name takes its place.
  std::string kind;
  std::string name;
  // Source text, where `<module>` stands for that module and each `%` for the next of `parts`. The
  // kinds whose value is plain data have it as their only part.
  std::string pattern;
  std::vector<Value> parts;
};

class Surroundings {
 public:
  virtual ~Surroundings() = default;

  // The input under that key: `usual`, or else plain data of the type that `sample` shows. One that
  // `is_optional` can be left as the machine has it, together with all whose keys are the same up
  // to a '#'. It is a guess then.
  virtual Value input(const std::string& key, const Value& usual, const Value& sample,
                      bool is_optional) = 0;
  virtual void arrange(Arrangement arrangement) = 0;

  // A module's global, if the case makes it an input. `present` is what the import left there.
  virtual std::optional<Value> setting(std::string_view module, std::string_view name,
                                       const Value& present) = 0;
  virtual void rebound(std::string_view module, std::string_view name) = 0;

  // The order in which a loop gets a set's members, which no seed can arrange. It may put them in
  // one, and returns whether it has: it then answers for all the others too.
  virtual bool put_in_order(std::vector<Value>& members) = 0;
};

// What code gets that finds the value under a module's name, which a seed may have patched.
Value as_found(Interpreter& vm, std::string_view module, std::string_view name, Value value);

// A method of a class that was found so, if it is a source.
std::optional<Value> patched_method(const External& type, const std::string& name);

// Nothing unless the callee is a source that can be arranged in this run.
std::optional<Value> call_source(Interpreter& vm, const External& callee, CallArguments& arguments);

// The intrinsics of the models: (key, usual, sample) and (key, kind, name, pattern, *parts).
Value read_outside(Interpreter& vm, const std::vector<Value>& arguments, bool is_optional);
Value arrange_outside(Interpreter& vm, const std::vector<Value>& arguments);

}  // namespace branchseed::evaluator
