// Small edits of a text, the least harmful first.
//
// Nobody says which parts of a text earlier conditions need. So each edit comes in several forms,
// which keep the start, the end or the length, and runs of the filler are given up first.
#pragma once

#include <cstddef>

#include "rules/attempt.h"

namespace branchseed::rules {

// What stands where only the length matters.
inline constexpr char32_t kFiller = 'a';

char32_t filler_for(TextView text);          // One that keeps the text in its class.
Text padded(Text text, std::size_t length);  // To at least that length.
Text reversed(Text text);
Text replaced(TextView text, TextView old, TextView with);
Text joined(const Texts& parts, TextView separator);
Texts split_at(TextView text, TextView separator);  // The separator is not empty.
Text swapped_case(Text text);                       // Of ASCII letters.

Texts with_text_at(const Text& text, std::size_t position, const Text& part);
Texts with_suffix(const Text& text, const Text& suffix);
Texts with_fragment(const Text& text, const Text& fragment);
Texts without_fragment(const Text& text, const Text& fragment);
Texts with_length(const Text& text, std::size_t length);

// Texts that differ from this one: those of the same length first.
Texts altered(const Text& text);
// Texts in which the part at this position is broken.
Texts spoiled_at(const Text& text, std::size_t position, std::size_t length);

// `source` gave `result` by a step that works piece by piece. These make the edit in `source` that
// would turn `result` into `wanted`. The last is `wanted` itself.
Texts carried_back(const Text& source, const Text& result, const Text& wanted);

}  // namespace branchseed::rules
