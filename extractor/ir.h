// The typed IR: Python's syntax tree, reduced to what the analysis reads.
//
// It has the shape and the positions of CPython's `ast`, except that chains of left-associative
// operators and of `elif` are flat, so that depth stays within capacity::kNesting and plain
// recursion is safe. Private names inside a class are mangled. A Module owns all its nodes and is
// immutable once built. An optional child is a null pointer.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "value/value.h"

namespace branchseed::ir {

// Unique among a module's expressions, statements, patterns and handlers; dense from 0.
using NodeId = std::uint32_t;

// Byte offsets into Module::text. As in `ast`, enclosing parentheses are outside.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

struct Expr;
struct Stmt;
struct Pattern;
struct Scope;
using Exprs = std::vector<const Expr*>;
using Block = std::vector<const Stmt*>;
using Patterns = std::vector<const Pattern*>;

// Expressions.

enum class UnaryOp : std::uint8_t { kNot, kNeg, kPos, kInvert };
enum class BinaryOp : std::uint8_t {
  kAdd,
  kSub,
  kMul,
  kTrueDiv,
  kFloorDiv,
  kMod,
  kPow,
  kLShift,
  kRShift,
  kAnd,
  kOr,
  kXor,
  kMatMul,
};
enum class CompareOp : std::uint8_t { kEq, kNe, kLt, kLe, kGt, kGe, kIs, kIsNot, kIn, kNotIn };

struct Constant {
  Value value;
};
struct Ellipsis {};
// Has no model: an imaginary number, a template string, unsound source. Its parts are evaluated.
struct Opaque {
  Exprs parts;
};
struct Name {
  std::string id;
};
struct Attribute {
  const Expr* object;
  std::string name;
};
struct Subscript {
  const Expr* object;
  const Expr* index;
};
struct Slice {
  const Expr* lower;
  const Expr* upper;
  const Expr* step;
};
struct Starred {
  const Expr* value;
};
struct Unary {
  UnaryOp op;
  const Expr* operand;
};
// Folds from the left: `a * b + c` may be first = a, rest = {* b, + c}.
struct Binary {
  const Expr* first;
  std::vector<std::pair<BinaryOp, const Expr*>> rest;
};
struct BoolOp {
  bool is_and;
  Exprs values;
};
struct Compare {
  const Expr* first;
  std::vector<std::pair<CompareOp, const Expr*>> rest;
};
struct Conditional {
  const Expr* test;
  const Expr* body;
  const Expr* orelse;
};
struct Keyword {
  std::string name;  // Empty for `**value`.
  const Expr* value;
};
struct Call {
  const Expr* callee;
  Exprs args;
  std::vector<Keyword> keywords;
};
struct Display {
  Kind kind;  // kTuple, kList or kSet.
  Exprs items;
};
struct DictDisplay {
  std::vector<std::pair<const Expr*, const Expr*>> entries;  // No key for `**value`.
};
struct Generator {
  const Expr* target;
  const Expr* iterable;
  Exprs filters;
  bool is_async;
};
// Not a Scope: its branches belong to the enclosing one, though its targets do not.
struct Comprehension {
  Kind kind;            // kList, kSet, kDict, or kObject for a generator expression.
  const Expr* element;  // A dict's key.
  const Expr* value;    // A dict's value.
  std::vector<Generator> generators;
};
struct Lambda {
  const Scope* scope;
};
struct Walrus {
  const Expr* target;  // A Name.
  const Expr* value;
};
// Parts are string Constants and Formatted values. `{x=}` is its text, then the value.
struct FString {
  Exprs parts;
};
struct Formatted {
  const Expr* value;
  char conversion;   // 'r', 's', 'a' or 0.
  const Expr* spec;  // An FString.
};
struct Yield {
  const Expr* value;
  bool from;
};
struct Await {
  const Expr* value;
};

// A node with one of several shapes.
template <class... Shapes>
struct Node {
  NodeId id;
  Span span;
  std::variant<Shapes...> node;

