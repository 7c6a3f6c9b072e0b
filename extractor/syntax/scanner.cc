#include "extractor/syntax/scanner.h"

#include <unictype.h>

#include <algorithm>

#include "value/capacity.h"
#include "value/characters.h"
#include "value/utf8.h"

namespace branchseed::syntax {
namespace {

using ascii::is_digit;

bool is_quote(char c) { return c == '"' || c == '\''; }
char lower(char c) { return static_cast<char>(c | 0x20); }

// Characters beyond ASCII may be: fits_name() decides.
bool in_word(char c) { return ascii::is_alnum(c) || c == '_' || (c & 0x80) != 0; }

bool fits_name(char32_t c, bool is_first) {
  // A newer Python may know letters that libunistring does not.
  return (is_first ? uc_is_property_xid_start(c) : uc_is_property_xid_continue(c)) ||
         uc_is_property_unassigned_code_value(c);
}

bool is_string_prefix(std::string_view word) {
  const auto is_type = [](char c) { return lower(c) == 'b' || lower(c) == 'f' || lower(c) == 't'; };
  const auto is_raw = [](char c) { return lower(c) == 'r'; };
  if (word.size() == 1) return is_type(word[0]) || is_raw(word[0]) || lower(word[0]) == 'u';
  return word.size() == 2 &&
         ((is_type(word[0]) && is_raw(word[1])) || (is_raw(word[0]) && is_type(word[1])));
}

SyntaxError unclosed_field(std::uint32_t offset) {
  return {offset, "A `{` in the f-string is never closed."};
}

}  // namespace

void Scanner::skip_blanks(bool within_brackets) {
  while (true) {
    const char c = peek();
    if (c == ' ' || c == '\t' || c == '\f' || (c == '\n' && within_brackets)) {
      ++at_;
    } else if (c == '\\' && peek(1) == '\n' && at_ + 2 < text_.size()) {
      at_ += 2;
    } else if (c == '#') {
      at_ = static_cast<std::uint32_t>(std::min(text_.find('\n', at_), text_.size()));
    } else {
      return;
    }
  }
}

Token Scanner::token() {
  const std::uint32_t begin = at_;
  const char c = peek();
  Tok kind = Tok::kString;
  if (is_digit(c) || (c == '.' && is_digit(peek(1)))) {
    kind = Tok::kNumber;
    number();
  } else if (in_word(c)) {
    kind = word();
  } else if (is_quote(c)) {
    string();
  } else {
    kind = longest_operator(text_.substr(at_));
    at_ += kind == Tok::kStray ? 1 : static_cast<std::uint32_t>(spelling(kind).size());
  }
  return {kind, {begin, at_}};
}

Tok Scanner::word() {
  const std::uint32_t begin = at_;
  for (char c = peek(); in_word(c); c = peek()) {
    if ((c & 0x80) == 0) {
      ++at_;
      continue;
    }
    const Utf8Sequence next = next_utf8(text_.substr(at_), false);
    const bool fits = next.code && fits_name(*next.code, at_ == begin);
    if (!fits && at_ > begin) break;
    at_ += static_cast<std::uint32_t>(next.length);
    if (!fits) return Tok::kStray;
  }
  const std::string_view text = text_.substr(begin, at_ - begin);
  if (!is_quote(peek()) || !is_string_prefix(text)) return keyword_or_name(text);
  at_ = begin;
  string();
  return Tok::kString;
}

// Takes malformed numbers whole, but stops before a keyword, as in `1if x else 2`.
void Scanner::number() {
  const auto digits = [&](bool hexadecimal) {
    while (is_digit(peek()) || peek() == '_' ||
           (hexadecimal && lower(peek()) >= 'a' && lower(peek()) <= 'f')) {
      ++at_;
    }
  };
  const char base = peek() == '0' ? lower(peek(1)) : '\0';
  if (base == 'x' || base == 'b' || base == 'o') {
    at_ += 2;
    digits(base == 'x');
  } else {
    digits(false);
    if (peek() == '.') ++at_;
    digits(false);
    const std::uint32_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
    if (lower(peek()) == 'e' && is_digit(peek(1 + sign))) at_ += 1 + sign;
    digits(false);
    if (lower(peek()) == 'j') ++at_;
  }
  const std::uint32_t end = at_;
  while (in_word(peek()) && (peek() & 0x80) == 0) ++at_;
  if (at_ > end && keyword_or_name(text_.substr(end, at_ - end)) != Tok::kName) at_ = end;
}

StringLiteral Scanner::string() {
  const std::uint32_t start = at_;
  StringLiteral literal;
  for (; !is_quote(peek()); ++at_) {
    const char letter = lower(peek());
    literal.is_raw |= letter == 'r';
    literal.is_bytes |= letter == 'b';
    literal.is_template |= letter == 't';
    literal.has_fields |= letter == 'f' || letter == 't';
  }
  const std::uint32_t quotes = peek(1) == peek() && peek(2) == peek() ? 3 : 1;
  literal.quote = text_.substr(at_, quotes);
  at_ += quotes;
  literal.parts = parts(literal, start, false);
  at_ += quotes;
  return literal;
}

// Reads up to the closing quote or, in a format spec, up to the field's closing brace.
std::vector<StringPart> Scanner::parts(const StringLiteral& literal, std::uint32_t start,
                                       bool is_spec) {
  std::vector<StringPart> found;
  std::uint32_t begin = at_;
  const auto end_text = [&] {
    if (at_ > begin) found.push_back({.span = {begin, at_}});
  };
  const char quote = literal.quote.front();
  while (true) {
    const char c = peek();
    if (done() || (c == '\n' && literal.quote.size() == 1)) {
      throw SyntaxError{start, "The string is never closed."};
    }
    if (c == quote && text_.substr(at_).starts_with(literal.quote)) {
      if (is_spec) throw unclosed_field(at_);
      break;
    }
    if (c == '\\') {
      escape(literal);
    } else if (!literal.has_fields || (c != '{' && c != '}')) {
      ++at_;
    } else if (!is_spec && peek(1) == c) {
      ++at_;
      end_text();
      begin = ++at_;
    } else if (c == '{') {
      end_text();
      found.push_back(field(literal, start));
      begin = at_;
    } else if (is_spec) {
      break;
    } else {
      throw SyntaxError{at_, "A single `}` in an f-string must be written `}}`."};
    }
  }
  end_text();
  return found;
}

void Scanner::escape(const StringLiteral& literal) {
  ++at_;
  if (literal.has_fields && !literal.is_raw && peek() == 'N' && peek(1) == '{') {
    at_ += 2;
    while (in_word(peek()) || peek() == ' ' || peek() == '-') ++at_;
    if (peek() == '}') ++at_;
  } else if (!done() && peek() != '{' && peek() != '}') {
    ++at_;
  }
}

StringPart Scanner::field(const StringLiteral& literal, std::uint32_t start) {
  if (++open_fields_ > capacity::kNesting) throw too_deep(at_);
  StringPart part;
  part.span.begin = at_++;
  part.tokens = field_expression();
  if (peek() == '=') {
    ++at_;
    skip_blanks(true);
    part.echo = {part.span.begin + 1, at_};
  }
  if (peek() == '!') {
    part.conversion = peek(1);
    if (part.conversion != 'r' && part.conversion != 's' && part.conversion != 'a') {
      throw SyntaxError{at_, "An f-string's conversion must be `!r`, `!s` or `!a`."};
    }
    at_ += 2;
    skip_blanks(true);
  }
  if (peek() == ':') {
    part.spec_span.begin = at_++;
    part.spec = parts(literal, start, true);
    part.spec_span.end = at_;
  }
  if (peek() != '}') throw unclosed_field(part.span.begin);
  part.span.end = ++at_;
  --open_fields_;
  return part;
}

std::vector<Token> Scanner::field_expression() {
  const std::uint32_t brace = at_ - 1;
  std::vector<Token> tokens{{Tok::kEdge, {brace, at_}}};
  for (std::size_t brackets = 0;;) {
    skip_blanks(true);
    if (done()) throw unclosed_field(brace);
    const char c = peek();
    if (brackets == 0 && (c == '}' || c == ':' || ((c == '=' || c == '!') && peek(1) != '='))) {
      break;
    }
    try {
      tokens.push_back(token());
    } catch (const SyntaxError&) {
      if (!is_quote(c)) throw;
      throw unclosed_field(brace);  // That quote was meant to close the f-string.
    }
    const Token& next = tokens.back();
    if (opens(next.kind) && ++brackets > capacity::kNesting) throw too_deep(next.span.begin);
    if (closes(next.kind) && brackets-- == 0) throw unclosed_field(brace);
  }
  if (tokens.size() == 1) throw SyntaxError{brace, "A field of the f-string has no expression."};
  tokens.push_back({Tok::kEdge, {at_, at_ + 1}});
  return tokens;
}

}  // namespace branchseed::syntax
