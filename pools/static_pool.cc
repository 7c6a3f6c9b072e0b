#include "pools/static_pool.h"

#include <algorithm>
#include <set>

#include "evaluator/library/regex_objects.h"
#include "evaluator/trace.h"
#include "extractor/walk.h"
#include "pools/globals.h"
#include "value/capacity.h"
#include "value/regex/generator.h"

namespace branchseed::pools {
namespace {

using enum Relation;
using evaluator::Class;
using evaluator::External;

constexpr std::size_t kPatternSamples = 3;
constexpr std::size_t kLongestPassed = 32;

// What is passed to these goes out, and does not come in.
constexpr std::string_view kOutputs[] = {
    "debug",  "info",   "warn", "warning", "error",  "exception", "critical", "log",  "write",
    "append", "extend", "add",  "insert",  "encode", "decode",    "format",   "join", "setdefault"};

bool is_length(const ir::Expr* expr) {
  const auto* call = expr->as<ir::Call>();
  const auto* name = call != nullptr ? call->callee->as<ir::Name>() : nullptr;
  return name != nullptr && name->id == "len";
}

// Gives the sides of one expression their values.
class Reader {
 public:
  Reader(const evaluator::Program& program, Constants& constants, const cfg::Graph& graph,
         const ir::Module& module)
      : program_(program), constants_(constants), graph_(graph), module_(module) {}

  std::vector<Held> read(const ir::Expr& expr) && {
    const Comparison comparison = comparison_of(expr);
    if (expr.as<ir::Compare>() != nullptr && !is_fixed(expr)) read_chain(comparison);
    if (const auto* item = expr.as<ir::Subscript>()) read_subscript(*item, comparison);
    if (const auto* call = expr.as<ir::Call>(); call != nullptr && !call->args.empty()) {
      read_call(*call, comparison);
    }
    if (const auto* access = expr.as<ir::Attribute>()) {
      for (const Value& value : values(*access->object)) {
        if (value.as<regex::Pattern>() != nullptr) add(value, kPattern, *access->object);
      }
    }
    return std::move(held_);
  }

 private:
  const Constants::Values& values(const ir::Expr& expr) { return constants_.of(graph_, expr); }

  // Flask's `request` and `sys.argv` are globals, and yet they are inputs.
  bool has_constants(const ir::Expr& expr) {
    return std::ranges::any_of(
        values(expr), [&](const Value& value) { return pools::is_fixed(program_, value); });
  }

  bool is_fixed(const ir::Expr& expr) {
    if (is_dotted(expr)) return is_global(graph_, expr) && has_constants(expr);
    return expr.as<ir::Call>() == nullptr &&
           std::ranges::all_of(ir::children(expr), [&](auto* child) { return is_fixed(*child); });
  }

  void add(const Value& value, Relation relation, const ir::Expr& at) {
    held_.push_back({value, relation, &at});
  }
  void add_all(const ir::Expr& expr, Relation relation) {
    for (const Value& value : values(expr)) add(value, relation, expr);
  }

  void read_chain(const Comparison& chain) {
    const bool is_state = std::ranges::all_of(
        chain.operands, [&](const ir::Expr* operand) { return has_constants(*operand); });
    for (const Comparison::Side& side : chain.sides) {
      const ir::Expr& operand = *chain.operands[side.held];
      const bool is_own = is_state && !is_fixed(operand) && is_fixed(*chain.operands[side.against]);
      add_all(operand, is_own ? kOwn : side.relation);
      const auto* binary = operand.as<ir::Binary>();
      if (binary != nullptr && binary->rest.back().first == ir::BinaryOp::kAnd) {
        add_all(*binary->rest.back().second, kMask);
      }
    }
    const bool has_length = std::ranges::any_of(chain.operands, is_length);
    for (Held& held : held_) {
      held.is_length = has_length;
      held.is_state = is_state;
    }
  }

  void read_sides(const Comparison& comparison) {
    for (const auto& [held, against, relation] : comparison.sides) {
      if (is_fixed(*comparison.operands[against])) continue;
      for (const Value& value : values(*comparison.operands[held])) {
        // A position says nothing of the value there, but a key is part of the input.
        if (!value.is_number()) add(value, relation, *comparison.operands[held]);
      }
    }
  }

