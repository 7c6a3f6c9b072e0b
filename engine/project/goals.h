// The goals of a project's files, each worked out once; see pools/exemptions.h.
#pragma once

#include <map>
#include <vector>

#include "cfg/source_set.h"
#include "engine/system/interpreter.h"
#include "pools/exemptions.h"

namespace branchseed {

class Goals {
 public:
  explicit Goals(Loader& loader) : loader_(loader) {}

  const pools::Exemptions& exemptions(const SourceFile& file, cfg::BranchIndex branch) {
    std::vector<pools::Exemptions>& known = by_file_[&file];
    if (known.empty()) known = pools::exemptions(loader_, file.source, file.graphs, python_minor());
    return known[branch];
  }

  // The outcomes that are goals, true first.
  std::vector<bool> at(const SourceFile& file, cfg::BranchIndex branch) {
    std::vector<bool> outcomes;
    for (const bool outcome : {true, false}) {
      if (exemptions(file, branch)[outcome] == pools::Exemption::kNone) outcomes.push_back(outcome);
    }
    return outcomes;
  }

 private:
  Loader& loader_;
  std::map<const SourceFile*, std::vector<pools::Exemptions>> by_file_;
};

}  // namespace branchseed
