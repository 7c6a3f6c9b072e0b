// A loader for questions about one file, whose cost must not grow with all that the file imports.
//
// A Program on it runs imported modules as usual until an allowance of source is spent. After that
// it runs one only for its data. An import that is passed on is followed from the text, and a
// function or class is taken for a library's: fixed, and with nothing known of what it does.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "evaluator/program.h"

namespace branchseed::evaluator {

class Skimmer final : public Loader {
 public:
  Skimmer(Loader& loader, const ModuleSource& home) : loader_(loader), home_(home) {}

  const ModuleSource* find(std::string_view name) override { return loader_.find(name); }
  const ModuleSource* locate(std::string_view name) override { return loader_.locate(name); }
  void read(const ModuleSource& located) override { loader_.read(located); }
  const ModuleSource* find_standard(std::string_view name) override {
    return loader_.find_standard(name);
  }

  // Of a module that has not been run. Nothing if it is to be run.
  std::optional<Value> attribute(Program& program, const Module& module, std::string_view name);
  // The class itself, if the value stands in for one; else the value.
  Value unfolded(Program& program, const Value& value);
  // For what its import changes in other modules. That has an allowance of its own.
  bool may_search(const ModuleSource& source);

 private:
  struct StandIn {
    Value value;
    const ModuleSource* home = nullptr;
    const ir::Define* definition = nullptr;
  };

  Value stand_in(const ModuleSource& home, const ir::Define& definition);
  std::optional<Value> unbound(Program& program, const ModuleSource& source, std::string_view name);

  Loader& loader_;
  const ModuleSource& home_;
  std::size_t run_bytes_ = 0;
  std::size_t searched_bytes_ = 0;
  std::map<std::string, StandIn> stand_ins_;  // By dotted name.
};

}  // namespace branchseed::evaluator