  void read_subscript(const ir::Subscript& item, const Comparison& comparison) {
    const Constants::Values& tables = values(*item.object);
    const auto is_by_position = [](const Value& table) {
      return table.is_sequence() || table.is_text();
    };
    if (const auto* type = tables.size() == 1 ? tables.front().as<Class>() : nullptr) {
      for (const auto& member : type->members.entries()) {
        add(Value::str(member.first), kEqual, *item.object);
      }
    } else if (std::ranges::none_of(tables, is_by_position)) {
      read_sides(comparison);
    }
  }

  void read_call(const ir::Call& call, const Comparison& comparison) {
    const bool is_method = !comparison.sides.empty() && comparison.operands[0] != call.args[0];
    if (!comparison.sides.empty() && !is_method) return read_sides(comparison);
    for (const Value& callee : values(*call.callee)) {
      const auto* outside = callee.as<External>();
      if (outside != nullptr && (!is_method || outside->name.starts_with("re."))) {
        return read_external(call, outside->name);
      }
      const auto* bound = callee.as<evaluator::BoundMethod>();
      if (bound != nullptr && !is_fixed(*call.args.front())) {
        add(bound->receiver, kSearched, *call.callee);  // As in `match = PATTERN.match`.
      }
      const auto* type = callee.as<Class>();
      if (type != nullptr && type->is_enum) add(callee, kTable, *call.callee);
    }
    if (is_method) return read_sides(comparison);
    const auto* method = call.callee->as<ir::Attribute>();
    if (method == nullptr || std::ranges::count(kOutputs, method->name) == 0) {
      for (const ir::Expr* argument : call.args) read_passed(*argument);
    }
  }

  // A parser hands the words that it expects to helpers. Messages have blanks in them.
  void read_passed(const ir::Expr& argument) {
    // An attribute may be a table in a class's body, but its texts are mostly the object's state.
    const bool is_constant = is_fixed(argument);
    if (!is_constant && argument.as<ir::Attribute>() == nullptr) return;
    for (const Value& value : values(argument)) {
      const bool is_word = value.is_text() && value.text().size() <= kLongestPassed &&
                           value.text().find(U' ') == Text::npos;
      if ((is_constant && (is_word || value.is_number())) || value.is_table() ||
          value.is_sequence() || value.as<regex::Pattern>() != nullptr) {
        add(value, kPassed, argument);
      }
    }
  }

  void read_external(const ir::Call& call, const std::string& name) {
    if (name == "getattr" && call.args.size() > 1) read_dispatch(*call.args[1]);
    if (name.ends_with(".compare_digest") || name == "operator.eq" || name == "operator.contains") {
      for (const ir::Expr* argument : call.args) add_all(*argument, kEqual);
    }
    if (!name.starts_with("re.") || name == "re.escape") return;
    for (const Value& text : values(*call.args.front())) {
      // Only this flag changes which words a pattern holds.
      const bool is_verbose = text.is_text() && std::ranges::count(text.text(), U'\n') > 1;
      // What does not compile was only a part of the pattern.
      const Value pattern = or_default([&] {
        return text.is_text() ? regex::Pattern::compile(text, is_verbose ? regex::kVerbose : 0)
                              : text;
      });
      if (pattern.known()) add(pattern, kPattern, *call.args.front());
    }
  }

  // `getattr(self, "do_" + word)` wants what follows "do_" in a method's name.
  void read_dispatch(const ir::Expr& name) {
    if (is_fixed(name)) return;
    std::string prefix;
    ir::each_expression(name, [&](const ir::Expr& part) {
      for (const Value& value : values(part)) {
        if (prefix.empty() && value.is(Kind::kStr)) prefix = to_utf8(value.text());
      }
    });
    prefix.resize(std::min(prefix.size(), prefix.find_first_of("%{")));
    for (const ir::Scope& scope : module_.scopes) {
      if (!prefix.empty() && scope.name.starts_with(prefix)) {
        add(Value::str(std::string_view(scope.name).substr(prefix.size())), kEqual, name);
      }
    }
  }

