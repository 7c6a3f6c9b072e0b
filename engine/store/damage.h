// Bytes of a log that are no sound record. When the log is replaced they move to damaged/.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "engine/store/files.h"

namespace branchseed::store {

using Contexts = std::set<std::string, std::less<>>;

struct SetAside {
  std::string path;  // Empty if nothing was kept.
  std::size_t kept = 0;
  std::size_t dropped = 0;
};

// Copies the damaged bytes from `offset` on, but for the remains of records that still name one of
// the forgotten contexts. The file is a log, or one of damaged_files().
SetAside set_damage_aside(const std::string& store, const File& file, std::size_t offset,
                          const Contexts& forgotten);

std::vector<std::string> damaged_files(const std::string& store);

// Whether the remains of a record in the file name the context.
bool damage_names(const File& file, const std::string& context);

}  // namespace branchseed::store
