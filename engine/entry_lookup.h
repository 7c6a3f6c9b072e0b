// The function that a user means by an entry: FUNCTION or CLASS.METHOD, by itself or after
// "PACKAGE.MODULE:" or "FILE:". A class stands for its constructor.
#pragma once

#include <string>

#include "engine/analysis.h"

namespace branchseed {

struct FoundEntry {
  Project* project = nullptr;
  Entry entry;
};

// With an aim, it is looked for in the aim's file and in the modules that can be imported there;
// else in the whole source. Throws UsageError unless that gives just one function.
FoundEntry find_entry(Analysis& analysis, const std::string& text, const Aim* aim = nullptr);

}  // namespace branchseed