  const evaluator::Program& program_;
  Constants& constants_;
  const cfg::Graph& graph_;
  const ir::Module& module_;
  std::vector<Held> held_;
};

std::optional<std::string> text_of(const Value& value) {
  if (const auto* type = value.as<Class>()) return type->name;
  if (const auto* outside = value.as<External>()) {
    return outside->is_class ? std::optional(outside->name) : std::nullopt;
  }
  const auto* instance = value.as<evaluator::Instance>();
  const Class* type = instance != nullptr ? instance->project_class() : nullptr;
  if (type == nullptr) return to_source(value);
  for (const auto& [name, member] : type->members.entries()) {
    if (member.as<evaluator::Instance>() == instance) return type->name + '.' + name;
  }
  return std::nullopt;
}

// The single values that a held one stands for.
std::vector<Value> values_of(const Held& held) {
  const Value& value = held.value;
  std::vector<Value> values;
  const auto* type = value.as<Class>();
  if (const auto* pattern = value.as<regex::Pattern>()) {
    for (Text& sample : regex::fitting(pattern->regex(), {.limit = kPatternSamples})) {
      values.push_back(Value::text(pattern->text().kind(), std::move(sample)));
    }
  } else if (type != nullptr && type->is_enum && held.relation == kTable) {
    for (const auto& member : type->members.entries()) values.push_back(member.second);
  } else if (value.is_sequence() || value.is_table()) {
    values = elements(value);
    values.resize(std::min(values.size(), capacity::kPoolValues));
  } else if (held.relation == kBound && value.is(Kind::kInt)) {
    for (const int step : {0, -1, 1}) values.push_back(Value::integer(value.as_int() + Int(step)));
  } else {
    values = {value};
  }
  return values;
}

}  // namespace

std::vector<Held> StaticPools::held_by(const cfg::Graph& graph, const ir::Expr& expr) {
  return Reader(program_, constants_, graph, *file_.source.module).read(expr);
}

std::vector<Held> StaticPools::held_by(const cfg::Graph& graph, const ir::Pattern& pattern) {
  const Comparison comparison = comparison_of(pattern);
  std::vector<Held> held;
  for (const Comparison::Side& side : comparison.sides) {
    const ir::Expr* at = comparison.operands[side.held];
    for (const Value& value : constants_.of(graph, *at)) held.push_back({value, side.relation, at});
  }
  return held;
}

std::vector<Held> StaticPools::held_by(const cfg::Branch& branch) {
  const cfg::Graph& graph = file_.graphs.graph(*branch.scope);
  if (branch.pattern != nullptr) return held_by(graph, *branch.pattern);
  std::vector<Held> held;
  ir::Exprs roots{branch.condition};
  if (branch.condition == nullptr) {
    const bool is_loop = branch.handler == nullptr;
    roots[0] = is_loop ? branch.statement->as<ir::For>()->iterable : branch.handler->type;
    if (roots[0] == nullptr) return {};
    for (const Value& value : constants_.of(graph, *roots[0])) {
      held.push_back({value, is_loop ? kTable : kType, roots[0]});
    }
  }
  // Breadth first, so that the nearest definitions come first.
  for (std::size_t next = 0; next < roots.size(); ++next) {
    const auto first = std::ssize(held);
    ir::each_expression(*roots[next], [&](const ir::Expr& part) {
      std::ranges::move(held_by(graph, part), std::back_inserter(held));
      if (part.as<ir::Name>() == nullptr) return;
      for (const cfg::Definition* definition : graph.reaching(part)) {
        if (definition->value != nullptr && roots.size() <= capacity::kPoolDefinitions &&
            std::ranges::count(roots, definition->value) == 0) {
          roots.push_back(definition->value);
        }
      }
    });
    std::ranges::stable_sort(held.begin() + first, held.end(), {},
                             [](const Held& one) { return one.at->span.begin; });
  }
  return held;
}

std::vector<Value> StaticPools::of(const cfg::Branch& branch) {
  std::vector<Value> pool;
  std::set<std::string> texts;
  for (const Held& held : held_by(branch)) {
    if (held.relation == kOwn || held.value.guess || program_.distrusts(held.value)) continue;
    for (const Value& value : or_default([&] { return values_of(held); })) {
      if (pool.size() == capacity::kPoolValues) return pool;
      const std::optional<std::string> text = value.guess ? std::nullopt : text_of(value);
      if (text && texts.insert(*text).second) pool.push_back(evaluator::detached(value));
    }
  }
  if (pool.empty() && branch.condition != nullptr && is_dotted(*branch.condition)) {
    return {Value::boolean(true), Value::boolean(false)};
  }
  return pool;
}

std::vector<std::string> StaticPools::texts_of(const cfg::Branch& branch) {
  std::vector<std::string> texts;
  for (const Value& value : of(branch)) texts.push_back(*text_of(value));
  return texts;
}

}  // namespace branchseed::pools
