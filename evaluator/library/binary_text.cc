// Bytes written as text (hexadecimal, base 32, base 64), and checksums.
#include <algorithm>
#include <boost/crc.hpp>

#include "evaluator/library/arguments.h"
#include "evaluator/library/registry.h"
#include "value/characters.h"

namespace branchseed::library {
namespace {

struct Radix {
  TextView digits;
  std::size_t bits;   // Of one digit.
  std::size_t group;  // Digits are padded to a multiple of this.
};

constexpr Radix kHex{U"0123456789abcdef", 4, 2};
constexpr Radix kBase16{U"0123456789ABCDEF", 4, 2};
constexpr Radix kBase32{U"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 5, 8};
constexpr Radix kBase64{U"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", 6, 4};

[[noreturn]] void malformed() { fail("binascii.Error", "the text is not in that encoding"); }

Text write_digits(TextView bytes, const Radix& radix) {
  Text out;
  std::size_t held = 0;
  std::size_t count = 0;
  const auto emit = [&](std::size_t digit) { out += radix.digits[digit % radix.digits.size()]; };
  for (const char32_t byte : bytes) {
    held = held << 8 | byte;
    for (count += 8; count >= radix.bits; count -= radix.bits) emit(held >> (count - radix.bits));
  }
  if (count > 0) emit(held << (radix.bits - count));
  out.append((radix.group - out.size() % radix.group) % radix.group, '=');
  check_length(out.size());
  return out;
}

// Raises unless all are digits, and the last of them is needed.
Text read_digits(TextView digits, const Radix& radix) {
  Text out;
  std::size_t held = 0;
  std::size_t count = 0;
  for (const char32_t c : digits) {
    if (!is_one_of(c, radix.digits)) malformed();
    held = held << radix.bits | radix.digits.find(c);
    count += radix.bits;
    if (count >= 8) out += static_cast<char32_t>(held >> (count -= 8) & 0xFF);
  }
  if (count >= radix.bits) malformed();
  return out;
}

// What a decoder reads: bytes, or a str of ASCII.
const Text& encoded_argument(const Value& value) {
  if (!value.is(Kind::kStr)) return bytes_argument(value);
  if (!ascii::holds_all(value.text())) fail("ValueError", "the text is not ASCII");
  return value.text();
}

template <Kind K>
Value to_hex(const Arguments& arguments) {
  const auto [data, separator, stride] = parameters<1>(arguments, {"data", "sep", "bytes_per_sep"});
  const Text digits = write_digits(bytes_argument(data), kHex);
  const std::int64_t group = stride.known() ? c_int_argument(stride) : 1;
  if (!separator.known()) return Value::text(K, digits);
  if (!separator.is_text() || separator.is(Kind::kByteArray) || separator.text().size() != 1 ||
      separator.text()[0] >= 0x80) {
    unsupported("such a separator");
  }
  Text out;
  const std::int64_t size = std::ssize(data.text());
  for (std::int64_t i = 0; i < size; ++i) {
    if (i > 0 && group != 0 && (group > 0 ? size - i : i) % group == 0) out += separator.text();
    out += digits.substr(static_cast<std::size_t>(2 * i), 2);
  }
  return text_value(K, out);
}

template <Kind K>
Value from_hex(const Value& text) {
  if (text.is_text() && !text.is(Kind::kStr)) unsupported("bytes, which only Python 3.14 takes");
  Text bytes;
  for (TextView rest = str_argument(text); !rest.empty();) {
    const auto byte = read_hex(rest, 2);
    if (!byte && !ascii::is_space(rest.front())) fail("ValueError", "the text is not hexadecimal");
    if (byte) bytes += *byte;
    rest.remove_prefix(byte ? 2 : 1);
  }
  return Value::text(K, std::move(bytes));
}

Value unhexlify(const Value& text) {
  return Value::bytes(read_digits(ascii::upper(encoded_argument(text)), kBase16));
}

template <const Radix& R>
Value encode(const Arguments& arguments) {
  const auto [data] = parameters<1>(arguments, {"s"});
  return Value::bytes(write_digits(bytes_argument(data), R));
}

template <const Radix& R>
Value decode(const Arguments& arguments) {
  if (R.bits == 5 && arguments.positional.size() + arguments.keywords.size() > 2) {
    unsupported("a replacement for 0 and 1");
  }
  const auto [data, fold, map] = parameters<1>(arguments, {"s", "casefold", "*map01"});
  if (map.known()) unsupported("a replacement for 0 and 1");
  Text digits = encoded_argument(data);
  if (flag_argument(fold)) digits = ascii::upper(digits);
  const std::size_t size = digits.size();
  if (R.bits == 5) digits.erase(digits.find_last_not_of('=') + 1);
  if (size % R.group != 0 || size - digits.size() >= R.group) malformed();
  return Value::bytes(read_digits(digits, R));
}

Text translated(Text text, TextView from, TextView to) {
  for (char32_t& c : text) {
    if (const std::size_t at = from.rfind(c); at != TextView::npos) c = to[at];
  }
  return text;
}

Text alternatives(const Value& characters) {
  if (!given(characters)) return U"+/";
  if (!characters.is(Kind::kBytes) || characters.text().size() != 2) unsupported("such altchars");
  return characters.text();
}

// Skips what is not a digit, and needs its padding.
Value read_base64(TextView text) {
  Text digits;
  std::size_t pads = 0;
  const auto padded = [&] { return digits.size() % 4 >= 2 && digits.size() % 4 + pads >= 4; };
  for (const char32_t c : text) {
    if (c == '=') ++pads;
    if (!is_one_of(c, kBase64.digits)) continue;
    if (padded()) unsupported("data after the padding, on which versions differ");
    digits += c;
    pads = 0;
  }
  if (digits.size() % 4 != 0 && !padded()) malformed();
  return Value::bytes(read_digits(digits, kBase64));
}

Value base64_encode(const Arguments& arguments) {
  const auto [data, characters] = parameters<1>(arguments, {"s", "altchars"});
  const Text digits = write_digits(bytes_argument(data), kBase64);
  return Value::bytes(translated(digits, U"+/", alternatives(characters)));
}

Value base64_decode(const Arguments& arguments) {
  const auto [data, characters, validate] = parameters<1>(arguments, {"s", "altchars", "validate"});
  const Text& given_text = encoded_argument(data);
  const Text text = translated(given_text, alternatives(characters), U"+/");
  if (flag_argument(validate)) {
    const std::size_t digits = text.find_last_not_of('=') + 1;
    if (text.find_first_not_of(Text(kBase64.digits) + U"=") != Text::npos) malformed();
    if (text.find('=') < digits || text.size() - digits > (4 - digits % 4) % 4) {
      unsupported("stray padding, on which versions differ");
    }
  }
  return read_base64(text);
}

Value url_encode(const Arguments& arguments) {
  return Value::bytes(translated(encode<kBase64>(arguments).text(), U"+/", U"-_"));
}

template <bool ForUrls>
Value decode_base64(const Arguments& arguments) {
  const auto [data] = parameters<1>(arguments, {"s"});
  return read_base64(translated(encoded_argument(data), ForUrls ? U"-_" : U"", U"+/"));
}

Value decode_lines(const Value& data) { return read_base64(bytes_argument(data)); }

Value encode_lines(const Value& data) {
  constexpr std::size_t kLine = 76;
  const Text digits = write_digits(bytes_argument(data), kBase64);
  Text out;
  for (std::size_t at = 0; at < digits.size(); at += kLine) out += digits.substr(at, kLine) + U"\n";
  return text_value(Kind::kBytes, out);
}

Value encode_line(const Arguments& arguments) {
  const auto [data, newline] = parameters<1>(arguments, {"", "*newline"});
  const Text digits = write_digits(bytes_argument(data), kBase64);
  return Value::bytes(flag_argument(newline, true) ? digits + U"\n" : digits);
}

Value decode_line(const Arguments& arguments) {
  if (!arguments.keywords.empty()) unsupported("a mode that Python 3.10 lacks");
  return read_base64(encoded_argument(positional<1>(arguments)[0]));
}

std::uint32_t running_sum(const Value& start, std::uint32_t fallback) {
  if (!start.known()) return fallback;
  return static_cast<std::uint32_t>(*(int_argument(start) & 0xFFFFFFFF).small());
}

Value crc32(const Arguments& arguments) {
  const auto [data, start] = positional<1, 2>(arguments);
  const Text& bytes = bytes_argument(data);
  // Boost takes the register with its bits in the other order.
  const std::uint32_t state = ~running_sum(start, 0);
  std::uint32_t mirrored = 0;
  for (int bit = 0; bit < 32; ++bit) mirrored = mirrored << 1 | (state >> bit & 1);
  boost::crc_32_type crc(mirrored);
  for (const char32_t byte : bytes) crc.process_byte(static_cast<unsigned char>(byte));
  return Value::integer(crc.checksum());
}

Value adler32(const Arguments& arguments) {
  constexpr std::uint32_t kModulus = 65521;
  const auto [data, start] = positional<1, 2>(arguments);
  const Text& bytes = bytes_argument(data);
  std::uint32_t low = running_sum(start, 1) & 0xFFFF;
  std::uint32_t high = running_sum(start, 1) >> 16;
  if (std::max(low, high) >= kModulus) unsupported("a start that is no checksum");
  for (const char32_t byte : bytes) {
    low = (low + byte) % kModulus;
    high = (high + low) % kModulus;
  }
  return Value::integer(high << 16 | low);
}

constexpr Primitive kPrimitives[] = {
    BRANCHSEED_BYTES_METHOD("hex", to_hex<Kind::kStr>),
    {"bytes.fromhex", unary<from_hex<Kind::kBytes>>, Use::kStatic},
    {"bytearray.fromhex", unary<from_hex<Kind::kByteArray>>, Use::kStatic},
    {"binascii.hexlify", to_hex<Kind::kBytes>},
    {"binascii.b2a_hex", to_hex<Kind::kBytes>},
    {"binascii.unhexlify", unary<unhexlify>},
    {"binascii.a2b_hex", unary<unhexlify>},
    {"binascii.b2a_base64", encode_line},
    {"binascii.a2b_base64", decode_line},
    {"binascii.crc32", crc32},
    {"base64.b16encode", encode<kBase16>},
    {"base64.b16decode", decode<kBase16>},
    {"base64.b32encode", encode<kBase32>},
    {"base64.b32decode", decode<kBase32>},
    {"base64.b64encode", base64_encode},
    {"base64.b64decode", base64_decode},
    {"base64.standard_b64encode", encode<kBase64>},
    {"base64.standard_b64decode", decode_base64<false>},
    {"base64.urlsafe_b64encode", url_encode},
    {"base64.urlsafe_b64decode", decode_base64<true>},
    {"base64.encodebytes", unary<encode_lines>},
    {"base64.decodebytes", unary<decode_lines>},
    {"zlib.crc32", crc32},
    {"zlib.adler32", adler32},
};

}  // namespace

Primitives binary_text_primitives() { return kPrimitives; }

}  // namespace branchseed::library
