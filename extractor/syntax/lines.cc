#include "extractor/syntax/lines.h"

#include <algorithm>
#include <array>
#include <cstdio>

#include "extractor/syntax/scanner.h"
#include "value/capacity.h"
#include "value/utf8.h"

namespace branchseed::syntax {
namespace {

// Within brackets, one of these shows that a closing bracket is missing.
bool only_in_statements(Tok kind) {
  using enum Tok;
  return kind == kDef || kind == kClass || kind == kReturn || kind == kImport || kind == kTry ||
         kind == kWhile || kind == kWith || kind == kRaise || kind == kElif || kind == kExcept;
}

// The line's strings are in doubt, so any `#` may be the one that starts a comment.
bool ends_in_colon(std::string_view line) {
  char last = 0;
  for (const char c : line) {
    if (c == '#' && last == ':') break;
    if (c != ' ' && c != '\t') last = c;
  }
  return last == ':';
}

class Splitter {
 public:
  explicit Splitter(std::string_view text) : text_(text) {}

  Lines run() && {
    result_.tokens.emplace_back();
    for (std::uint32_t at = 0; at < text_.size();) at = line(at);
    return std::move(result_);
  }

 private:
  std::uint32_t size() const { return static_cast<std::uint32_t>(text_.size()); }
  std::uint32_t token_count() const { return static_cast<std::uint32_t>(result_.tokens.size()); }
  std::uint32_t line_end(std::uint32_t at) const {
    return static_cast<std::uint32_t>(std::min(text_.find('\n', at), text_.size()));
  }

  // Moves `at` past the indentation.
  Indent indentation(std::uint32_t& at) const {
    Indent indent;
    for (; at < size(); ++at) {
      if (text_[at] == ' ') {
        indent = {indent.columns + 1, indent.characters + 1};
      } else if (text_[at] == '\t') {
        indent = {(indent.columns / 8 + 1) * 8, indent.characters + 1};
      } else if (text_[at] == '\f') {
        indent = {};
      } else if (indent.columns == 0 && text_.substr(at).starts_with("\\\n")) {
        ++at;
      } else {
        break;
      }
    }
    return indent;
  }

  // Reads one logical line, and returns where the next starts.
  std::uint32_t line(std::uint32_t at) {
    Line line{.indent = indentation(at), .first = token_count()};
    Scanner scanner(text_, at);
    scanner.skip_blanks(false);
    const std::uint32_t begin = scanner.offset();
    std::uint32_t end = 0;
    try {
      read_tokens(scanner);
      end = scanner.offset();
      name_stray_characters(line);
    } catch (SyntaxError& error) {
      result_.errors.push_back(std::move(error));
      line.broken = true;
      end = abandon(line, begin, scanner.offset());
    }
    line.last = token_count();
    if (line.last > line.first) {
      const std::uint32_t edge = result_.tokens.back().span.end;
      result_.tokens.push_back({Tok::kEdge, {edge, edge}});
      result_.lines.push_back(line);
    }
    return end + 1;
  }

  void read_tokens(Scanner& scanner) {
    open_.clear();
    while (true) {
      scanner.skip_blanks(!open_.empty());
      if (scanner.done() || scanner.peek() == '\n') break;
      const Token token = scanner.token();
      if (!open_.empty() && only_in_statements(token.kind) && starts_physical_line(token)) break;
      result_.tokens.push_back(token);
      if (opens(token.kind)) {
        open_.push_back(token);
        if (open_.size() > capacity::kNesting) throw too_deep(token.span.begin);
      } else if (closes(token.kind)) {
        if (open_.empty() || distance(Tok::kOpenParen, open_.back().kind) !=
                                 distance(Tok::kCloseParen, token.kind)) {
          throw bracket_error(token, "has no matching opening bracket");
        }
        open_.pop_back();
      }
    }
    if (!open_.empty()) throw bracket_error(open_.back(), "is never closed");
  }

  // By code point, since the usual culprits are invisible or look like ASCII.
  void name_stray_characters(const Line& line) {
    for (std::uint32_t index = line.first; index < token_count(); ++index) {
      const Token& token = result_.tokens[index];
      if (token.kind != Tok::kStray) continue;
      const char32_t code = next_utf8(text_.substr(token.span.begin), false).code.value_or(0);
      std::array<char, 16> name{'`', static_cast<char>(code), '`'};
      if (code <= ' ' || code > '~' || code == '`') {
        std::snprintf(name.data(), name.size(), "U+%04X", static_cast<unsigned>(code));
      }
      result_.errors.push_back({token.span.begin, "The character " + std::string(name.data()) +
                                                      " is allowed only in strings and comments."});
      return;
    }
  }

  bool starts_physical_line(const Token& token) const {
    const std::uint32_t gap = result_.tokens.back().span.end;
    return text_.substr(gap, token.span.begin - gap).find('\n') != std::string_view::npos;
  }

  static SyntaxError bracket_error(const Token& bracket, const char* fault) {
    return {bracket.span.begin, "The `" + std::string(spelling(bracket.kind)) + "` " + fault + "."};
  }

  // Decides by layout alone where a broken line ends, and drops the tokens beyond.
  std::uint32_t abandon(const Line& line, std::uint32_t begin, std::uint32_t reached) {
    std::vector<Token>& tokens = result_.tokens;
    const bool is_header = line.first < token_count() && starts_block(tokens[line.first].kind);
    std::uint32_t end = end_by_layout(begin, line.indent, is_header);
    // A bracket beyond the end belongs to another statement, and is not to blame.
    if (!open_.empty() && result_.errors.back().offset == open_.back().span.begin) {
      if (std::erase_if(open_, [&](const Token& open) { return open.span.end > end; }) > 0 &&
          !open_.empty()) {
        result_.errors.back() = bracket_error(open_.back(), "is never closed");
      }
    }
    if (rescanned_ > capacity::kRescanBytes) {
      result_.errors.back().message = "Too much is left unclosed to read the rest of the file.";
      end = size();
    }
    if (reached > end) rescanned_ += reached - end;
    while (token_count() > line.first && tokens.back().span.end > end) tokens.pop_back();
    if (token_count() == line.first) tokens.push_back({Tok::kStray, {begin, end}});
    return end;
  }

  // A statement goes on over deeper lines and closing brackets; a header, only up to a colon.
  std::uint32_t end_by_layout(std::uint32_t begin, Indent indent, bool is_header) const {
    std::uint32_t end = line_end(begin);
    bool complete = is_header && ends_in_colon(text_.substr(begin, end - begin));
    for (std::uint32_t at = end + 1; at < size() && !complete; at = line_end(at) + 1) {
      const bool deeper = indentation(at).columns > indent.columns;
      if (at == size() || text_[at] == '\n' || text_[at] == '#') continue;
      if (!deeper && !closes(longest_operator(text_.substr(at, 1)))) break;
      end = line_end(at);
      complete = is_header && ends_in_colon(text_.substr(at, end - at));
    }
    return end;
  }

  std::string_view text_;
  Lines result_;
  std::vector<Token> open_;
  std::size_t rescanned_ = 0;
};

}  // namespace

Lines split_lines(std::string_view text) { return Splitter(text).run(); }

}  // namespace branchseed::syntax
