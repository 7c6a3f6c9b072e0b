// Order and membership.
#pragma once

#include <compare>
#include <vector>

#include "value/value.h"

namespace branchseed::library {

// What <, <=, > and >= rest on. Raises TypeError for values that have no order.
std::partial_ordering order(const Value& a, const Value& b);

// Stable, in either direction. Throws Unsupported if the order is only partial.
std::vector<Value> sorted(std::vector<Value> items, bool reverse);

bool contains(const Value& container, const Value& item);

// A set, a frozenset, or a dict's keys or items.
bool is_set_like(const Value& value);

// The key by which a set looks an item up: a set stands for the equal frozenset.
Value set_key(const Value& item);

// What a text searches for: text of its own sort, or one byte given as an int.
Text needle_argument(const Value& haystack, const Value& needle);

}  // namespace branchseed::library
