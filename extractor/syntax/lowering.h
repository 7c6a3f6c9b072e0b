// Logical lines to the IR. Blocks follow from indentation; everything else from a Phrase's tree.
//
// The grammar accepts more than Python does, so lowering is also the second check. It throws
// SyntaxError, and attempt() takes back whatever the failed phrase had added.
#pragma once

#include <utility>

#include "extractor/ir.h"
#include "extractor/syntax/lines.h"
#include "extractor/syntax/phrase.h"
#include "extractor/syntax/scanner.h"

namespace branchseed::syntax {

// Gives a variable another value until the end of the block.
template <class T>
class Override {
 public:
  Override(T& variable, T value) : variable_(variable), saved_(std::exchange(variable, value)) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { variable_ = saved_; }

 private:
  T& variable_;
  T saved_;
};

class Lowering {
 public:
  Lowering(ir::Module& module, const Lines& lines, const std::vector<std::uint32_t>& damage,
           Grammar& grammar)
      : module_(module),
        lines_(lines),
        damage_(damage),
        grammar_(grammar),
        scope_(&module.scopes.front()) {}

  void run();

 private:
  using Form = Phrase::Form;

  // A line that opens a block.
  struct Header {
    const Line* line;
    const Token* keyword;  // After any `async`.
    const Token* colon;    // Or the edge, if it is missing.
    const Token* end;
    ir::Span span;
    bool is_async;
  };
  struct Mark {
    std::size_t scopes, exprs, stmts, patterns;
    ir::NodeId node_count;
  };
  struct Joined;

  // lowering.cc
  void report(const SyntaxError& error);
  Mark mark() const;
  void undo(const Mark& mark);
  Override<std::size_t> deeper(Node node, std::size_t levels = 1);
  ir::Scope& add_scope(ir::Scope::Type type, std::string name);
  std::string name(const Token& token) const;
  std::string mangle(std::string name) const;
  std::string variable(Node node) const;  // Mangled.
  bool is_word(const Token& token, std::string_view word) const;

  // blocks.cc
  const Token* first_token(const Line& line) const { return &lines_.tokens[line.first]; }
  const Token* end_token(const Line& line) const { return &lines_.tokens[line.last]; }
  const Line* line_within(int columns) const;
  bool at_clause(const Header& of, Tok keyword) const;
  bool at_match() const;
  ir::Span span_from(std::uint32_t begin) const;
  void check_indent(const Line& line, Indent expected, Indent& previous);
  ir::Block block(Indent outer, Indent indent);
  Header header();
  ir::Block body(const Header& header);
  bool expect_block(const Header& header);
  void statement(ir::Block& out);
  void simple_statements(const Line& line, const Token* first, ir::Block& out);
  const ir::Stmt* skip_block();

  // compound.cc
  const ir::Stmt* compound(const Header& head);
  const ir::Expr* unsound(const Header& header);
  const ir::Expr* condition(const Header& header);
  ir::Block clause(const Header& of, Tok keyword);
  ir::Block plain_body(const Header& header);
  ir::Block loop_body(const Header& header);
  const ir::Stmt* if_statement(const Header& head);
  const ir::Stmt* while_statement(const Header& head);
  const ir::Stmt* for_statement(const Header& head);
  const ir::Stmt* try_statement(const Header& head);
  ir::Handler handler(const Header& head, bool is_star);
  const ir::Stmt* with_statement(const Header& head);
  std::vector<ir::WithItem> with_items(Node list);
  const ir::Stmt* match_statement(const Header& head);
  ir::Case case_clause(const Header& head);
  const ir::Stmt* stray_block(const Header& head);

  // definitions.cc
  const ir::Stmt* decorated();
  const ir::Stmt* definition(const Header& head, ir::Exprs decorators);
  void signature(Node node, ir::Scope& scope);
  void guess_signature(const Header& head, ir::Scope& scope);
  std::vector<ir::Parameter> parameters(Node list);
  ir::Parameter parameter(Node node, ir::Parameter::Role role);
  const ir::Expr* lambda(Node node);

  // statements.cc
  const ir::Stmt* simple_statement(const Token* first, const Token* last);
  const ir::Stmt* simple_statement(Node node, ir::Span span);
  const ir::Stmt* expression_statement(Node node, ir::Span span);
  ir::Assign assignment(Node node);
  ir::TypeAlias type_alias(Node node);
  void declare(Node node, ir::Names& names);
  std::string dotted_name(Node node) const;
  std::vector<ir::Alias> aliases(Node first, Node last) const;
  ir::ImportFrom import_from(Node node) const;

