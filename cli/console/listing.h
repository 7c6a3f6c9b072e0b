// What `show` prints for people.
#pragma once

#include "cli/console/terminal.h"
#include "features/inspection/inspection.h"

namespace branchseed::cli {

// "7 of 12 outcomes taken (58%)".
std::string as_text(const inspection::Tally& tally);

// A row for each file.
void list_files(const inspection::Inspection& inspection, Terminal& terminal);
// The focus of the first file, with notes under each of its branches.
void list_source(const inspection::Inspection& inspection, Terminal& terminal);
// The outcomes that were never taken, the most promising first.
void list_uncovered(const inspection::Inspection& inspection, Terminal& terminal);

}  // namespace branchseed::cli
