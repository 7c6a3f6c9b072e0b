// The comparisons behind equals(), for code that orders or searches values.
#pragma once

#include <compare>

#include "value/value.h"
#include "value/walk.h"

namespace branchseed {

// Exact, whatever mix of bool, int and float. Unordered if either is NaN.
std::partial_ordering compare_numbers(const Value& a, const Value& b);

// `a is b or a == b`, as containers compare their elements. Two NaNs throw Unsupported, since a
// float has no identity here.
bool equal_elements(const Value& a, const Value& b);
bool equal_elements(const Value& a, const Value& b, Walk& walk);

}  // namespace branchseed
