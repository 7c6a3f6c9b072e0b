// The constants of the standard modules that the library itself models.
#pragma once

#include "value/value.h"

namespace branchseed::library {

std::optional<Value> standard_constant(std::string_view dotted_name);

inline constexpr std::string_view kKeywords =
    "False None True and as assert async await break class continue def del elif else except "
    "finally for from global if import in is lambda nonlocal not or pass raise return try while "
    "with yield";

}  // namespace branchseed::library
