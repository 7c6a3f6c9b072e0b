// The source of the standard library, where the Python that we were installed with has it.
//
// The evaluator reads its pure modules as it reads the project's, and so follows an input through
// `ipaddress` or `shlex` without a model of our own. Python is not started for this.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "extractor/loader.h"

namespace branchseed {

class StandardLibrary final : public Loader {
 public:
  const ModuleSource* find(std::string_view name) override;

 private:
  struct File {
    std::unique_ptr<const ir::Module> tree;
    ModuleSource source;
  };
  std::map<std::string, File, std::less<>> files_;
};

}  // namespace branchseed
