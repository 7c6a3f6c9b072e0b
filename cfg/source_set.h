// The parsed files of a project, as the solver reads them.
#pragma once

#include <string>

#include "cfg/cfg.h"
#include "extractor/loader.h"

namespace branchseed {

struct SourceFile {
  std::string path;  // Relative to the source folder, with forward slashes.
  ModuleSource source;
  cfg::ModuleGraphs graphs;
};

class SourceSet : public Loader {
 public:
  // The file of a module that find() returned and that has source. It lives as long as the set.
  virtual const SourceFile& file_of(const ModuleSource& source) = 0;
  // Finds the source of the standard library.
  virtual Loader& standard_library() = 0;
};

}  // namespace branchseed
