#include "extractor/syntax/phrase.h"

#include <algorithm>

#include "value/capacity.h"

namespace branchseed::syntax {
namespace {

using enum Tok;

constexpr std::string_view kAnyName = "a";
constexpr std::string_view kAnyLiteral = "0";

bool ends_operand(Tok kind) {
  return (kind >= kName && kind <= kTrue) || kind == kEllipsis || closes(kind);
}

std::string_view stand_in(const Token* token) {
  switch (token->kind) {
    case kName:
      // In an annotation, `a[` would start the grammar's own, narrower syntax for types.
      return token[1].kind == kOpenBracket && token[-1].kind != kDot ? kAnyLiteral : kAnyName;
    case kNumber:
    case kString:
    case kFalse:
    case kNone:
    case kTrue:
      return kAnyLiteral;
    case kAmpersand:  // The grammar has the precedences of these two the wrong way round.
      return "^";
    case kCaret:
      return "&";
    case kAwait:  // It would also pass as a name.
      return "~";
    case kStray:
    case kBang:
    case kSemicolon:
      throw unexpected(*token);
    default:
      return spelling(token->kind);
  }
}

// The last token of a pattern's signed or complex number.
const Token* number_end(const Token* token) {
  if (token->kind == kMinus) ++token;
  if (token->kind != kNumber) throw unexpected(*token);
  const bool is_sum =
      (token[1].kind == kPlus || token[1].kind == kMinus) && token[2].kind == kNumber;
  return is_sum ? token + 2 : token;
}

// The IR has no place for type parameters, which are evaluated lazily if at all.
const Token* skip_type_parameters(const Token* token, const Token* last) {
  if (token == last || token->kind != kOpenBracket) return token;
  const Tok start = token[1].kind;
  if (start != kName && start != kStar && start != kStarStar) throw unexpected(token[1]);
  const Token* close = find_outermost(token, last, kCloseBracket);
  if (close == last) throw unexpected(*token);
  return close + 1;
}

bool unpacks_in_loop(const Token* stars, const Token* last) {
  const Token* close = find_outermost(stars - 1, last, kCloseBrace);
  return find_outermost(stars, close, kFor) != close;
}

}  // namespace

Node Node::operator[](std::uint32_t index) const {
  Node child = begin();
  while (index-- > 0) ++child;
  return child;
}

bool Node::take(Tok hidden) const {
  const Token* token = &before();
  if (token->kind != hidden) return false;
  auto& all = phrase_->hidden_;
  const auto found = std::partition_point(all.begin(), all.end(),
                                          [&](const auto& entry) { return entry.token < token; });
  if (found == all.end() || found->token != token) return false;
  found->taken = true;
  return true;
}

Phrase::Phrase(Grammar& grammar, Form form, const Token* first, const Token* last) {
  const auto length = static_cast<std::size_t>(last - first);
  if (length > capacity::kStatementTokens) {
    throw SyntaxError{first->span.begin, "The statement is too long to read; split it up."};
  }
  words_.reserve(length + 4);
  write_tokens(form, write_opening(form, first, last), last);
  if (form == Form::kHeader || form == Form::kCase) write(":", last, last);
  if (form == Form::kField) write(")", last, last);
  if (words_.empty()) throw unexpected(*last);

  tree_ = &grammar.parse(outline_);
  if (const auto word = tree_->error_word) {
    throw unexpected(*word < words_.size() ? *words_[*word].first : *last);
  }
  // The grammar lets a second statement follow some without a line break.
  const TreeNode& top = tree_->nodes.front();
  if (top.size < tree_->nodes.size()) throw unexpected(root().next().first());
}

void Phrase::finish() const {
  for (const Hidden& hidden : hidden_) {
    if (!hidden.taken) throw unexpected(*hidden.token);
  }
}

void Phrase::write(std::string_view text, const Token* first, const Token* last) {
  outline_ += text;
  outline_ += ' ';
  words_.push_back({first, last});
}

// Returns the first token that is left to write.
const Token* Phrase::write_opening(Form form, const Token* first, const Token* last) {
  switch (form) {
    case Form::kStatement:
      return first;
    case Form::kField:
      write("(", first - 1, first - 1);
      return first;
    case Form::kList:
      write("del", first, first);
      return first + 1;
    case Form::kCase:
      for (const char* word : {"match", "a:\n", "case"}) write(word, first, first);
      return first + 1;
    case Form::kHeader:
      write(spelling(first->kind), first, first);
      if (first++->kind == kFor) return first;
      break;
    case Form::kAlias:
      break;
  }
  if (first == last || first->kind != kName) throw unexpected(*first);
  write(kAnyName, first, first);
  return skip_type_parameters(first + 1, last);
}

void Phrase::write_tokens(Form form, const Token* first, const Token* last) {
  const Token* patterns_end = form == Form::kCase ? find_outermost(first, last, kIf) : first;
  for (const Token* token = first; token < last; ++token) {
    const Token* start = token;
    const Tok kind = token->kind;
    if (kind == kStar && (token == first || !ends_operand(token[-1].kind)) &&
        token[-1].kind != kImport && token[1].kind != kComma) {
      // The grammar binds an unpacking star too tightly, and refuses it in several places.
      if (token + 1 == last) throw unexpected(*token);
      hidden_.push_back({token});
    } else if (kind == kStarStar && token[-1].kind == kOpenBrace && unpacks_in_loop(token, last)) {
      hidden_.push_back({token});  // The grammar knows no `{**a for ...}`, and sees a set.
    } else if (kind == kAs && form == Form::kList) {
      // It would bind to the last operand of a conditional expression.
      hidden_.push_back({token});
      write(",", token, token);
    } else if (kind == kAsync && token[1].kind != kFor) {
      throw unexpected(*token);
    } else if (token < patterns_end && (kind == kMinus || kind == kNumber)) {
      token = number_end(token);
      write(kAnyLiteral, start, token);
    } else {
      while (kind == kString && token[1].kind == kString) ++token;
      write(stand_in(start), start, token);
    }
  }
}

}  // namespace branchseed::syntax
