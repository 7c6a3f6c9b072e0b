// The values of numbers, string text and names. A malformed one throws SyntaxError.
#pragma once

#include <optional>

#include "extractor/syntax/scanner.h"

namespace branchseed::syntax {

// Nothing for an imaginary number, or for an integer past capacity::kIntBits.
std::optional<Value> number_value(std::string_view text, ir::Span span);

// Appends one stretch of a literal's text, with its escapes resolved.
void append_text(std::string_view text, ir::Span span, const StringLiteral& literal, Text& out);

// In NFKC, as Python compares names.
std::string identifier(std::string_view text, ir::Span span);

}  // namespace branchseed::syntax
