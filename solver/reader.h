// Python source to inputs: the reverse of spelling.h.
#pragma once

#include <optional>
#include <string_view>

#include "solver/input_factory.h"

namespace branchseed::solver {

// A test in the form of a seed's `setup` and `call`. Nothing if it has another form.
std::optional<Case> read_case(InputFactory& factory, std::string_view text);

// An expression whose names are all built in or the standard library's.
std::optional<Value> read_standard(InputFactory& factory, std::string_view text);

}  // namespace branchseed::solver
