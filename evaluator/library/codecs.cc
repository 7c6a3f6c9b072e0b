#include "evaluator/library/codecs.h"

#include <algorithm>
#include <bit>

#include "evaluator/library/arguments.h"
#include "evaluator/library/operators.h"
#include "evaluator/library/punycode.h"
#include "evaluator/library/registry.h"
#include "evaluator/library/words.h"
#include "value/characters.h"
#include "value/repr.h"
#include "value/utf8.h"

namespace branchseed::library {
namespace {

enum class Scheme : std::uint8_t { kAscii, kLatin1, kUtf8, kUtf16, kUtf32, kIdna, kPunycode };

struct Codec {
  std::string_view names;  // Its aliases too.
  Scheme scheme;
  std::endian order = std::endian::native;
  bool marked = false;  // Whether a byte order mark comes first.

  std::size_t unit() const {
    return scheme == Scheme::kUtf16 ? 2 : scheme == Scheme::kUtf32 ? 4 : 1;
  }
  bool is_unicode() const { return scheme == Scheme::kUtf8 || unit() > 1; }
};

constexpr Codec kCodecs[] = {
    {"utf_8 utf8 u8 utf", Scheme::kUtf8},
    {"utf_8_sig", Scheme::kUtf8, std::endian::native, true},
    {"ascii us_ascii us 646", Scheme::kAscii},
    {"latin_1 latin1 latin l1 iso_8859_1 iso8859_1 iso8859 8859 cp819", Scheme::kLatin1},
    {"utf_16 utf16 u16", Scheme::kUtf16, std::endian::native, true},
    {"utf_16_le utf_16le", Scheme::kUtf16, std::endian::little},
    {"utf_16_be utf_16be", Scheme::kUtf16, std::endian::big},
    {"utf_32 utf32 u32", Scheme::kUtf32, std::endian::native, true},
    {"utf_32_le utf_32le", Scheme::kUtf32, std::endian::little},
    {"utf_32_be utf_32be", Scheme::kUtf32, std::endian::big},
    {"idna", Scheme::kIdna},
    {"punycode", Scheme::kPunycode},
};

constexpr char32_t kByteOrderMark = 0xFEFF;

// A program can register codecs and error handlers, so no name is sure to be a LookupError.
Codec find_codec(std::string_view encoding) {
  std::string name;
  for (const char c : encoding) {
    name += c == '-' || c == ' ' ? '_' : ascii::lower(c);
  }
  for (const Codec& codec : kCodecs) {
    if (has_word(codec.names, name)) return codec;
  }
  unsupported("the encoding " + std::string(encoding));
}

// ASCII passes through IDNA unchanged, if its labels are sound. The rest needs nameprep.
Text idna(TextView text, std::string_view errors, bool encoding) {
  if (errors != "strict" || !ascii::holds_all(text)) unsupported("IDNA beyond ASCII");
  Text lowered(text);
  for (char32_t& c : lowered) c = ascii::lower(c);
  if (!encoding && lowered.find(U"xn--") != Text::npos) unsupported("IDNA beyond ASCII");
  for (TextView rest = text; encoding && !rest.empty();) {
    const std::size_t label = std::min(rest.find('.'), rest.size());
    // Python 3.13 raises a subclass.
    if (label == 0 || label > 63) fail("UnicodeError", "a label is empty or too long");
    rest.remove_prefix(std::min(label + 1, rest.size()));
  }
  return Text(text);
}

void write_unit(Text& out, char32_t unit, const Codec& codec) {
  for (std::size_t i = 0; i < codec.unit(); ++i) {
    out += (unit >> 8 * (codec.order == std::endian::little ? i : codec.unit() - 1 - i)) & 0xFF;
  }
}

void write_character(Text& out, char32_t c, const Codec& codec) {
  if (codec.scheme == Scheme::kUtf8 && c >= 0x80) {
    out += widen(to_utf8({&c, 1}));
  } else if (codec.scheme == Scheme::kUtf16 && c > 0xFFFF) {
    write_unit(out, high_surrogate(c), codec);
    write_unit(out, low_surrogate(c), codec);
  } else {
    write_unit(out, c, codec);
  }
}

void check_handler(std::string_view errors) {
  if (errors != "strict" && errors != "surrogatepass" && errors != "surrogateescape") {
    unsupported("the error handler " + std::string(errors));
  }
}

// What to encode in place of a character that the codec lacks.
Text substitute(char32_t c, const Codec& codec, std::string_view errors) {
  if (errors == "ignore") return U"";
  if (errors == "replace") return U"?";
  if (errors == "backslashreplace") return escape(c);
  if (errors == "xmlcharrefreplace") return widen("&#" + std::to_string(c) + ";");
  if (errors == "surrogatepass" && codec.is_unicode()) return {c};
  check_handler(errors);
  fail("UnicodeEncodeError", "the encoding lacks a character");
}

char32_t read_unit(std::string_view bytes, const Codec& codec) {
  char32_t unit = 0;
  for (std::size_t i = 0; i < codec.unit(); ++i) {
    const std::size_t at = codec.order == std::endian::big ? i : codec.unit() - 1 - i;
    unit = unit << 8 | static_cast<unsigned char>(bytes[at]);
  }
  return unit;
}

Utf8Sequence read_character(std::string_view bytes, const Codec& codec, bool surrogates) {
  if (codec.scheme == Scheme::kUtf8) return next_utf8(bytes, surrogates);
  if (bytes.size() < codec.unit()) return {std::nullopt, bytes.size()};
  const char32_t unit = read_unit(bytes, codec);
  if (codec.scheme == Scheme::kUtf16 && is_surrogate_pair(unit, 0xDC00)) {
    if (bytes.size() < 4 && !surrogates) return {std::nullopt, bytes.size()};
    const char32_t low = bytes.size() < 4 ? 0 : read_unit(bytes.substr(2), codec);
    if (is_surrogate_pair(unit, low)) return {join_surrogates(unit, low), 4};
  }
  const bool valid = unit <= (codec.scheme == Scheme::kAscii ? 0x7F : 0x10FFFF) &&
                     (surrogates || !is_surrogate(unit));
  return {valid ? std::optional(unit) : std::nullopt, codec.unit()};
}

// What bytes that do not decode stand for.
Text recover(TextView bytes, const Codec& codec, std::string_view errors) {
  if (errors == "ignore") return U"";
  if (errors == "replace") return U"\ufffd";
  if (errors == "surrogateescape" && codec.unit() > 1) unsupported("escaping wide units");
  if (errors != "surrogateescape" && errors != "backslashreplace") {
    check_handler(errors);
    fail("UnicodeDecodeError", "the bytes are not in that encoding");
  }
  Text out;
  for (const char32_t c : bytes) {
    out += errors == "surrogateescape" ? Text(1, 0xDC00 + c) : escape(c);
  }
  return out;
}

// Also learns the byte order from the mark.
void skip_mark(std::string_view& bytes, Codec& codec) {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    Codec candidate = codec;
    candidate.order = order;
    Text mark;
    write_character(mark, kByteOrderMark, candidate);
    if (!bytes.starts_with(narrow(mark))) continue;
    bytes.remove_prefix(mark.size());
    codec = candidate;
    return;
  }
}

template <Kind From>
Value recode(const Value& source, const Value& encoding, const Value& errors) {
  const std::string codec = name_argument(encoding, "utf-8");
  const std::string handler = name_argument(errors, "strict");
  if (From == Kind::kStr) return Value::bytes(encode(str_argument(source), codec, handler));
  return Value::str(decode(bytes_argument(source), codec, handler));
}

template <Kind From>
Value recode_method(const Arguments& arguments) {
  const auto [self, encoding, errors] = parameters<1>(arguments, {"", "encoding", "errors"});
  return recode<From>(self, encoding, errors);
}

template <Kind From>
Value recode_function(const Arguments& arguments) {
  const auto [source, encoding, errors] = parameters<1>(arguments, {"obj", "encoding", "errors"});
  if (source.is(Kind::kStr) != (From == Kind::kStr) || !source.is_text()) {
    unsupported("a codec on " + type_name(source));
  }
  return recode<From>(source, encoding, errors);
}

Value make_str(const Arguments& arguments) {
  const auto [value, encoding, errors] = parameters<0>(arguments, {"object", "encoding", "errors"});
  if (encoding.known() || errors.known()) {
    return recode<Kind::kBytes>(value.known() ? value : Value::bytes(U""), encoding, errors);
  }
  if (!value.known()) return Value::str("");
  if (value.is(Kind::kStr)) return value;
  return guessed(text_value(Kind::kStr, to_str(value)), holds_unordered(value));
}

template <Kind K>
Value make_bytes(const Arguments& arguments) {
  const auto [source, encoding, errors] =
      parameters<0>(arguments, {"source", "encoding", "errors"});
  if (source.is(Kind::kStr) && encoding.known()) {
    return Value::text(K, recode<Kind::kStr>(source, encoding, errors).text());
  }
  if (source.is(Kind::kStr) || encoding.known() || errors.known()) {
    name_argument(encoding, "");
    name_argument(errors, "");
    if (source.known() && !is_builtin(source)) unsupported("bytes from " + type_name(source));
    fail("TypeError", "a str needs an encoding, and nothing else takes one");
  }
  if (!source.is_integral()) return Value::text(K, source.known() ? to_bytes(source) : U"");
  const std::int64_t size = size_argument(source);
  if (size < 0) fail("ValueError", "the count is negative");
  check_length(static_cast<std::size_t>(size));
  return Value::text(K, Text(static_cast<std::size_t>(size), 0));
}

constexpr Primitive kPrimitives[] = {
    {"str", make_str},
    {"bytes", make_bytes<Kind::kBytes>},
    {"bytearray", make_bytes<Kind::kByteArray>},
    {"str.encode", method<Kind::kStr, recode_method<Kind::kStr>>},
    BRANCHSEED_BYTES_METHOD("decode", recode_method<Kind::kBytes>),
    {"codecs.encode", recode_function<Kind::kStr>},
    {"codecs.decode", recode_function<Kind::kBytes>},
};

}  // namespace

