// format(), and the parts that it shares with str.format() and the % operator.
#pragma once

#include <optional>

#include "value/value.h"

namespace branchseed::library {

// [[fill]align][sign][#][0][width][grouping][.precision][type]. A zero stands for a missing part.
struct FormatSpec {
  char32_t fill = ' ';
  char32_t align = 0;
  char32_t sign = 0;
  bool alternate = false;
  std::size_t width = 0;
  char32_t grouping = 0;
  std::optional<std::size_t> precision;
  char32_t type = 0;
};

Text format_text(TextView text, const FormatSpec& spec);
Text format_int(const Int& value, const FormatSpec& spec);  // A precision is the fewest digits.
Text format_float(double value, const FormatSpec& spec);

Text format_value(const Value& value, TextView spec);
Text convert(const Value& value, char32_t conversion);  // By 's', 'r' or 'a'.
Value percent_format(const Value& pattern, const Value& values);

// The number that the ASCII digits at the start spell, if there are any. Removes them.
std::optional<std::size_t> take_count(TextView& rest);

// Removes the first character and returns it, if it is one of the choices. Otherwise returns zero.
char32_t take_one_of(TextView& rest, TextView choices);

}  // namespace branchseed::library
