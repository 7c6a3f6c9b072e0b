// Python's tokens.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "extractor/ir.h"

namespace branchseed::syntax {

// Soft keywords are names. The order is that of the spellings in token.cc.
// clang-format off
enum class Tok : std::uint8_t {
  kEdge,  // Stands between lines, so that every token has two neighbours.
  kStray,  // A character that Python has no use for.
  kName, kNumber, kString,

  kFalse, kNone, kTrue, kAnd, kAs, kAssert, kAsync, kAwait, kBreak, kClass, kContinue, kDef, kDel,
  kElif, kElse, kExcept, kFinally, kFor, kFrom, kGlobal, kIf, kImport, kIn, kIs, kLambda,
  kNonlocal, kNot, kOr, kPass, kRaise, kReturn, kTry, kWhile, kWith, kYield,

  kOpenParen, kOpenBracket, kOpenBrace, kCloseParen, kCloseBracket, kCloseBrace,
  kComma, kColon, kSemicolon, kDot, kEllipsis, kAssign, kWalrus, kArrow, kBang, kTilde,
  // In the order of ir::CompareOp.
  kEq, kNe, kLt, kLe, kGt, kGe,
  // Both in the order of ir::BinaryOp.
  kPlus, kMinus, kStar, kSlash, kSlashSlash, kPercent, kStarStar, kLShift, kRShift, kAmpersand,
  kBar, kCaret, kAt,
  kPlusAssign, kMinusAssign, kStarAssign, kSlashAssign, kSlashSlashAssign, kPercentAssign,
  kStarStarAssign, kLShiftAssign, kRShiftAssign, kAmpersandAssign, kBarAssign, kCaretAssign,
  kAtAssign,
};
// clang-format on

struct Token {
  Tok kind = Tok::kEdge;
  ir::Span span;
};

// Thrown inside the front end only: it ends as one of the module's problems.
struct SyntaxError {
  std::uint32_t offset;
  std::string message;
};

std::string_view spelling(Tok kind);
Tok keyword_or_name(std::string_view word);
Tok longest_operator(std::string_view text);  // kStray if `text` starts with none.

inline bool opens(Tok kind) { return kind >= Tok::kOpenParen && kind <= Tok::kOpenBrace; }
inline bool closes(Tok kind) { return kind >= Tok::kCloseParen && kind <= Tok::kCloseBrace; }
inline int distance(Tok from, Tok to) { return static_cast<int>(to) - static_cast<int>(from); }
bool starts_block(Tok kind);  // `if`, `else`, `def`, `async` and the like.

// The first token of that kind outside brackets and outside a lambda's head, or `last`.
const Token* find_outermost(const Token* first, const Token* last, Tok kind);

SyntaxError unexpected(const Token& token);
SyntaxError too_deep(std::uint32_t offset);

}  // namespace branchseed::syntax