Primitives codec_primitives() { return kPrimitives; }

std::string name_argument(const Value& name, std::string_view fallback) {
  if (!name.known()) return std::string(fallback);
  const Text& text = str_argument(name);
  if (!ascii::holds_all(text) || is_one_of(0, text)) unsupported("such a name");
  return narrow(text);
}

Text encode(TextView text, std::string_view encoding, std::string_view errors) {
  const Codec codec = find_codec(encoding);
  if (codec.scheme == Scheme::kIdna) return idna(text, errors, true);
  if (codec.scheme == Scheme::kPunycode) return encode_punycode(text);
  const char32_t last = codec.is_unicode()               ? 0x10FFFF
                        : codec.scheme == Scheme::kAscii ? 0x7F
                                                         : 0xFF;
  Text out;
  if (codec.marked) write_character(out, kByteOrderMark, codec);
  for (const char32_t c : text) {
    if (c <= last && !is_surrogate(c)) {
      write_character(out, c, codec);
    } else if (errors == "surrogateescape" && c >= 0xDC80 && c <= 0xDCFF && codec.unit() == 1) {
      out += static_cast<char32_t>(c - 0xDC00);
    } else {
      for (const char32_t other : substitute(c, codec, errors)) write_character(out, other, codec);
    }
  }
  check_length(out.size());
  return out;
}

Text decode(TextView bytes, std::string_view encoding, std::string_view errors) {
  Codec codec = find_codec(encoding);
  if (codec.scheme == Scheme::kIdna) return idna(bytes, errors, false);
  if (codec.scheme == Scheme::kPunycode) {
    if (errors != "strict") unsupported("Punycode with an error handler");
    return decode_punycode(bytes);
  }
  const std::string raw = narrow(bytes);
  std::string_view rest = raw;
  if (codec.marked) skip_mark(rest, codec);
  Text out;
  while (!rest.empty()) {
    const auto [code, length] = read_character(rest, codec, errors == "surrogatepass");
    out += code ? Text(1, *code) : recover(widen(rest.substr(0, length)), codec, errors);
    rest.remove_prefix(length);
  }
  check_length(out.size());
  return out;
}

}  // namespace branchseed::library