  // expressions.cc. Each of the first five takes what the one before does, and more.
  const ir::Expr* operand(Node node);
  const ir::Expr* expression(Node node);  // Also a conditional or a lambda.
  const ir::Expr* starred(Node node);     // Also `*x`.
  const ir::Expr* values(Node node);      // Also `x, y`.
  const ir::Expr* assigned(Node node);    // Also `yield`.
  const ir::Expr* named(Node node);       // An expression or `x := y`.
  const ir::Expr* item(Node node);        // That, or `*x`.
  const ir::Expr* target(Node node);
  void check_target(const ir::Expr& expr, bool may_unpack) const;
  const ir::Expr* leaf(Node node);
  const ir::Expr* unary(Node node);
  const ir::Expr* binary(Node node);
  const ir::Expr* boolean(Node node);
  const ir::Expr* comparison(Node node);
  const ir::Expr* conditional(Node body, Node test);
  const ir::Expr* yield(Node node);

  // brackets.cc
  static ir::Span bare_span(Node first, Node end);
  const ir::Expr* parenthesized(Node node);
  const ir::Expr* display(Node node, Kind kind);
  const ir::Expr* bare_tuple(Node node, bool allow_walrus = false);
  const ir::Expr* dict(Node node);
  const ir::Expr* comprehension(Node node, Kind kind);
  void loop_over_element(ir::Comprehension& node, ir::Span star);
  const ir::Expr* trailers(Node node);
  const ir::Expr* trailer(Node node, const ir::Expr* object);
  const ir::Expr* subscript_index(Node node);
  const ir::Expr* slice(Node node);
  void arguments(Node list, ir::Exprs& args, std::vector<ir::Keyword>& keywords);

  // strings.cc
  const ir::Expr* strings(Node node);
  void join(const std::vector<StringPart>& parts, const StringLiteral& literal, Joined& out);
  void end_text(Joined& out);
  const ir::Expr* field(const StringPart& part, const StringLiteral& literal);

  // patterns.cc
  const ir::Pattern* pattern(Node node);
  const ir::Pattern* sequence_pattern(Node first, Node end, ir::Span span);
  const ir::Pattern* mapping_pattern(Node node);
  const ir::Pattern* class_pattern(Node node);
  const ir::Pattern* as_pattern(Node inner, Node alias);
  const ir::Expr* pattern_value(Node node);
  const ir::Expr* number(const Token& token);
  std::string capture(Node node) const;

  template <class Shape>
  const ir::Expr* expr(ir::Span span, Shape shape) {
    return add(module_.exprs, span, std::move(shape));
  }
  template <class Shape>
  const ir::Stmt* stmt(ir::Span span, Shape shape) {
    return add(module_.stmts, span, std::move(shape));
  }
  template <class T, class Shape>
  const T* add(std::deque<T>& nodes, ir::Span span, Shape shape) {
    T& added = nodes.emplace_back();
    added.id = module_.node_count++;
    added.span = span;
    added.node.template emplace<Shape>(std::move(shape));
    return &added;
  }

  // Runs `step`. If that fails, reports why and leaves the module as it was.
  template <class Step>
  bool attempt(Step step) {
    const Mark before = mark();
    try {
      step();
      return true;
    } catch (const SyntaxError& error) {
      undo(before);
      report(error);
      return false;
    }
  }

  // Parses the tokens and hands the tree to `use`.
  template <class Use>
  void read(Form form, const Token* first, const Token* last, Use use) {
    Phrase phrase(grammar_, form, first, last);
    use(phrase.root());
    phrase.finish();
  }

  template <class Use>
  bool read_header(const Header& header, Form form, Use use) {
    return !header.line->broken && attempt([&] { read(form, header.keyword, header.colon, use); });
  }

  ir::Module& module_;
  const Lines& lines_;
  const std::vector<std::uint32_t>& damage_;
  Grammar& grammar_;
  std::size_t next_line_ = 0;
  ir::Scope* scope_;
  std::string_view class_name_;  // Of the innermost class, for mangling.
  bool in_loop_ = false;
  std::size_t expression_depth_ = 0;
  std::size_t block_depth_ = 0;
};

}  // namespace branchseed::syntax
