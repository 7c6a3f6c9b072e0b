// The operators that other primitives are built from.
#pragma once

#include "value/value.h"

namespace branchseed::library {

Value add(const Value& a, const Value& b);
Value multiply(const Value& a, const Value& b);
Value get_item(const Value& container, const Value& key);

// A position in a sequence, counted from the end if negative. Raises IndexError.
std::size_t index_argument(const Value& index, std::size_t length);

// What bytes() makes of bytes or of an iterable of ints.
Text to_bytes(const Value& source);

void extend(const Value& list, const Value& iterable);  // Of a list or a bytearray.

// dict.update() with a dict or an iterable of pairs.
void update_dict(const Value& dict, const Value& source);

enum class SetOperation : std::uint8_t { kUnion, kIntersection, kDifference, kSymmetric };
void update_set(SetOperation operation, const Value& set, const Value& iterable);

}  // namespace branchseed::library
