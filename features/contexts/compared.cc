#include "features/contexts/compared.h"

#include <algorithm>
#include <optional>

#include "pools/globals.h"
#include "pools/line_keys.h"

namespace branchseed {
namespace {

using strings::Kind;

constexpr std::size_t kMostMembers = 256;  // Of one table.
constexpr int kDefinitionDepth = 6;

// An expression that tests some operands against others, in the order of Observation::operands.
struct Test {
  ir::Exprs operands;
  // By operand: what it must be of the other, if it is a text. Then the same for its members.
  std::vector<std::optional<Kind>> as_text;
  std::vector<std::optional<Kind>> as_table;
};

Test test_of(const ir::Expr& expr, const ir::Compare& compare) {
  Test test{ir::children(expr)};
  test.as_text.resize(test.operands.size());
  test.as_table.resize(test.operands.size());
  for (std::size_t i = 0; i < compare.rest.size(); ++i) {
    const ir::CompareOp op = compare.rest[i].first;
    if (op == ir::CompareOp::kEq || op == ir::CompareOp::kNe) {
      test.as_text[i] = test.as_text[i + 1] = Kind::kFull;
    } else if (op == ir::CompareOp::kIn || op == ir::CompareOp::kNotIn) {
      test.as_text[i] = Kind::kFragment;
      test.as_table[i + 1] = Kind::kFull;
    }
  }
  return test;
}

std::optional<Test> test_of(const ir::Call& call) {
  const auto* method = call.callee->as<ir::Attribute>();
  const auto* function = call.callee->as<ir::Name>();
  const std::string_view name = method     ? method->name
                                : function ? function->id
                                           : std::string_view();
  if (name == "compare_digest" && call.args.size() == 2) {
    return Test{call.args, {Kind::kFull, Kind::kFull}, {{}, {}}};
  }
  if (method == nullptr || call.args.empty()) return std::nullopt;
  const ir::Exprs operands{method->object, call.args.front()};
  if (name == "startswith") return Test{operands, {{}, Kind::kPrefix}, {{}, Kind::kPrefix}};
  if (name == "endswith") return Test{operands, {{}, Kind::kSuffix}, {{}, Kind::kSuffix}};
  if (name == "get") return Test{operands, {{}, {}}, {Kind::kFull, {}}};
  if (name == "find" || name == "rfind" || name == "index" || name == "count") {
    return Test{operands, {{}, Kind::kFragment}, {Kind::kFull, {}}};
  }
  return std::nullopt;
}

std::optional<Test> test_of(const ir::Expr& expr) {
  if (const auto* compare = expr.as<ir::Compare>()) return test_of(expr, *compare);
  if (const auto* call = expr.as<ir::Call>()) return test_of(*call);
  const auto* item = expr.as<ir::Subscript>();
  if (item == nullptr) return std::nullopt;
  return Test{{item->object, item->index}, {{}, {}}, {Kind::kFull, {}}};
}

bool is_literal(const ir::Expr& expr) {
  if (const auto* display = expr.as<ir::Display>()) {
    return std::ranges::all_of(display->items, [](const auto* item) { return is_literal(*item); });
  }
  return expr.as<ir::Constant>() != nullptr;
}

// Whether the value is in an argument of the call.
bool is_within(const Value& value, const Value& argument) {
  if (argument.is_sequence()) {
    return std::ranges::any_of(argument.items(),
                               [&](auto& item) { return is_within(value, item); });
  }
  return same(value, argument) ||
         (argument.is(branchseed::Kind::kDict) &&
          std::ranges::any_of(argument.table().entries(),
                              [&](auto& entry) { return is_within(value, entry.second); }));
}

class Finder {
 public:
  Finder(const FileInContext& where, const cfg::Graph& graph, Compared& into)
      : where_(where), graph_(graph), into_(into) {}

  void visit(const ir::Expr& expr) {
    const std::optional<Test> test = test_of(expr);
    if (!test) return;
    for (std::size_t i = 0; i < test->operands.size(); ++i) {
      if (is_held_against(*test, i)) add_global(*test, i);
    }
    const std::optional<cfg::BranchIndex> branch = where_.file.graphs.branch_at(expr.id);
    if (!branch) return;
    for (const pools::Observation& seen : pool(where_.file.graphs.branches[*branch].id)) {
      const std::size_t count = std::min(seen.operands.size(), test->operands.size());
      for (std::size_t i = 0; i < count; ++i) {
        if (is_held_against(*test, i) && !was_typed(*test, seen, i)) add_recorded(*test, seen, i);
      }
    }
  }

 private:
  std::span<const pools::Observation> pool(const std::string& id) const {
    return where_.recorded.of(id, where_.context);
  }

  // Where the other side is a literal, this side is what a tester changes.
  static bool is_held_against(const Test& test, std::size_t i) {
    return std::ranges::any_of(test.operands, [&](const ir::Expr* other) {
      return other != test.operands[i] && !is_literal(*other);
    });
  }

