// The spellings behind repr(), for code that formats values.
#pragma once

#include "value/value.h"

namespace branchseed {

// Python refuses to convert longer decimals, unless it is old or was told otherwise.
inline constexpr std::size_t kDecimalDigits = 4'300;

std::string decimal(const Int& value);  // Throws Unsupported past kDecimalDigits.
std::string float_repr(double value);
std::string hex_digits(std::uint64_t value, std::size_t width);  // Lower case, padded with zeros.
Text escape(char32_t c);                                         // \xNN, \uNNNN or \UNNNNNNNN.

}  // namespace branchseed
