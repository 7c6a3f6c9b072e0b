// Bytes and code points, below from_utf8() and to_utf8().
#pragma once

#include "value/value.h"

namespace branchseed {

struct Utf8Sequence {
  std::optional<char32_t> code;  // Nothing if the sequence is invalid.
  std::size_t length;            // If so, of its longest start that could be valid; at least 1.
};

// The first sequence of `bytes`, which must not be empty.
Utf8Sequence next_utf8(std::string_view bytes, bool surrogates);

// One element to a byte and back, without any decoding.
Text widen(std::string_view bytes);
std::string narrow(TextView bytes);

}  // namespace branchseed
