// Branch distance: how far an evaluation's operands were from giving the other outcome.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "value/value.h"

namespace branchseed::pools {

enum class Relation : std::uint8_t {
  kOther,
  kTruth,
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kGreater,
  kGreaterEqual,
  kIn,
  kNotIn,
  kStartsWith,
  kEndsWith,
};

// From an operator's class in Python's `ast` ("Eq", "NotIn"), "startswith", "endswith" or "truth".
Relation relation_named(std::string_view name);

// `relations` has one element, or one for each link of a chained comparison; `operands` are laid
// out as in an Observation. Always positive and finite, and 1 where the operands give no hint.
double distance_to_flip(std::span<const Relation> relations, std::span<const Value> operands,
                        bool outcome);

}  // namespace branchseed::pools
