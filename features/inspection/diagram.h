// A file's drawings in the languages of Graphviz and Mermaid. Where runs were recorded, an outcome
// that none took is marked "never".
#pragma once

#include <string>

#include "features/inspection/inspection.h"

namespace branchseed::inspection {

std::string as_dot(const FileView& file, bool is_recorded);
std::string as_mermaid(const FileView& file, bool is_recorded);

}  // namespace branchseed::inspection
