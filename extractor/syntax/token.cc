#include "extractor/syntax/token.h"

#include <array>

#include "value/capacity.h"

namespace branchseed::syntax {
namespace {

// clang-format off
constexpr std::string_view kSpellings[] = {
    "", "", "", "", "",

    "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue",
    "def", "del", "elif", "else", "except", "finally", "for", "from", "global", "if", "import",
    "in", "is", "lambda", "nonlocal", "not", "or", "pass", "raise", "return", "try", "while",
    "with", "yield",

    "(", "[", "{", ")", "]", "}",
    ",", ":", ";", ".", "...", "=", ":=", "->", "!", "~",
    "==", "!=", "<", "<=", ">", ">=",
    "+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^", "@",
    "+=", "-=", "*=", "/=", "//=", "%=", "**=", "<<=", ">>=", "&=", "|=", "^=", "@=",
};
// clang-format on
static_assert(std::size(kSpellings) == static_cast<std::size_t>(Tok::kAtAssign) + 1);

// The keywords and operators that start with each byte, each list ended by kEdge.
constexpr auto kByFirstByte = [] {
  std::array<std::array<Tok, 6>, 256> table{};
  for (std::size_t kind = 0; kind < std::size(kSpellings); ++kind) {
    if (kSpellings[kind].empty()) continue;
    Tok* slot = table[static_cast<unsigned char>(kSpellings[kind].front())].data();
    while (*slot != Tok::kEdge) ++slot;
    *slot = static_cast<Tok>(kind);
  }
  return table;
}();

const Tok* candidates(std::string_view text) {
  return kByFirstByte[static_cast<unsigned char>(text.front())].data();
}

}  // namespace

std::string_view spelling(Tok kind) { return kSpellings[static_cast<std::size_t>(kind)]; }

Tok keyword_or_name(std::string_view word) {
  for (const Tok* kind = candidates(word); *kind != Tok::kEdge; ++kind) {
    if (spelling(*kind) == word) return *kind;
  }
  return Tok::kName;
}

Tok longest_operator(std::string_view text) {
  Tok best = Tok::kStray;
  for (const Tok* kind = candidates(text); *kind != Tok::kEdge; ++kind) {
    const std::string_view candidate = spelling(*kind);
    if (candidate.size() > spelling(best).size() && text.starts_with(candidate)) best = *kind;
  }
  return best;
}

bool starts_block(Tok kind) {
  using enum Tok;
  return kind == kIf || kind == kElif || kind == kElse || kind == kWhile || kind == kFor ||
         kind == kTry || kind == kExcept || kind == kFinally || kind == kWith || kind == kDef ||
         kind == kClass || kind == kAsync;
}

const Token* find_outermost(const Token* first, const Token* last, Tok kind) {
  int brackets = 0;
  int lambdas = 0;
  for (; first != last; ++first) {
    if (closes(first->kind)) --brackets;
    if (brackets <= 0) {
      if (first->kind == kind && lambdas == 0) break;
      if (first->kind == Tok::kLambda) ++lambdas;
      if (first->kind == Tok::kColon && lambdas > 0) --lambdas;
    }
    if (opens(first->kind)) ++brackets;
  }
  return first;
}

SyntaxError unexpected(const Token& token) {
  const auto error = [&](std::string message) {
    return SyntaxError{token.span.begin, std::move(message)};
  };
  switch (token.kind) {
    case Tok::kEdge:
      return error("The statement is incomplete.");
    case Tok::kStray:
      return error("The line holds a character that Python allows only in strings and comments.");
    case Tok::kName:
      return error("The syntax is invalid at a name.");
    case Tok::kNumber:
      return error("The syntax is invalid at a number.");
    case Tok::kString:
      return error("The syntax is invalid at a string.");
    default:
      return error("The syntax is invalid at `" + std::string(spelling(token.kind)) + "`.");
  }
}

SyntaxError too_deep(std::uint32_t offset) {
  return {offset, "The code is nested more than " + std::to_string(capacity::kNesting) +
                      " levels deep; split it up."};
}

}  // namespace branchseed::syntax
