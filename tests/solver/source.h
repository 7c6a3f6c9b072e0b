// One module from a text.
#pragma once

#include "cfg/source_set.h"
#include "extractor/syntax/parse.h"

namespace branchseed {

class OneFile final : public SourceSet {
 public:
  explicit OneFile(std::string_view text) : module_(parse(text)) {
    file.path = "m.py";
    file.source = {"m", false, module_.get()};
    file.graphs = cfg::build(*module_, file.path);
  }

  const ModuleSource* find(std::string_view name) override {
    return name == "m" ? &file.source : nullptr;
  }
  const ModuleSource* find_standard(std::string_view /*name*/) override { return nullptr; }
  const SourceFile& file_of(const ModuleSource& /*source*/) override { return file; }

  SourceFile file;

 private:
  std::unique_ptr<const ir::Module> module_;
};

}  // namespace branchseed
