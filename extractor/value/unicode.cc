#include "extractor/value/unicode.h"

#include <unictype.h>

#include "extractor/value.h"

namespace branchseed::unicode {

bool is_settled(char32_t c) {
  return c < 0x100 || !uc_is_general_category_withtable(c, UC_CATEGORY_MASK_Cn) ||
         uc_is_property_not_a_character(c);
}

char32_t settled(char32_t c) {
  if (!is_settled(c)) throw Unsupported{"a character on which Unicode versions differ"};
  return c;
}

bool is_space(char32_t c) {
  if (c < 0x80) return c == ' ' || (c >= '\t' && c <= '\r') || (c >= 0x1C && c <= 0x1F);
  return c == 0x85 || uc_is_general_category_withtable(c, UC_CATEGORY_MASK_Z);
}

bool is_printable(char32_t c) {
  if (c < 0x80) return c >= ' ' && c != 0x7F;
  return !uc_is_general_category_withtable(settled(c), UC_CATEGORY_MASK_C | UC_CATEGORY_MASK_Z);
}

}  // namespace branchseed::unicode
