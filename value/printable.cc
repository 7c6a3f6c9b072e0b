#include "value/printable.h"

#include "value/repr.h"
#include "value/utf8.h"

namespace branchseed {
namespace {

bool steers_terminal(char32_t c) {
  const bool control = c < 0x20 || (c >= 0x7f && c < 0xa0);
  const bool reorders = c == 0x61c || c == 0x200e || c == 0x200f || (c >= 0x2028 && c <= 0x202e) ||
                        (c >= 0x2066 && c <= 0x2069);
  return control || reorders;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    const auto [code, length] = next_utf8(text, false);
    if (!code) {
      for (const char32_t byte : widen(text.substr(0, length))) out += narrow(escape(byte));
    } else if (steers_terminal(*code)) {
      out += narrow(escape(*code));
    } else {
      out += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return out;
}

}  // namespace branchseed
