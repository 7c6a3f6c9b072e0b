// Python's int: any size, with `//` and `%` that round toward minus infinity.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace branchseed {

// Arithmetic throws Unsupported past capacity::kIntBits. Divisors must not be zero, and shift
// counts and exponents not negative.
class Int {
 public:
  Int(std::int64_t value = 0) : small_(value) {}  // NOLINT: converts like a built-in integer.

  // Digits of that base only, after an optional minus: no prefix, blank or underscore.
  static std::optional<Int> parse(std::string_view digits, int base = 10);
  static Int truncate(double finite);

  // The value, if it fits in 64 bits.
  std::optional<std::int64_t> small() const { return big_ ? std::nullopt : std::optional(small_); }
  double to_double() const;  // Correctly rounded; infinite if too large.
  std::string to_string(int base = 10) const;
  int sign() const;
  std::size_t bit_length() const;

  Int floor_div(const Int& divisor) const;
  Int mod(const Int& divisor) const;
  Int pow(std::uint64_t exponent) const;
  Int abs() const;
  Int operator-() const;
  Int operator~() const;
  Int operator<<(std::size_t count) const;
  Int operator>>(std::size_t count) const;
  friend Int operator+(const Int& a, const Int& b);
  friend Int operator-(const Int& a, const Int& b);
  friend Int operator*(const Int& a, const Int& b);
  friend Int operator&(const Int& a, const Int& b);
  friend Int operator|(const Int& a, const Int& b);
  friend Int operator^(const Int& a, const Int& b);
  friend bool operator==(const Int& a, const Int& b);
  friend std::strong_ordering operator<=>(const Int& a, const Int& b);

  struct Big;  // Defined in integer.cc.

 private:
  std::int64_t small_;
  std::shared_ptr<const Big> big_;  // Set only where the value does not fit in small_.
};

}  // namespace branchseed
