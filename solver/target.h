// What a user means by FILE:LINE, FILE:LINE:COLUMN or a branch id.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "solver/seeder.h"

namespace branchseed {

// Either an id, or the rest.
struct TargetName {
  std::string id;
  std::string file;
  std::uint32_t line = 0;
  std::optional<std::uint32_t> column;
};

// Both throw UsageError. The outcome is left for the caller to set.
TargetName parse_target(std::string_view text);
Target find_target(const SourceFile& file, const TargetName& name);

// The outcome of one branch that amounts to the target's. Throws UsageError if it has several.
cfg::Outcome single_outcome(const Target& target);

}  // namespace branchseed
