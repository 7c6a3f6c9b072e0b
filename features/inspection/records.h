// A file's dynamic pools as text, with each operand beside the source that computed it.
#pragma once

#include <span>

#include "cfg/source_set.h"
#include "features/inspection/inspection.h"
#include "pools/dynamic_pool.h"

namespace branchseed::inspection {

struct Selection {
  const std::vector<std::string>& contexts;
  const std::optional<std::string>& context;  // As in Request.
  bool every_context = false;
  std::size_t taken = 0;  // Outcomes in the whole inspection, which share its room for records.
};

void add_records(const SourceFile& file, const pools::DynamicPools& recorded,
                 const Selection& selection, std::span<BranchView> branches);

}  // namespace branchseed::inspection
