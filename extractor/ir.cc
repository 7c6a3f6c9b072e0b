#include "extractor/ir.h"

#include <algorithm>
#include <array>

namespace branchseed::ir {
namespace {

struct Children {
  const std::function<void(const Expr&)>& visit;

  void add(const Expr* expr) {
    if (expr != nullptr) visit(*expr);
  }
  void add(const Exprs& exprs) {
    for (const Expr* expr : exprs) visit(*expr);
  }
  template <class Op>
  void add(const std::vector<std::pair<Op, const Expr*>>& rest) {
    for (const auto& step : rest) add(step.second);
  }
  template <class... Parts>
  void all(const Parts&... parts) {
    (add(parts), ...);
  }

  void operator()(const Constant&) {}
  void operator()(const Ellipsis&) {}
  void operator()(const Name&) {}
  void operator()(const Opaque& e) { add(e.parts); }
  void operator()(const Attribute& e) { add(e.object); }
  void operator()(const Subscript& e) { all(e.object, e.index); }
  void operator()(const Slice& e) { all(e.lower, e.upper, e.step); }
  void operator()(const Starred& e) { add(e.value); }
  void operator()(const Unary& e) { add(e.operand); }
  void operator()(const Binary& e) { all(e.first, e.rest); }
  void operator()(const BoolOp& e) { add(e.values); }
  void operator()(const Compare& e) { all(e.first, e.rest); }
  void operator()(const Conditional& e) { all(e.test, e.body, e.orelse); }
  void operator()(const Display& e) { add(e.items); }
  void operator()(const Walrus& e) { all(e.value, e.target); }
  void operator()(const FString& e) { add(e.parts); }
  void operator()(const Formatted& e) { all(e.value, e.spec); }
  void operator()(const Yield& e) { add(e.value); }
  void operator()(const Await& e) { add(e.value); }
  void operator()(const Call& e) {
    all(e.callee, e.args);
    for (const Keyword& keyword : e.keywords) add(keyword.value);
  }
  void operator()(const DictDisplay& e) {
    for (const auto& [key, value] : e.entries) all(key, value);
  }
  void operator()(const Comprehension& e) {
    for (const Generator& loop : e.generators) all(loop.iterable, loop.target, loop.filters);
    all(e.element, e.value);
  }
  void operator()(const Lambda& e) {
    for (const Parameter& parameter : e.scope->parameters) add(parameter.default_value);
  }
};

}  // namespace

std::string_view Module::source(Span span) const {
  return std::string_view(text).substr(span.begin, span.end - span.begin);
}

Position Module::position(std::uint32_t offset) const {
  const auto next = std::upper_bound(line_starts.begin(), line_starts.end(), offset);
  if (next == line_starts.begin()) return {1, 1};
  const std::uint32_t start = next[-1];
  const std::uint32_t end = std::min(offset, static_cast<std::uint32_t>(text.size()));
  const auto skipped =
      std::ranges::lower_bound(continuations, end) - std::ranges::lower_bound(continuations, start);
  return {static_cast<std::uint32_t>(next - line_starts.begin()),
          end - start - static_cast<std::uint32_t>(skipped) + 1};
}

void each_child(const Expr& expr, const std::function<void(const Expr&)>& visit) {
  std::visit(Children{visit}, expr.node);
}

Exprs children(const Expr& expr) {
  Exprs found;
  each_child(expr, [&](const Expr& child) { found.push_back(&child); });
  return found;
}

std::string_view primitive(UnaryOp op) {
  static constexpr std::array kNames{"truth", "neg", "pos", "invert"};
  return kNames[static_cast<std::size_t>(op)];
}

std::string_view primitive(BinaryOp op) {
  static constexpr std::array kNames{"add", "sub", "mul",    "truediv", "floordiv",
                                     "mod", "pow", "lshift", "rshift",  "and",
                                     "or",  "xor", "matmul"};
  return kNames[static_cast<std::size_t>(op)];
}

std::string_view primitive(CompareOp op) {
  static constexpr std::array kNames{"eq", "ne", "lt", "le",       "gt",
                                     "ge", "is", "is", "contains", "contains"};
  return kNames[static_cast<std::size_t>(op)];
}

}  // namespace branchseed::ir
