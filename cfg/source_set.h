// The parsed files of a project, as the solver reads them.
#pragma once

#include <string>

#include "cfg/call_graph.h"
#include "extractor/loader.h"

namespace branchseed {

struct SourceFile {
  std::string path;  // Relative to the source folder, with forward slashes.
  ModuleSource source;
  cfg::ModuleGraphs graphs;

  // Built on first use, so a file serves one thread at a time, as its graphs do.
  const cfg::CallGraph& calls() const {
    if (!call_graph) call_graph = std::make_unique<cfg::CallGraph>(graphs);
    return *call_graph;
  }
  mutable std::unique_ptr<const cfg::CallGraph> call_graph;
};

class SourceSet : public Loader {
 public:
  // The file of a module that find() returned and that has source. It lives as long as the set.
  virtual const SourceFile& file_of(const ModuleSource& source) = 0;
};

}  // namespace branchseed
