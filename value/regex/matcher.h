// Matching with Python's semantics, by translating a tree to PCRE2.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "value/regex/tree.h"

namespace branchseed::regex {

enum class Mode : std::uint8_t { kMatch, kFullMatch, kSearch };

struct Span {
  std::size_t start = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - start; }
};

struct Captures {
  std::vector<std::optional<Span>> groups;  // Group 0 is the whole match.
  std::size_t last = 0;                     // The group that closed last, or 0.

  Span whole() const { return *groups.front(); }
};

// Immutable, and so safe to share between threads.
class Regex {
 public:
  // Throws as parse() does.
  static std::shared_ptr<const Regex> compile(const Text& pattern, bool bytes, std::uint32_t flags);

  Regex(Text pattern, bool bytes, std::uint32_t flags);

  const Text& pattern() const { return pattern_; }
  bool bytes() const { return bytes_; }
  const Tree& tree() const { return tree_; }

  // Both throw Unsupported past capacity::kRegexMatchSteps, and where Python might answer
  // otherwise. With `advance`, an empty match at `pos` does not count.
  std::optional<Captures> run(TextView subject, Mode mode, std::size_t pos = 0,
                              bool advance = false) const;
  // The matches that finditer gives, up to `most`.
  std::vector<Captures> all(TextView subject, std::size_t pos = 0,
                            std::size_t most = kUnbounded) const;

 private:
  struct Program;

  Text pattern_;
  bool bytes_;
  Tree tree_;
  std::shared_ptr<const Program> program_;
};

}  // namespace branchseed::regex
