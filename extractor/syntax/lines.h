// Text to logical lines. An unclosed bracket or string costs one statement, not the whole file.
#pragma once

#include <vector>

#include "extractor/syntax/token.h"

namespace branchseed::syntax {

// Python measures indentation twice, and rejects a file whose blocks depend on the measure.
struct Indent {
  int columns = 0;     // A tab goes to the next multiple of eight.
  int characters = 0;  // A tab counts as one.
  bool operator==(const Indent&) const = default;
};

struct Line {
  Indent indent;
  std::uint32_t first = 0;  // Its tokens, at least one. An edge precedes and follows them.
  std::uint32_t last = 0;
  bool broken = false;  // It has an entry in `errors`, and its tokens are only a start.
};

struct Lines {
  std::vector<Token> tokens;
  std::vector<Line> lines;
  std::vector<SyntaxError> errors;
};

// In a line that is not broken, brackets match and nest no deeper than capacity::kNesting.
Lines split_lines(std::string_view text);

}  // namespace branchseed::syntax
