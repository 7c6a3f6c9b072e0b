// Reading a number back from the text that stands for it.
#pragma once

#include <optional>

#include "rules/attempt.h"

namespace branchseed::rules {

// Allows blanks around the digits, a sign, the base's prefix, and commas or underscores.
std::optional<Int> read_integer(TextView text, int base = 10);

// A value whose str() or formatted form is the text: of the model's type, or as the conversion
// letter of a format demands. Unknown if there is none.
Value read_like(const Value& model, const Text& text, char32_t conversion = 's');

}  // namespace branchseed::rules
