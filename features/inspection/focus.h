// What a user means by FILE, FILE:FUNCTION, FILE:LINE, FILE:LINE:COLUMN or a branch id.
#pragma once

#include "features/inspection/inspection.h"

namespace branchseed::inspection {

struct Subject {
  std::string file;            // Absolute. Empty for the whole source.
  std::optional<Focus> focus;  // Nothing for whole files.
};

// A line means its decision, or else its function; see Request::any_line. Throws UsageError.
Subject find_subject(Analysis& analysis, const std::string& target, bool any_line);

}  // namespace branchseed::inspection
