// Character properties as Python's str sees them.
#pragma once

namespace branchseed::unicode {

// Whether Python 3.10 to 3.14 (Unicode 13 to 16) and libunistring agree on the character.
bool is_settled(char32_t c);

// The character itself. Throws Unsupported unless it is settled.
char32_t settled(char32_t c);

bool is_space(char32_t c);
bool is_printable(char32_t c);  // Throws Unsupported unless it is settled.

}  // namespace branchseed::unicode
