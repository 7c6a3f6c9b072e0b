// Numbers to and from their text, whatever the locale.
#pragma once

#include <string>

#include "value/value.h"

namespace branchseed::library {

// int() and float() of a str, bytes or bytearray. Both raise ValueError. The base may be 0.
Int parse_int(const Value& text, int base);
double parse_float(const Value& text);
double parse_hex_float(const Text& text);  // float.fromhex().

// The nearest float to a numeral that is known to be well formed.
double read_float(const std::string& numeral);

// A finite float as printf's 'e' or 'f' writes it.
std::string write_float(double value, char style, int precision);

}  // namespace branchseed::library
