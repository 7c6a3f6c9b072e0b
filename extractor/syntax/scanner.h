// Finds where each token ends, and the parts of a string. Decodes nothing.
#pragma once

#include <vector>

#include "extractor/syntax/token.h"

namespace branchseed::syntax {

// Literal text, or a replacement field of an f-string or a t-string.
struct StringPart {
  ir::Span span;              // A field's includes its braces.
  std::vector<Token> tokens;  // A field's expression between two edges. Empty for text.
  ir::Span echo;              // What `{x = }` prints before the value, or empty.
  char conversion = 0;
  ir::Span spec_span;  // From the colon, or empty.
  std::vector<StringPart> spec;
};

struct StringLiteral {
  bool is_raw = false;
  bool is_bytes = false;
  bool is_template = false;
  bool has_fields = false;  // An f-string or a t-string, even if it is all text.
  std::string_view quote;
  std::vector<StringPart> parts;
};

// Throws SyntaxError at a string whose end cannot be found.
class Scanner {
 public:
  Scanner(std::string_view text, std::uint32_t offset) : text_(text), at_(offset) {}

  std::uint32_t offset() const { return at_; }
  bool done() const { return at_ >= text_.size(); }
  char peek(std::uint32_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }

  // Passes spaces, comments and escaped line ends; within brackets, all line ends.
  void skip_blanks(bool within_brackets);
  Token token();           // There must be one.
  StringLiteral string();  // At the start of a kString token.

 private:
  Tok word();
  void number();
  std::vector<StringPart> parts(const StringLiteral& literal, std::uint32_t start, bool is_spec);
  void escape(const StringLiteral& literal);
  StringPart field(const StringLiteral& literal, std::uint32_t start);
  std::vector<Token> field_expression();

  std::string_view text_;
  std::uint32_t at_;
  std::size_t open_fields_ = 0;
};

}  // namespace branchseed::syntax
