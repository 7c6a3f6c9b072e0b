#include "extractor/syntax/character_names.h"

#include <unictype.h>
#include <uniname.h>

#include <string_view>

#include "value/characters.h"

namespace branchseed::syntax {
namespace {

// libunistring has no names for the controls: U+0000 to U+001F, then U+007F to U+009F.
// clang-format off
constexpr std::string_view kControls[] = {
    "NULL|NUL", "START OF HEADING|SOH", "START OF TEXT|STX", "END OF TEXT|ETX",
    "END OF TRANSMISSION|EOT", "ENQUIRY|ENQ", "ACKNOWLEDGE|ACK", "ALERT|BEL", "BACKSPACE|BS",
    "CHARACTER TABULATION|HORIZONTAL TABULATION|HT|TAB", "LINE FEED|NEW LINE|END OF LINE|LF|NL|EOL",
    "LINE TABULATION|VERTICAL TABULATION|VT", "FORM FEED|FF", "CARRIAGE RETURN|CR",
    "SHIFT OUT|LOCKING-SHIFT ONE|SO", "SHIFT IN|LOCKING-SHIFT ZERO|SI", "DATA LINK ESCAPE|DLE",
    "DEVICE CONTROL ONE|DC1", "DEVICE CONTROL TWO|DC2", "DEVICE CONTROL THREE|DC3",
    "DEVICE CONTROL FOUR|DC4", "NEGATIVE ACKNOWLEDGE|NAK", "SYNCHRONOUS IDLE|SYN",
    "END OF TRANSMISSION BLOCK|ETB", "CANCEL|CAN", "END OF MEDIUM|EOM|EM", "SUBSTITUTE|SUB",
    "ESCAPE|ESC", "INFORMATION SEPARATOR FOUR|FILE SEPARATOR|FS",
    "INFORMATION SEPARATOR THREE|GROUP SEPARATOR|GS",
    "INFORMATION SEPARATOR TWO|RECORD SEPARATOR|RS", "INFORMATION SEPARATOR ONE|UNIT SEPARATOR|US",
    "DELETE|DEL", "PADDING CHARACTER|PAD", "HIGH OCTET PRESET|HOP", "BREAK PERMITTED HERE|BPH",
    "NO BREAK HERE|NBH", "INDEX|IND", "NEXT LINE|NEL", "START OF SELECTED AREA|SSA",
    "END OF SELECTED AREA|ESA", "CHARACTER TABULATION SET|HORIZONTAL TABULATION SET|HTS",
    "CHARACTER TABULATION WITH JUSTIFICATION|HORIZONTAL TABULATION WITH JUSTIFICATION|HTJ",
    "LINE TABULATION SET|VERTICAL TABULATION SET|VTS", "PARTIAL LINE FORWARD|PARTIAL LINE DOWN|PLD",
    "PARTIAL LINE BACKWARD|PARTIAL LINE UP|PLU", "REVERSE LINE FEED|REVERSE INDEX|RI",
    "SINGLE SHIFT TWO|SINGLE-SHIFT-2|SS2", "SINGLE SHIFT THREE|SINGLE-SHIFT-3|SS3",
    "DEVICE CONTROL STRING|DCS", "PRIVATE USE ONE|PRIVATE USE-1|PU1",
    "PRIVATE USE TWO|PRIVATE USE-2|PU2", "SET TRANSMIT STATE|STS", "CANCEL CHARACTER|CCH",
    "MESSAGE WAITING|MW", "START OF GUARDED AREA|START OF PROTECTED AREA|SPA",
    "END OF GUARDED AREA|END OF PROTECTED AREA|EPA", "START OF STRING|SOS",
    "SINGLE GRAPHIC CHARACTER INTRODUCER|SGC", "SINGLE CHARACTER INTRODUCER|SCI",
    "CONTROL SEQUENCE INTRODUCER|CSI", "STRING TERMINATOR|ST", "OPERATING SYSTEM COMMAND|OSC",
    "PRIVACY MESSAGE|PM", "APPLICATION PROGRAM COMMAND|APC",
};
// clang-format on
static_assert(std::size(kControls) == 0x20 + 0x21);

std::optional<char32_t> control(std::string_view name) {
  for (char32_t index = 0; index < std::size(kControls); ++index) {
    for (std::string_view rest = kControls[index]; !rest.empty();) {
      const std::size_t bar = rest.find('|');
      if (rest.substr(0, bar) == name) return index < 0x20 ? index : index - 0x20 + 0x7F;
      rest.remove_prefix(bar == std::string_view::npos ? rest.size() : bar + 1);
    }
  }
  return std::nullopt;
}

// Nor for these, which only spell the code point.
std::optional<char32_t> ideograph(std::string_view name) {
  constexpr std::string_view kPrefix = "CJK UNIFIED IDEOGRAPH-";
  if (!name.starts_with(kPrefix)) return std::nullopt;
  const auto code = read_number<ucs4_t>(name.substr(kPrefix.size()), 16);
  if (!code || !uc_is_property_unified_ideograph(*code)) return std::nullopt;
  return *code;
}

}  // namespace

std::optional<char32_t> named_character(const std::string& name) {
  if (const ucs4_t code = unicode_name_character(name.c_str()); code != UNINAME_INVALID) {
    return code;
  }
  if (const auto code = ideograph(name)) return code;
  return control(name);
}

}  // namespace branchseed::syntax
