// How a branch is named: by an id for programs, and by its text for people.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cfg/cfg.h"

namespace branchseed::cfg {

inline constexpr std::size_t kIdLength = 12;  // Hexadecimal digits.

// An id hashes the file, the function, the condition's syntax tree, and how many equal conditions
// of that function precede it. Stores keep ids, so a change to the hash orphans what they recorded.
// The branches must be in source order.
void assign_ids(const ir::Module& module, std::string_view file, std::span<Branch> branches);

// Python source without its comments and line breaks.
std::string one_line(std::string_view source);

}  // namespace branchseed::cfg