  // Whether the expression is a parameter or a web request, or is made from one. `CODES[user]` is
  // made from CODES.
  bool is_input(const ir::Expr& expr, int depth = 0) const {
    if (const auto* name = expr.as<ir::Name>()) {
      if (name->id == "request") return true;
      if (name->id == "self" || name->id == "cls" || depth > kDefinitionDepth) return false;
      return std::ranges::any_of(graph_.reaching(expr), [&](const cfg::Definition* each) {
        return each->source == cfg::Definition::Source::kParameter ||
               (each->value != nullptr && is_input(*each->value, depth + 1));
      });
    }
    if (const auto* attribute = expr.as<ir::Attribute>()) {
      return attribute->name == "request" ||
             (attribute->name != "session" && attribute->name != "state" &&
              is_input(*attribute->object, depth));
    }
    if (const auto* item = expr.as<ir::Subscript>()) return is_input(*item->object, depth);
    const auto* call = expr.as<ir::Call>();
    if (call != nullptr && call->callee->as<ir::Attribute>()) return is_input(*call->callee, depth);
    return std::ranges::any_of(ir::children(expr),
                               [&](auto* part) { return is_input(*part, depth); });
  }

  // What the tester gave is no advice to the tester. Of two inputs, the one that came as it is in
  // an argument is taken for theirs; if both did, either may be the program's.
  bool was_typed(const Test& test, const pools::Observation& seen, std::size_t i) const {
    if (!is_input(*test.operands[i])) return false;
    const auto is_given = [&](std::size_t at) {
      return std::ranges::any_of(seen.arguments, [&](const auto& argument) {
        return is_within(seen.operands[at], argument.second);
      });
    };
    for (std::size_t other = 0; other < std::min(test.operands.size(), seen.operands.size());
         ++other) {
      if (other == i) continue;
      if (!is_input(*test.operands[other]) || (is_given(i) && !is_given(other))) return true;
    }
    return false;
  }

  void add_recorded(const Test& test, const pools::Observation& seen, std::size_t i) {
    // `name in table` looks for a member, and only `name in text` for a fragment.
    const bool looks_in_table =
        test.as_text[i] == Kind::kFragment &&
        std::ranges::any_of(seen.operands, [](const Value& operand) { return !operand.is_text(); });
    if (!looks_in_table || !seen.operands[i].is_text())
      add(test, i, seen.operands[i], into_.recorded);
  }

  void add_global(const Test& test, std::size_t i) {
    const ir::Expr& operand = *test.operands[i];
    if (!pools::is_dotted(operand) || !pools::is_global(graph_, operand)) return;
    const ModuleSource& source = where_.file.source;
    const Value value = where_.program.resolve(where_.program.load(source), operand);
    if (pools::is_fixed(where_.program, value)) add(test, i, value, into_.named);
    for (const pools::Observation& seen : pool(pools::global_id(source, operand))) {
      if (!seen.operands.empty()) add(test, i, seen.operands.front(), into_.recorded);
    }
  }

  static void add_text(const Value& value, Kind kind, std::vector<strings::Pair>& pairs) {
    if (value.is(branchseed::Kind::kStr) && !value.text().empty()) {
      pairs.push_back({kind, to_utf8(value.text())});
    }
  }

  static void add(const Test& test, std::size_t i, const Value& value,
                  std::vector<strings::Pair>& pairs) {
    if (test.as_text[i]) add_text(value, *test.as_text[i], pairs);
    if (!test.as_table[i] || !(value.is_sequence() || value.is_table())) return;
    std::vector<Value> members = elements(value);
    members.resize(std::min(members.size(), kMostMembers));
    for (const Value& member : members) add_text(member, *test.as_table[i], pairs);
  }

  const FileInContext& where_;
  const cfg::Graph& graph_;
  Compared& into_;
};

}  // namespace

void find_compared(const FileInContext& where, Compared& into) {
  const ir::Module& module = *where.file.source.module;
  const std::vector<pools::KeyedLine> starts = pools::line_keys(module);
  const auto was_executed = [&](const ir::Expr& expr) {
    const std::uint32_t line = module.position(expr.span.begin).line;
    const auto next = std::ranges::upper_bound(starts, line, {}, &pools::KeyedLine::line);
    return next != starts.begin() && std::ranges::binary_search(where.lines, std::prev(next)->line);
  };
  for (const cfg::Graph& graph : where.file.graphs.graphs) {
    Finder finder(where, graph, into);
    for (const ir::Expr* expr : graph.expressions()) {
      const std::optional<cfg::BranchIndex> branch = where.file.graphs.branch_at(expr->id);
      const bool was_observed =
          branch &&
          !where.recorded.of(where.file.graphs.branches[*branch].id, where.context).empty();
      if (was_observed || was_executed(*expr)) finder.visit(*expr);
    }
  }
}

}  // namespace branchseed
