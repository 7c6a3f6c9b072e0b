// Seeds for many goals at once: on all cores, and within a budget.
#pragma once

#include "engine/analysis.h"
#include "features/inspection/inspection.h"

namespace branchseed::inspection {

// `entries` are those of the inspection's files, which must have been diagnosed.
void add_suggestions(Analysis& analysis, const std::vector<const Index::Entry*>& entries,
                     const pools::DynamicPools& recorded, const Request& request,
                     Inspection& inspection);

}  // namespace branchseed::inspection
