// Prints each file's IR as one line of JSON. A node is [shape, begin, end, fields...].
// With --problems, prints only the problems and the scopes' names.
#include <bit>
#include <fstream>
#include <iostream>
#include <sstream>

#include "extractor/syntax/parse.h"

namespace {

using namespace branchseed;
using namespace branchseed::ir;

class Dump {
 public:
  std::string out;

  void module(const Module& module, bool with_tree) {
    seen_.assign(module.node_count, 0);
    std::vector<std::string> names;
    names.reserve(module.scopes.size());
    for (const Scope& scope : module.scopes) names.push_back(scope.qualified);
    out += "{\"problems\":";
    put(module.problems);
    out += ",\"scopes\":";
    put(names);
    if (with_tree) {
      out += ",\"text\":";
      put(module.text);
      out += ",\"tree\":";
      put(&module.top());
      out += ",\"dense\":";
      put(seen_ == std::vector<int>(module.node_count, 1));
    }
    out += "}\n";
  }

 private:
  template <class... Fields>
  void fields(const Fields&... each) {
    ((put(each), out += ','), ...);
  }
  void close() {
    if (out.back() == ',') out.pop_back();
    out += ']';
  }
  template <class... Fields>
  void list(const Fields&... each) {
    out += '[';
    fields(each...);
    close();
  }
  template <class Items>
  void sequence(const Items& items) {
    out += '[';
    for (const auto& item : items) fields(item);
    close();
  }

  void put(bool value) { out += value ? "true" : "false"; }
  void put(int value) { out += std::to_string(value); }
  void put(std::uint32_t value) { out += std::to_string(value); }
  void put(const char* text) { put(std::string(text)); }
  void put(const std::string& text) {
    out += '"';
    for (const char c : text) {
      if (c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ') {
        out += {'\\', 'u', '0', '0', "01234567"[c >> 4], "0123456789abcdef"[c & 15]};
      } else {
        out += c;
      }
    }
    out += '"';
  }
  void put(Span span) { fields(span.begin), put(span.end); }
  void put(UnaryOp op) { put(std::string(primitive(op))); }
  void put(BinaryOp op) { put(std::string(primitive(op))); }
  void put(CompareOp op) {
    const bool negated = op == CompareOp::kIsNot || op == CompareOp::kNotIn;
    put((negated ? "not " : "") + std::string(primitive(op)));
  }
  void put(Kind kind) {
    put(kind == Kind::kTuple  ? "tuple"
        : kind == Kind::kList ? "list"
        : kind == Kind::kSet  ? "set"
        : kind == Kind::kDict ? "dict"
                              : "generator");
  }
  void put(const Value& value) {
    if (value.is_text()) return list(type_name(value), to_utf8(value.text()));
    if (value.is(Kind::kNone)) return list("NoneType");
    if (value.is_integral()) return list(type_name(value), value.as_int().to_string(16));
    list("float", std::to_string(std::bit_cast<std::uint64_t>(value.as_double())));
  }
  void put(const Names& names) { sequence(names); }
  template <class T>
  void put(const std::vector<T>& items) {
    sequence(items);
  }
  template <class A, class B>
  void put(const std::pair<A, B>& pair) {
    list(pair.first, pair.second);
  }
  template <class... Shapes>
  void put(const Node<Shapes...>* node) {
    if (node == nullptr) {
      out += "null";
      return;
    }
    ++seen_.at(node->id);
    std::visit([&](const auto& each) { shape(node->span, each); }, node->node);
  }

  void put(const Problem& x) { list(x.line, x.message); }
  void put(const Keyword& x) { list(x.name, x.value); }
  void put(const Generator& x) { list(x.target, x.iterable, x.filters, x.is_async); }
  void put(const Arm& x) { list(x.header, x.test, x.body); }
  void put(const WithItem& x) { list(x.manager, x.target); }
  void put(const Case& x) { list(x.pattern, x.guard, x.body); }
  void put(const Alias& x) { list(x.name, x.asname); }
  void put(const Handler& x) {
    ++seen_.at(x.id);
    list(x.header, x.type, x.name, x.body);
  }
  void put(const Parameter& x) {
    list(x.name, static_cast<int>(x.role), x.annotation, x.default_value);
  }
  void put(const Scope* x) {
    list(x->qualified, x->decorators, x->parameters, x->returns, x->bases, x->keywords, x->is_async,
         x->is_generator, x->locals, x->globals, x->nonlocals, x->body);
  }

