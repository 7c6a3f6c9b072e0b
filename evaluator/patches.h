// What a module's import does to other modules, read from the source.
//
// The evaluator runs a module only when a name is read from it. Python also runs the packages
// around it, and what is imported only for its effects, and those may change what is read.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "extractor/loader.h"

namespace branchseed::evaluator {

struct Patch {
  const ModuleSource* target;
  std::string name;  // Of a global or a class attribute.
};

// The changes that such modules make when `imported` is imported.
std::vector<Patch> patches_on_import(Loader& loader, const ModuleSource& imported,
                                     const std::function<bool(const ModuleSource&)>& may_search);

}  // namespace branchseed::evaluator
