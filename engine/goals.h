// The goals of a project's files, each worked out once; see cfg/goals.h.
#pragma once

#include <map>
#include <vector>

#include "cfg/goals.h"
#include "engine/project/interpreter.h"
#include "engine/source_set.h"

namespace branchseed {

class Goals {
 public:
  explicit Goals(Loader& loader) : loader_(loader) {}

  const cfg::Exemptions& exemptions(const SourceFile& file, cfg::BranchIndex branch) {
    std::vector<cfg::Exemptions>& known = by_file_[&file];
    if (known.empty()) known = cfg::exemptions(loader_, file.source, file.graphs, python_minor());
    return known[branch];
  }

  // The outcomes that are goals, true first.
  std::vector<bool> at(const SourceFile& file, cfg::BranchIndex branch) {
    std::vector<bool> outcomes;
    for (const bool outcome : {true, false}) {
      if (exemptions(file, branch)[outcome] == cfg::Exemption::kNone) outcomes.push_back(outcome);
    }
    return outcomes;
  }

 private:
  Loader& loader_;
  std::map<const SourceFile*, std::vector<cfg::Exemptions>> by_file_;
};

}  // namespace branchseed