  void shape(Span s, const Constant& x) { list("Constant", s, x.value); }
  void shape(Span s, const Ellipsis&) { list("Ellipsis", s); }
  void shape(Span s, const Opaque& x) { list("Opaque", s, x.parts); }
  void shape(Span s, const Name& x) { list("Name", s, x.id); }
  void shape(Span s, const Attribute& x) { list("Attribute", s, x.object, x.name); }
  void shape(Span s, const Subscript& x) { list("Subscript", s, x.object, x.index); }
  void shape(Span s, const Slice& x) { list("Slice", s, x.lower, x.upper, x.step); }
  void shape(Span s, const Starred& x) { list("Starred", s, x.value); }
  void shape(Span s, const Unary& x) { list("Unary", s, x.op, x.operand); }
  void shape(Span s, const Binary& x) { list("Binary", s, x.first, x.rest); }
  void shape(Span s, const BoolOp& x) { list("BoolOp", s, x.is_and, x.values); }
  void shape(Span s, const Compare& x) { list("Compare", s, x.first, x.rest); }
  void shape(Span s, const Conditional& x) { list("Conditional", s, x.test, x.body, x.orelse); }
  void shape(Span s, const Call& x) { list("Call", s, x.callee, x.args, x.keywords); }
  void shape(Span s, const Display& x) { list("Display", s, x.kind, x.items); }
  void shape(Span s, const DictDisplay& x) { list("DictDisplay", s, x.entries); }
  void shape(Span s, const Comprehension& x) {
    list("Comprehension", s, x.kind, x.element, x.value, x.generators);
  }
  void shape(Span s, const Lambda& x) { list("Lambda", s, x.scope); }
  void shape(Span s, const Walrus& x) { list("Walrus", s, x.target, x.value); }
  void shape(Span s, const FString& x) { list("FString", s, x.parts); }
  void shape(Span s, const Formatted& x) { list("Formatted", s, x.value, +x.conversion, x.spec); }
  void shape(Span s, const Yield& x) { list("Yield", s, x.value, x.from); }
  void shape(Span s, const Await& x) { list("Await", s, x.value); }

  void shape(Span s, const MatchValue& x) { list("MatchValue", s, x.value, x.by_identity); }
  void shape(Span s, const MatchSequence& x) { list("MatchSequence", s, x.items); }
  void shape(Span s, const MatchStar& x) { list("MatchStar", s, x.name); }
  void shape(Span s, const MatchMapping& x) { list("MatchMapping", s, x.keys, x.values, x.rest); }
  void shape(Span s, const MatchClass& x) {
    list("MatchClass", s, x.type, x.positional, x.keywords);
  }
  void shape(Span s, const MatchAs& x) { list("MatchAs", s, x.pattern, x.name); }
  void shape(Span s, const MatchOr& x) { list("MatchOr", s, x.options); }

  void shape(Span s, const Evaluate& x) { list("Evaluate", s, x.value); }
  void shape(Span s, const Assign& x) { list("Assign", s, x.targets, x.value, x.annotation); }
  void shape(Span s, const AugAssign& x) { list("AugAssign", s, x.target, x.op, x.value); }
  void shape(Span s, const Delete& x) { list("Delete", s, x.targets); }
  void shape(Span s, const Pass&) { list("Pass", s); }
  void shape(Span s, const Break&) { list("Break", s); }
  void shape(Span s, const Continue&) { list("Continue", s); }
  void shape(Span s, const Return& x) { list("Return", s, x.value); }
  void shape(Span s, const Raise& x) { list("Raise", s, x.exception, x.cause); }
  void shape(Span s, const Assert& x) { list("Assert", s, x.test, x.message); }
  void shape(Span s, const If& x) { list("If", s, x.arms, x.orelse); }
  void shape(Span s, const While& x) { list("While", s, x.header, x.test, x.body, x.orelse); }
  void shape(Span s, const For& x) {
    list("For", s, x.header, x.target, x.iterable, x.body, x.orelse, x.is_async);
  }
  void shape(Span s, const Try& x) {
    list("Try", s, x.body, x.handlers, x.orelse, x.finally, x.is_star);
  }
  void shape(Span s, const With& x) { list("With", s, x.items, x.body, x.is_async); }
  void shape(Span s, const Match& x) { list("Match", s, x.subject, x.cases); }
  void shape(Span s, const Import& x) { list("Import", s, x.names); }
  void shape(Span s, const ImportFrom& x) { list("ImportFrom", s, x.level, x.module, x.names); }
  void shape(Span s, const Define& x) { list("Define", s, x.binds, x.scope); }
  void shape(Span s, const TypeAlias& x) { list("TypeAlias", s, x.name, x.value); }
  void shape(Span s, const Unsound&) { list("Unsound", s); }

  std::vector<int> seen_;  // How often each id was met.
};

}  // namespace

int main(int argc, char** argv) {
  bool with_tree = true;
  for (const std::string& argument : std::vector<std::string>(argv + 1, argv + argc)) {
    if (argument == "--problems") {
      with_tree = false;
      continue;
    }
    const std::ifstream file(argument, std::ios::binary);
    if (!file) {
      std::cerr << argument << " cannot be read.\n";
      return 2;
    }
    std::ostringstream bytes;
    bytes << file.rdbuf();
    Dump dump;
    dump.module(*parse(bytes.str()), with_tree);
    std::cout << dump.out;
  }
}
