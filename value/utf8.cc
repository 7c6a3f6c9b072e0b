#include "value/utf8.h"

#include <algorithm>

namespace branchseed {

Utf8Sequence next_utf8(std::string_view bytes, bool surrogates) {
  const auto lead = static_cast<unsigned char>(bytes.front());
  if (lead < 0x80) return {lead, 1};
  if (lead < 0xC2 || lead > 0xF4) return {std::nullopt, 1};
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  // The second byte's range rules out overlong forms, surrogates and what lies past U+10FFFF.
  unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  unsigned high = lead == 0xED && !surrogates ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  char32_t code = lead & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    const unsigned next = i < bytes.size() ? static_cast<unsigned char>(bytes[i]) : 0;
    if (next < low || next > high) return {std::nullopt, i};
    code = code << 6 | (next & 0x3F);
    low = 0x80;
    high = 0xBF;
  }
  return {code, length};
}

Text from_utf8(std::string_view bytes) {
  Text text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const auto [code, length] = next_utf8(bytes, true);
    text += code.value_or(U'\uFFFD');
    bytes.remove_prefix(length);
  }
  return text;
}

std::string to_utf8(TextView text) {
  std::string bytes;
  bytes.reserve(text.size());
  for (char32_t c : text) {
    if (c < 0x80) {
      bytes += static_cast<char>(c);
      continue;
    }
    if (c > 0x10FFFF) c = U'\uFFFD';
    int rest = c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
    bytes += static_cast<char>(0xFF80U >> rest | c >> (6 * rest));
    while (rest-- > 0) bytes += static_cast<char>(0x80 | (c >> (6 * rest) & 0x3F));
  }
  return bytes;
}

Text widen(std::string_view bytes) {
  Text text(bytes.size(), 0);
  std::ranges::transform(bytes, text.begin(), [](char c) { return static_cast<unsigned char>(c); });
  return text;
}

std::string narrow(TextView bytes) {
  std::string text(bytes.size(), 0);
  std::ranges::transform(bytes, text.begin(), [](char32_t c) { return static_cast<char>(c); });
  return text;
}

}  // namespace branchseed
