#include "value/integer.h"

#include <algorithm>
#include <bit>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <limits>

#include "value/capacity.h"
#include "value/characters.h"
#include "value/value.h"

namespace branchseed {
namespace {

using Wide = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                           boost::multiprecision::et_off>;
using Limits = std::numeric_limits<std::int64_t>;

[[noreturn]] void too_large() { throw Unsupported{"an integer that large"}; }

std::size_t bits(const Wide& value) {
  return value.is_zero() ? 0 : boost::multiprecision::msb(boost::multiprecision::abs(value)) + 1;
}

std::uint64_t magnitude(std::int64_t value) {
  const auto raw = static_cast<std::uint64_t>(value);
  return value < 0 ? 0 - raw : raw;
}

}  // namespace

struct Int::Big {
  Wide value;

  static Wide widen(const Int& n) { return n.big_ ? n.big_->value : Wide(n.small_); }

  static Int narrow(Wide value) {
    if (value >= Limits::min() && value <= Limits::max()) return value.convert_to<std::int64_t>();
    if (bits(value) > capacity::kIntBits) too_large();
    Int result;
    result.big_ = std::make_shared<const Big>(Big{std::move(value)});
    return result;
  }
};

std::optional<Int> Int::parse(std::string_view digits, int base) {
  const bool negative = digits.starts_with('-');
  if (negative) digits.remove_prefix(1);
  const auto invalid = [base](char c) { return ascii::digit_value(c) >= base; };
  if (digits.empty() || std::ranges::any_of(digits, invalid)) return std::nullopt;
  Int result;
  for (const char c : digits) result = result * base + ascii::digit_value(c);
  return negative ? -result : result;
}

Int Int::truncate(double finite) {
  if (std::abs(finite) < 0x1p63) return static_cast<std::int64_t>(finite);
  int exponent = 0;
  const auto mantissa = static_cast<std::int64_t>(std::ldexp(std::frexp(finite, &exponent), 53));
  return Int(mantissa) << static_cast<std::size_t>(exponent - 53);
}

double Int::to_double() const {
  if (!big_) return static_cast<double>(small_);
  // Keep the top 64 bits and fold the rest into the lowest, so that the hardware rounds once.
  const Wide size = boost::multiprecision::abs(big_->value);
  const std::size_t dropped = bits(size) - 64;
  auto top = (size >> dropped).convert_to<std::uint64_t>();
  if (boost::multiprecision::lsb(size) < dropped) top |= 1;
  return sign() * std::ldexp(static_cast<double>(top), static_cast<int>(dropped));
}

std::string Int::to_string(int base) const {
  if (base == 10) return big_ ? big_->value.str() : std::to_string(small_);
  std::string digits;
  Wide rest = boost::multiprecision::abs(Big::widen(*this));
  do {
    digits += "0123456789abcdefghijklmnopqrstuvwxyz"[(rest % base).convert_to<int>()];
    rest /= base;
  } while (!rest.is_zero());
  if (sign() < 0) digits += '-';
  std::ranges::reverse(digits);
  return digits;
}

int Int::sign() const { return big_ ? big_->value.sign() : (small_ > 0) - (small_ < 0); }

std::size_t Int::bit_length() const {
  return big_ ? bits(big_->value) : static_cast<std::size_t>(std::bit_width(magnitude(small_)));
}

Int Int::floor_div(const Int& divisor) const {
  if (divisor == -1) return -*this;
  const bool opposite = sign() * divisor.sign() < 0;
  if (!big_ && !divisor.big_) {
    return small_ / divisor.small_ - (opposite && small_ % divisor.small_ != 0 ? 1 : 0);
  }
  Wide quotient;
  Wide remainder;
  boost::multiprecision::divide_qr(Big::widen(*this), Big::widen(divisor), quotient, remainder);
  if (opposite && !remainder.is_zero()) --quotient;
  return Big::narrow(std::move(quotient));
}

Int Int::mod(const Int& divisor) const {
  if (divisor == -1) return 0;
  const Int remainder = !big_ && !divisor.big_
                            ? Int(small_ % divisor.small_)
                            : Big::narrow(Big::widen(*this) % Big::widen(divisor));
  return remainder.sign() * divisor.sign() < 0 ? remainder + divisor : remainder;
}

Int Int::pow(std::uint64_t exponent) const {
  Int result = 1;
  for (Int square = *this; exponent != 0; exponent >>= 1) {
    if ((exponent & 1) != 0) result = result * square;
    if (exponent > 1) square = square * square;
  }
  return result;
}

Int Int::abs() const { return sign() < 0 ? -*this : *this; }
Int Int::operator-() const { return 0 - *this; }
Int Int::operator~() const { return -1 - *this; }

Int Int::operator<<(std::size_t count) const {
  if (sign() == 0) return 0;
  if (count > capacity::kIntBits) too_large();
  if (bit_length() + count < 63) return small_ * (std::int64_t{1} << count);
  return Big::narrow(Big::widen(*this) * (Wide(1) << count));
}

Int Int::operator>>(std::size_t count) const {
  if (count >= bit_length()) return sign() < 0 ? -1 : 0;
  if (!big_) return small_ >> count;
  // Only magnitudes are shifted: Boost's releases disagree on how a negative number rounds.
  if (sign() < 0) return ~(~*this >> count);
  return Big::narrow(big_->value >> count);
}

Int operator+(const Int& a, const Int& b) {
  std::int64_t sum = 0;
  if (!a.big_ && !b.big_ && !__builtin_add_overflow(a.small_, b.small_, &sum)) return sum;
  return Int::Big::narrow(Int::Big::widen(a) + Int::Big::widen(b));
}

Int operator-(const Int& a, const Int& b) {
  std::int64_t rest = 0;
  if (!a.big_ && !b.big_ && !__builtin_sub_overflow(a.small_, b.small_, &rest)) return rest;
  return Int::Big::narrow(Int::Big::widen(a) - Int::Big::widen(b));
}

Int operator*(const Int& a, const Int& b) {
  std::int64_t product = 0;
  if (!a.big_ && !b.big_ && !__builtin_mul_overflow(a.small_, b.small_, &product)) return product;
  return Int::Big::narrow(Int::Big::widen(a) * Int::Big::widen(b));
}

Int operator&(const Int& a, const Int& b) {
  if (!a.big_ && !b.big_) return a.small_ & b.small_;
  return Int::Big::narrow(Int::Big::widen(a) & Int::Big::widen(b));
}

Int operator|(const Int& a, const Int& b) {
  if (!a.big_ && !b.big_) return a.small_ | b.small_;
  return Int::Big::narrow(Int::Big::widen(a) | Int::Big::widen(b));
}

Int operator^(const Int& a, const Int& b) {
  if (!a.big_ && !b.big_) return a.small_ ^ b.small_;
  return Int::Big::narrow(Int::Big::widen(a) ^ Int::Big::widen(b));
}

bool operator==(const Int& a, const Int& b) { return std::is_eq(a <=> b); }

std::strong_ordering operator<=>(const Int& a, const Int& b) {
  if (!a.big_ && !b.big_) return a.small_ <=> b.small_;
  return Int::Big::widen(a).compare(Int::Big::widen(b)) <=> 0;
}

}  // namespace branchseed
