// Putting the parts of a split text together again.
#pragma once

#include "rules/attempt.h"

namespace branchseed::rules {

// The texts in a wanted list. An item of another type is only there for the count, and is filler.
Texts parts_of(const Value& wanted);

// The text with these lines. Each gets its end, which only the last can do without.
Text as_lines(Texts lines);

// `text` with new parts in place of its old ones. What stood between those stays, and `separator`
// goes before each further part.
Text with_parts(const Text& text, const Texts& old, const Texts& parts, TextView separator);

}  // namespace branchseed::rules
