// Whole inputs for a function that takes bytes or text.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "solver/callees.h"
#include "solver/seeder.h"

namespace branchseed::fuzz {

class Corpus {
 public:
  explicit Corpus(const solver::Callee& entry);

  void add(const Seed& seed);
  // The arguments with which the entry was called.
  void add(const pools::DynamicPools& recorded);

  // Those of the first parameter that takes bytes or text. Throws UsageError if none may.
  std::vector<std::string> inputs() const;

 private:
  struct Parameter {
    std::string name;
    bool is_declared = false;  // As bytes or text.
    std::set<std::string> inputs;
  };
  void add(const std::string& name, const Value& value);

  solver::Callee entry_;
  std::vector<Parameter> parameters_;  // Those that may take bytes or text.
};

}  // namespace branchseed::fuzz
