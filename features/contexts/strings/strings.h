// The string literals that a statement tests a value against, as python-string-extractor lists
// them. No path is followed and no name resolved: that is what seeds are for.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace branchseed::strings {

// In the order of a collapsed list.
enum class Kind : std::uint8_t { kFull, kPrefix, kSuffix, kFragment };

std::string_view name(Kind kind);  // "FULL", "PREFIX", "SUFFIX" or "FRAGMENT".

struct Pair {
  Kind kind = Kind::kFull;
  std::string text;  // UTF-8, with a lone surrogate as three bytes.
  auto operator<=>(const Pair&) const = default;
};

struct Result {
  enum class Status : std::uint8_t { kRead, kIgnored, kError };
  Status status = Status::kRead;
  // Without repeats: suffixes, prefixes, fragments, then full strings, each in source order.
  std::vector<Pair> pairs;
  std::string error;
};

// Of one or more statements in UTF-8. A header needs no block, and a clause no statement before it.
Result of_statement(std::string_view source);

// A file's lines. Each statement is parsed when it is first asked for, and by itself, so a syntax
// error costs no other.
class Lines {
 public:
  explicit Lines(std::string_view bytes);  // In any encoding that they declare.
  ~Lines();

  // Counting from 1. A statement's first line stands for all of it, but not for its indented
  // block; a later one, for what is written or begins on it.
  Result at(std::int64_t line);

  struct State;

 private:
  std::unique_ptr<State> state_;
};

// Without repeats, by kind, first seen first.
std::vector<Pair> collapse(std::vector<Pair> pairs);

}  // namespace branchseed::strings
