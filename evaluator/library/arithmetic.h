// Operators on bools, ints and floats. Every operand is_number(), or is_integral() for a shift.
#pragma once

#include "value/value.h"

namespace branchseed::library::arithmetic {

Value true_divide(const Value& a, const Value& b);
Value floor_divide(const Value& a, const Value& b);
Value modulo(const Value& a, const Value& b);
Value power(const Value& base, const Value& exponent);
Value shift_left(const Value& a, const Value& count);
Value shift_right(const Value& a, const Value& count);

Int modular_power(const Int& base, const Int& exponent, const Int& modulus);
Int to_int(double value);  // Truncates. Raises for an infinity or a NaN.
Value round(const Value& number, std::int64_t digits);

}  // namespace branchseed::library::arithmetic
