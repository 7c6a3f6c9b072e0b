#include "evaluator/library/punycode.h"

#include <algorithm>
#include <set>

#include "evaluator/library/arguments.h"
#include "value/characters.h"

namespace branchseed::library {
namespace {

constexpr TextView kDigits = U"abcdefghijklmnopqrstuvwxyz0123456789";
constexpr std::int64_t kBase = 36;
constexpr std::int64_t kFirstBias = 72;
constexpr char32_t kFirstExtended = 0x80;

// A digit below this one ends a number.
std::int64_t threshold(std::int64_t place, std::int64_t bias) {
  return std::clamp<std::int64_t>(kBase * (place + 1) - bias, 1, 26);
}

std::int64_t adapt(std::int64_t delta, std::int64_t length, bool first) {
  delta /= first ? 700 : 2;
  delta += delta / length;
  std::int64_t bias = 0;
  for (; delta > 455; delta /= kBase - 1) bias += kBase;
  return bias + kBase * delta / (delta + 38);
}

void write_number(Text& out, std::int64_t number, std::int64_t bias) {
  for (std::int64_t place = 0; number >= threshold(place, bias); ++place) {
    const std::int64_t least = threshold(place, bias);
    out += kDigits[static_cast<std::size_t>(least + (number - least) % (kBase - least))];
    number = (number - least) / (kBase - least);
  }
  out += kDigits[static_cast<std::size_t>(number)];
}

// Python 3.13 raises a subclass.
[[noreturn]] void malformed() { fail("UnicodeError", "the bytes are not Punycode"); }

std::int64_t take_number(TextView& rest, std::int64_t bias) {
  std::int64_t number = 0;
  for (std::int64_t place = 0, weight = 1;; weight *= kBase - threshold(place++, bias)) {
    if (rest.empty()) malformed();
    if (weight > std::int64_t{1} << 48) unsupported("a number that large in Punycode");
    const auto digit = static_cast<std::int64_t>(kDigits.find(ascii::lower(rest.front())));
    if (digit < 0) unsupported("a stray character in Punycode, on which versions differ");
    rest.remove_prefix(1);
    number += digit * weight;
    if (digit < threshold(place, bias)) return number;
  }
}

}  // namespace

Text encode_punycode(TextView text) {
  Text out;
  std::set<char32_t> extended;
  for (const char32_t c : text) {
    if (c < kFirstExtended) {
      out += c;
    } else {
      extended.insert(c);
    }
  }
  check_work(text.size(), extended.size());
  const std::int64_t basic = std::ssize(out);
  if (basic > 0) out += '-';
  std::int64_t done = basic;
  std::int64_t delta = 0;
  std::int64_t bias = kFirstBias;
  char32_t next = kFirstExtended;
  for (const char32_t code : extended) {
    delta += (code - next) * (done + 1);
    for (const char32_t c : text) {
      if (c < code) ++delta;
      if (c != code) continue;
      write_number(out, delta, bias);
      bias = adapt(delta, done + 1, done == basic);
      delta = 0;
      ++done;
    }
    ++delta;
    next = code + 1;
  }
  check_length(out.size());
  return out;
}

Text decode_punycode(TextView bytes) {
  if (!ascii::holds_all(bytes)) unsupported("Punycode that is not ASCII");
  check_work(bytes.size(), bytes.size());
  const std::size_t hyphen = bytes.rfind('-');
  Text out(bytes.substr(0, hyphen == TextView::npos ? 0 : hyphen));
  bytes.remove_prefix(hyphen + 1);
  std::int64_t code = kFirstExtended;
  for (std::int64_t at = 0, bias = kFirstBias; !bytes.empty(); ++at) {
    const std::int64_t delta = take_number(bytes, bias);
    const std::int64_t length = std::ssize(out) + 1;
    bias = adapt(delta, length, at == 0);
    code += (at + delta) / length;
    at = (at + delta) % length;
    if (code > 0x10FFFF) malformed();
    out.insert(static_cast<std::size_t>(at), 1, static_cast<char32_t>(code));
  }
  return out;
}

}  // namespace branchseed::library
