// The goals of a project's files, each worked out once; see pools/exemptions.h.
#pragma once

#include <map>
#include <vector>

#include "engine/system/interpreter.h"
#include "pools/exemptions.h"
#include "solver/seeder.h"

namespace branchseed {

class Goals {
 public:
  explicit Goals(Loader& loader) : loader_(loader) {}

  const pools::Exemptions& exemptions(const SourceFile& file, cfg::BranchIndex branch) {
    std::vector<pools::Exemptions>& known = by_file_[&file];
    if (known.empty()) known = pools::exemptions(loader_, file.source, file.graphs, python_minor());
    return known[branch];
  }

  // Of one branch, true first; and of all in a scope, in source order.
  std::vector<Target> at(const SourceFile& file, cfg::BranchIndex branch) {
    std::vector<Target> goals;
    for (const bool outcome : {true, false}) {
      if (exemptions(file, branch)[outcome] != pools::Exemption::kNone) continue;
      goals.push_back({&file, file.graphs.branches[branch].decision, branch, outcome});
    }
    return goals;
  }
  std::vector<Target> in(const SourceFile& file, const ir::Scope& scope) {
    std::vector<Target> goals;
    for (const cfg::BranchIndex branch : file.graphs.graph(scope).branches()) {
      for (const Target& goal : at(file, branch)) goals.push_back(goal);
    }
    return goals;
  }

 private:
  Loader& loader_;
  std::map<const SourceFile*, std::vector<pools::Exemptions>> by_file_;
};

}  // namespace branchseed
