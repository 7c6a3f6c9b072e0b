// The nearest boolean, number or string that a JSON schema allows. An unknown asks for a new one.
#pragma once

#include <cstddef>
#include <string_view>

#include "value/value.h"

namespace branchseed::web {

Value fit_boolean(const Value& value);
Value fit_number(const Value& value, const Value& schema, bool is_integer);
Value fit_string(const Value& value, const Value& schema);

// `least` and `most` are the keywords that bound it.
std::size_t fit_length(std::size_t length, const Value& schema, std::string_view least,
                       std::string_view most);

}  // namespace branchseed::web