  template <class T>
  const T* as() const {
    return std::get_if<T>(&node);
  }
};

struct Expr : Node<Constant, Ellipsis, Opaque, Name, Attribute, Subscript, Slice, Starred, Unary,
                   Binary, BoolOp, Compare, Conditional, Call, Display, DictDisplay, Comprehension,
                   Lambda, Walrus, FString, Formatted, Yield, Await> {};

// Patterns. An empty name binds nothing.

struct MatchValue {
  const Expr* value;
  bool by_identity;  // None, True and False.
};
struct MatchSequence {
  Patterns items;
};
struct MatchStar {
  std::string name;
};
struct MatchMapping {
  Exprs keys;
  Patterns values;
  std::string rest;
};
struct MatchClass {
  const Expr* type;
  Patterns positional;
  std::vector<std::pair<std::string, const Pattern*>> keywords;
};
struct MatchAs {
  const Pattern* pattern;  // Null for a capture or `_`.
  std::string name;
};
struct MatchOr {
  Patterns options;
};

struct Pattern
    : Node<MatchValue, MatchSequence, MatchStar, MatchMapping, MatchClass, MatchAs, MatchOr> {};

// Statements. A `header` runs from the keyword to the colon.

struct Evaluate {
  const Expr* value;
};
struct Assign {
  Exprs targets;
  const Expr* value;  // Null for a bare annotation.
  const Expr* annotation;
};
struct AugAssign {
  const Expr* target;
  BinaryOp op;
  const Expr* value;
};
struct Delete {
  Exprs targets;
};
struct Pass {};  // Also `global` and `nonlocal`, which the Scope records.
struct Break {};
struct Continue {};
struct Return {
  const Expr* value;
};
struct Raise {
  const Expr* exception;
  const Expr* cause;
};
struct Assert {
  const Expr* test;
  const Expr* message;
};
struct Arm {
  Span header;
  const Expr* test;
  Block body;
};
struct If {
  std::vector<Arm> arms;
  Block orelse;
};
struct While {
  Span header;
  const Expr* test;
  Block body;
  Block orelse;
};
struct For {
  Span header;
  const Expr* target;
  const Expr* iterable;
  Block body;
  Block orelse;
  bool is_async;
};
struct Handler {
  NodeId id;
  Span header;
  const Expr* type;
  std::string name;
  Block body;
};
struct Try {
  Block body;
  std::vector<Handler> handlers;
  Block orelse;
  Block finally;
  bool is_star;
};
struct WithItem {
  const Expr* manager;
  const Expr* target;
};
struct With {
  std::vector<WithItem> items;
  Block body;
  bool is_async;
};
struct Case {
  Span header;
  const Pattern* pattern;
  const Expr* guard;
  Block body;
};
struct Match {
  const Expr* subject;
  std::vector<Case> cases;
};
struct Alias {
  std::string name;    // Dotted for `import a.b`; "*" for a starred import.
  std::string asname;  // May be empty.
};
struct Import {
  std::vector<Alias> names;
};
struct ImportFrom {
  int level;  // How many leading dots.
  std::string module;
  std::vector<Alias> names;
};
struct Define {  // `def` or `class`.
  const Scope* scope;
  std::string binds;  // The name, mangled where it is private to a class.
};
struct TypeAlias {
  std::string name;
  const Expr* value;
};
struct Unsound {};  // Stands for source with a syntax error.

struct Stmt
    : Node<Evaluate, Assign, AugAssign, Delete, Pass, Break, Continue, Return, Raise, Assert, If,
           While, For, Try, With, Match, Import, ImportFrom, Define, TypeAlias, Unsound> {};

// Scopes.

struct Parameter {
  enum class Role : std::uint8_t { kPositionalOnly, kEither, kStar, kKeywordOnly, kStarStar };
  std::string name;
  Role role;
  const Expr* annotation;
  const Expr* default_value;
};

using Names = std::set<std::string, std::less<>>;

// Code with a graph of its own. Decorators, defaults, annotations and bases run in its parent.
struct Scope {
  enum class Type : std::uint8_t { kModule, kClass, kFunction, kLambda };
  Type type = Type::kModule;
  std::uint32_t index = 0;  // In Module::scopes.
  const Scope* parent = nullptr;
  std::string name;       // "<module>" and "<lambda>" where it has none.
  std::string qualified;  // "Cart.add", "outer.inner", "outer.<lambda>": no "<locals>".
  Span span;
  Block body;  // A lambda's is one Return.
  Exprs decorators;
  std::vector<Parameter> parameters;
  const Expr* returns = nullptr;
  Exprs bases;
  std::vector<Keyword> keywords;  // Of a class.
  bool is_async = false;
  bool is_generator = false;
  Names locals;  // Bound here, parameters included; not a comprehension's targets.
  Names globals;
  Names nonlocals;
};

struct Position {
  std::uint32_t line = 0;    // From 1.
  std::uint32_t column = 0;  // From 1, in characters.
};

struct Problem {
  std::uint32_t line = 0;  // 0 if it concerns the whole file.
  std::string message;
};

struct Module {
  Module() = default;
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  const Scope& top() const { return scopes.front(); }
  std::string_view source(Span span) const;
  Position position(std::uint32_t offset) const;

  std::string text;  // UTF-8, without a byte-order mark, every line ending a "\n".
  std::vector<std::uint32_t> line_starts;
  std::vector<std::uint32_t> continuations;  // The offsets of the bytes that start no character.
  std::vector<Problem> problems;             // Why it was read in part, or not at all.
  NodeId node_count = 0;
  std::deque<Scope> scopes;  // The module's first; a parent before its children.
  std::deque<Expr> exprs;
  std::deque<Stmt> stmts;
  std::deque<Pattern> patterns;
};

// An expression's direct subexpressions in evaluation order. Of a lambda, only its defaults.
void each_child(const Expr& expr, const std::function<void(const Expr&)>& visit);
Exprs children(const Expr& expr);

// The primitive that performs an operator: "add", "neg", "lt"; "is" and "contains" for both the
// plain and the negated comparison; "truth" for `not`.
std::string_view primitive(UnaryOp op);
std::string_view primitive(BinaryOp op);
std::string_view primitive(CompareOp op);

}  // namespace branchseed::ir
