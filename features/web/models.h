// A project whose web frameworks are replaced by their models, which are Python in models/.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>

#include "cfg/source_set.h"
#include "evaluator/models.h"
#include "evaluator/program.h"

namespace branchseed::web {

// Generated from models/ by the build.
std::span<const evaluator::ModelText> model_texts();

// Whether the module imports a framework that has routes.
bool imports_framework(const ir::Module& module);
// Whether the text may import one, which is cheaper to tell.
bool mentions_framework(std::string_view text);

class ModelledProject final : public SourceSet {
 public:
  explicit ModelledProject(SourceSet& project) : project_(project) {}

  // Tells the program which modules are models. Call it before the program imports anything.
  void introduce(evaluator::Program& program);

  const ModuleSource* find(std::string_view name) override;
  const SourceFile& file_of(const ModuleSource& source) override {
    return project_.file_of(source);
  }
  const ModuleSource* find_standard(std::string_view name) override {
    return project_.find_standard(name);
  }

 private:
  struct Model {
    std::unique_ptr<const ir::Module> tree;
    ModuleSource source;
  };

  SourceSet& project_;
  std::map<std::string, Model, std::less<>> models_;
};

}  // namespace branchseed::web
