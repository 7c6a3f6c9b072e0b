// The inputs that one run reads from its surroundings, and what it says must be arranged for them.
#pragma once

#include <set>
#include <string>

#include "evaluator/interpreter.h"
#include "evaluator/surroundings.h"
#include "solver/runner.h"

namespace branchseed::solver {

class OutsideInputs final : public evaluator::Surroundings {
 public:
  OutsideInputs(evaluator::Interpreter& vm, const Case& test, Run& run);

  Value input(const std::string& key, const Value& usual, const Value& sample,
              bool is_optional) override;
  void arrange(evaluator::Arrangement arrangement) override;
  std::optional<Value> setting(std::string_view module, std::string_view name,
                               const Value& present) override;
  void rebound(std::string_view module, std::string_view name) override;
  bool put_in_order(std::vector<Value>& members) override;

 private:
  evaluator::Interpreter& vm_;
  const Case& test_;
  Run& run_;
  bool has_settings_;
  std::map<std::string, Value> read_;
  std::set<std::string> rebound_;
};

// The key in Case::outside that makes a global an input.
std::string setting_key(std::string_view dotted);

// Whether the surroundings can hold the value for that leaf.
bool can_be_arranged(const Value& value, const Hint& hint);

// The case without what the run read and no condition seems to rest on: that is left alone.
Case without_idle_inputs(Case test, const Run& run);
bool is_left_alone(const Case& test, const std::string& key);

}  // namespace branchseed::solver
