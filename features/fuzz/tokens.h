// The byte strings of a dictionary, with the evidence by which they are ranked.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "value/value.h"

namespace branchseed::fuzz {

// What each sort of evidence is worth, from 0 to 1.
namespace worth {
inline constexpr double kCompared = 1.0;  // A condition, a search or a table wants just this.
inline constexpr double kRecorded = 0.95;
inline constexpr double kInverted = 0.9;  // An input in which the compared value does not show.
inline constexpr double kPattern = 0.8;
inline constexpr double kKey = 0.6;  // Of something that an input may have been parsed into.
inline constexpr double kWholeInput = 0.5;
inline constexpr double kPassed = 0.4;  // As in `self.expect("BEGIN")`.
inline constexpr double kEcho = 0.1;    // A recorded operand that came out of the call's arguments.
}  // namespace worth

struct Evidence {
  double worth = 0;
  std::string place;  // "cart.py:12, recorded".
  bool is_whole_input = false;

  Evidence times(double factor) const { return {worth * factor, place, is_whole_input}; }
};

struct Token {
  std::string bytes;
  Evidence evidence;  // The best.
  std::size_t uses = 0;
  std::size_t order = 0;
};

// How the code may read its input, besides as UTF-8 and decimal digits.
struct Readings {
  bool binary_numbers = false;
  bool wide_text = false;  // As Atheris's FuzzedDataProvider does.
};

class Tokens {
 public:
  Tokens() = default;
  explicit Tokens(Readings readings) : readings_(readings) {}

  // Text, bytes and numbers; a container's items or keys; an enum's values; what fits a pattern.
  // Returns whether the value had any.
  bool add(const Value& value, const Evidence& evidence);
  void merge(const Tokens& other);

  // The best first.
  std::vector<Token> ranked() const;

 private:
  bool add(const Value& value, const Evidence& evidence, int depth);
  bool add_text(const Value& text, const Evidence& evidence);
  bool add_number(const Value& number, const Evidence& evidence);
  bool add_object(const Value& object, const Evidence& evidence, int depth);
  void add_bytes(const std::string& bytes, const Evidence& evidence, std::size_t uses = 1);

  Readings readings_;
  std::map<std::string, Token> tokens_;
};

// Bytes as they are, and text as UTF-8.
std::string bytes_of(const Value& text);

}  // namespace branchseed::fuzz
