// A regular expression in Python's syntax, as a small tree.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "value/value.h"

namespace branchseed::regex {

// The values of re.IGNORECASE and the rest.
inline constexpr std::uint32_t kIgnoreCase = 2;
inline constexpr std::uint32_t kLocale = 4;
inline constexpr std::uint32_t kMultiline = 8;
inline constexpr std::uint32_t kDotAll = 16;
inline constexpr std::uint32_t kUnicode = 32;
inline constexpr std::uint32_t kVerbose = 64;
inline constexpr std::uint32_t kAscii = 256;

inline constexpr std::size_t kUnbounded = std::numeric_limits<std::uint32_t>::max();

// The characters that one position accepts. Ignoring case is already spelled out in the ranges.
struct CharSet {
  std::vector<std::pair<char32_t, char32_t>> ranges;  // Inclusive.
  Text classes;                                       // Some of the letters dDsSwW.
  bool negated = false;
  bool unicode = false;  // Whether the classes reach beyond ASCII.

  bool contains(char32_t c) const;
  void add_other_cases();
};

enum class Op : std::uint8_t {
  kSequence,
  kSet,
  kAlternation,
  kRepeat,
  kGroup,
  kAtomic,
  kAhead,
  kBehind,
  kBackreference,
  kConditional,  // Its children are what to match if the group took part, and if it did not.
  kStart,
  kEnd,        // `$`, which also holds before a final newline.
  kEndOfText,  // \Z.
  kBoundary,
};

struct Node {
  Op op = Op::kSequence;
  std::vector<Node> children;
  CharSet set;
  std::uint32_t flags = 0;  // Those in force here.
  std::size_t group = 0;    // Of kGroup, kBackreference and kConditional.
  std::size_t min = 0;      // Of kRepeat, as are max and lazy.
  std::size_t max = 0;
  bool lazy = false;
  bool negated = false;  // Of kAhead, kBehind and kBoundary.

  // Bounds on the length of what it matches, up to kUnbounded.
  std::size_t shortest = 0;
  std::size_t longest = 0;
};

struct Tree {
  Node root;
  std::uint32_t flags = 0;  // As Pattern.flags gives them.
  std::vector<Text> names;  // One per group, group 0 included. Empty for an unnamed group.

  std::size_t groups() const { return names.size() - 1; }
  std::optional<std::size_t> group_named(TextView name) const;
};

// Throws Raised where re.compile does, and Unsupported where Python's versions disagree.
Tree parse(TextView pattern, bool bytes, std::uint32_t flags);

}  // namespace branchseed::regex
