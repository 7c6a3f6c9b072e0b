// The `re` module, for the library's registry.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "evaluator/library/library.h"
#include "value/value.h"

namespace branchseed::regex {

// re.match, re.Pattern.match, re.Match.group and the rest.
std::span<const library::Primitive> primitives();

// A flag by its dotted name, such as "re.I", as a plain int.
std::optional<Value> constant(std::string_view dotted_name);

}  // namespace branchseed::regex
