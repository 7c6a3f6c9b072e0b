// How the evaluator finds the project's modules.
#pragma once

#include <string>
#include <string_view>

#include "extractor/ir.h"

namespace branchseed {

struct ModuleSource {
  std::string name;  // Dotted.
  bool is_package = false;
  const ir::Module* module = nullptr;   // Null for a namespace package, and until it is read.
  const ir::Names* changing = nullptr;  // If the loader has it; see evaluator::changing_names().
};

class Loader {
 public:
  virtual ~Loader() = default;

  // The module with that absolute dotted name, or null if it is not the project's. The result lives
  // as long as the loader.
  virtual const ModuleSource* find(std::string_view name) = 0;

  // Most modules that are imported are never looked into, so finding one can take two steps.
  virtual const ModuleSource* locate(std::string_view name) { return find(name); }
  virtual void read(const ModuleSource& /*located*/) {}

  // The same for the source of the standard library.
  virtual const ModuleSource* find_standard(std::string_view name) = 0;
};

}  // namespace branchseed
