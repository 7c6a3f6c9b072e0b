// Text encodings. Each function raises as str.encode() or bytes.decode() does.
#pragma once

#include <string_view>

#include "value/value.h"

namespace branchseed::library {

Text encode(TextView text, std::string_view encoding, std::string_view errors = "strict");
Text decode(TextView bytes, std::string_view encoding, std::string_view errors = "strict");

// The name of an encoding or an error handler, or `fallback` if the argument was left out.
std::string name_argument(const Value& name, std::string_view fallback);

}  // namespace branchseed::library
