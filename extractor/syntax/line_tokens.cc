// The tokens that the grammar leaves to a scanner of its own. An outline has no strings or
// comments, and only that of a `case` has a second, indented line. So this one needs no state.
#include <tree_sitter/parser.h>

#include <cstdint>

namespace {

// In the order of the grammar's `externals`.
enum External : std::uint8_t { kNewline, kIndent, kDedent, kStringStart, kStringContent };

}  // namespace

extern "C" {

void* tree_sitter_python_external_scanner_create() { return nullptr; }
void tree_sitter_python_external_scanner_destroy(void* /*state*/) {}
unsigned tree_sitter_python_external_scanner_serialize(void* /*state*/, char* /*buffer*/) {
  return 0;
}
void tree_sitter_python_external_scanner_deserialize(void* /*state*/, const char* /*buffer*/,
                                                     unsigned /*length*/) {}

bool tree_sitter_python_external_scanner_scan(void* /*state*/, TSLexer* lexer, const bool* valid) {
  const bool is_recovering = valid[kStringContent] && valid[kIndent];
  lexer->mark_end(lexer);
  while (lexer->lookahead == ' ') lexer->advance(lexer, true);
  if (is_recovering || (lexer->lookahead != '\n' && !lexer->eof(lexer))) return false;
  lexer->advance(lexer, true);
  const External token = !lexer->eof(lexer) ? kIndent : valid[kNewline] ? kNewline : kDedent;
  lexer->result_symbol = token;
  return valid[token];
}
}
