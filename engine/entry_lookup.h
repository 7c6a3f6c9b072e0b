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

// Both throw UsageError unless they find just one function. This looks in the whole source.
FoundEntry find_entry(Analysis& analysis, const std::string& text);
// This looks in the aim's file and in the modules that can be imported there, and changes nothing
// outside the aim's workspace. An empty text means the branch's own function.
Entry find_entry(const std::string& text, const Aim& aim);

}  // namespace branchseed
