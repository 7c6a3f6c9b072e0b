// The names that `\N{...}` takes.
#pragma once

#include <optional>
#include <string>

namespace branchseed::syntax {

// By a Unicode name or alias, in upper case.
std::optional<char32_t> named_character(const std::string& name);

}  // namespace branchseed::syntax
