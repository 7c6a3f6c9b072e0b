// One simple statement, block header or f-string field, parsed.
//
// tree-sitter is given an outline of the tokens and not the source, so that it never meets what
// its grammar gets wrong: comments, line breaks, strings, soft keywords, stars, type parameters.
// Names, values and operators are read back from the tokens. A mistake stays within its phrase.
#pragma once

#include <string>
#include <vector>

#include "extractor/syntax/grammar.h"
#include "extractor/syntax/token.h"

namespace branchseed::syntax {

class Phrase;

// A position in a phrase's tree. Iterating over it gives its children.
class Node {
 public:
  Node(Phrase& phrase, const TreeNode* node) : phrase_(&phrase), node_(node) {}

  Sym sym() const { return node_->sym; }
  bool is(Sym sym) const { return node_->sym == sym; }
  const Token& first() const;
  const Token& last() const;
  const Token& before() const { return (&first())[-1]; }
  const Token& after() const { return (&last())[1]; }
  ir::Span span() const { return {first().span.begin, last().span.end}; }

  // Whether this token, a `*`, `**` or `as` that the tree does not show, precedes the node. If so,
  // it is accounted for: ask once.
  bool take(Tok hidden) const;

  std::uint32_t size() const { return node_->child_count; }
  Node begin() const { return {*phrase_, node_ + 1}; }
  Node end() const { return next(); }
  Node next() const { return {*phrase_, node_ + node_->size}; }  // Its sibling, if it has one.
  Node operator[](std::uint32_t index) const;
  Node descend(std::size_t levels) const {
    return {*phrase_, node_ + levels};
  }  // By first children.
  Node operator*() const { return *this; }
  Node& operator++() { return *this = next(); }
  bool operator==(const Node& other) const { return node_ == other.node_; }

 private:
  Phrase* phrase_;
  const TreeNode* node_;
};

class Phrase {
 public:
  enum class Form : std::uint8_t {
    kStatement,
    kAlias,   // What follows `type`. It reads as an assignment.
    kHeader,  // `for`, `def` or `class`, without the colon.
    kCase,    // Likewise. The root is a kMatch whose second child is the kCase.
    kList,    // Any one token, then expressions parted by commas or `as`. The root's only child.
    kField,   // An expression, as if in parentheses. The root's only child.
  };

  // Throws SyntaxError. The tokens on both sides of the range must exist.
  Phrase(Grammar& grammar, Form form, const Token* first, const Token* last);
  Phrase(const Phrase&) = delete;
  Phrase& operator=(const Phrase&) = delete;

  Node root() { return {*this, tree_->nodes.data()}; }

  // Throws SyntaxError if a hidden token was not taken, and so stands where it may not.
  void finish() const;

 private:
  friend class Node;
  struct Word {
    const Token* first;
    const Token* last;
  };
  struct Hidden {
    const Token* token;
    bool taken = false;
  };

  void write(std::string_view text, const Token* first, const Token* last);
  const Token* write_opening(Form form, const Token* first, const Token* last);
  void write_tokens(Form form, const Token* first, const Token* last);

  std::string outline_;
  std::vector<Word> words_;
  std::vector<Hidden> hidden_;
  const Tree* tree_ = nullptr;
};

inline const Token& Node::first() const { return *phrase_->words_[node_->first_word].first; }
inline const Token& Node::last() const { return *phrase_->words_[node_->last_word].last; }

}  // namespace branchseed::syntax
