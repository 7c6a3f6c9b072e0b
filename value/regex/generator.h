// Subjects that a pattern matches, and near misses that it does not. All are checked by matching.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "value/capacity.h"
#include "value/regex/matcher.h"

namespace branchseed::regex {

// What one group should capture. Group 0 is the whole match.
struct Wish {
  enum class Want : std::uint8_t { kAbsent, kPresent, kFilled, kText, kLength };

  std::size_t group = 0;
  Want want = Want::kPresent;  // kFilled is present and not empty.
  Text text;
  std::size_t length = 0;

  bool met(TextView subject, const Captures& captures) const;
};

struct Request {
  Mode mode = Mode::kFullMatch;
  Text before;  // Every subject starts with this, and matching starts after it.
  Text like;    // Followed for as long as the pattern allows.
  std::vector<Wish> wishes;
  // Texts for other groups, used if those take part. Unlike wishes, they are not checked.
  std::vector<Wish> habits;
  std::size_t limit = capacity::kRegexSamples;
};

// The shortest readable subject first, then one for each other alternative and optional part.
std::vector<Text> fitting(const Regex& regex, const Request& request);

// Small edits of `like`, and of a fitting subject, that leave no match. Wishes play no part.
std::vector<Text> near_misses(const Regex& regex, const Request& request);

// Regex::run, but nothing where that throws.
std::optional<Captures> try_run(const Regex& regex, TextView subject, Mode mode, std::size_t pos);

}  // namespace branchseed::regex
