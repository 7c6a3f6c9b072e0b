#include "pools/static_pool.h"

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "evaluator/library/regex_objects.h"
#include "pools/globals.h"
#include "value/regex/generator.h"

namespace branchseed::pools {
namespace {

using evaluator::Class;
using evaluator::External;

constexpr std::size_t kMostValues = 64;
constexpr std::size_t kMostDefinitions = 16;
constexpr std::size_t kPatternSamples = 3;

bool orders(ir::CompareOp op) { return op >= ir::CompareOp::kLt && op <= ir::CompareOp::kGe; }

class Collector {
 public:
  Collector(evaluator::Program& program, const ModuleSource& source, const cfg::Graph& graph)
      : program_(program), source_(source), graph_(graph) {}

  std::vector<std::string> pool_of(const cfg::Branch& branch) && {
    if (branch.pattern != nullptr) {
      visit(*branch.pattern);
    } else if (branch.handler != nullptr) {
      if (branch.handler->type != nullptr) visit(*branch.handler->type);
    } else if (branch.condition == nullptr) {
      visit(*branch.statement->as<ir::For>()->iterable);
    } else {
      visit(*branch.condition);
    }
    // Breadth first, so that the nearest definitions come first.
    for (; !pending_.empty(); pending_.pop_front()) visit(*pending_.front());
    if (pool_.empty() && branch.condition != nullptr && is_dotted(*branch.condition)) {
      pool_ = {"True", "False"};
    }
    return std::move(pool_);
  }

 private:
  void add_text(const std::string& text) {
    if (pool_.size() < kMostValues && std::ranges::find(pool_, text) == pool_.end()) {
      pool_.push_back(text);
    }
  }

  void add_samples(const regex::Pattern& pattern) {
    for (Text& sample : regex::fitting(pattern.regex(), {.limit = kPatternSamples})) {
      add(Value::text(pattern.text().kind(), std::move(sample)));
    }
  }

  // A table stands for its members, which are taken whole.
  void add(const Value& value, bool is_member = false) {
    if (const auto* pattern = value.as<regex::Pattern>()) {
      add_samples(*pattern);
    } else if (const auto* type = value.as<Class>()) {
      add_text(type->name);
    } else if (const auto* outside = value.as<External>()) {
      if (outside->is_class) add_text(outside->name);
    } else if (const auto* instance = value.as<evaluator::Instance>()) {
      add_member(*instance);
    } else if (!is_member && (value.is_sequence() || value.is_table())) {
      for (const Value& member : elements(value)) {
        if (pool_.size() < kMostValues) add(member, true);
      }
    } else if (const std::optional<std::string> text = to_source(value)) {
      add_text(*text);
    }
  }

  void add_member(const evaluator::Instance& instance) {
    const Class* type = instance.project_class();
    if (type == nullptr || !type->is_enum) return;
    for (const auto& [name, member] : type->members.entries()) {
      if (member.as<evaluator::Instance>() == &instance) add_text(type->name + '.' + name);
    }
  }

  // `self.LIMIT` or `cls.LIMIT`, in a method of a class at the module's top level.
  Value class_constant(const ir::Expr& expr) {
    const ir::Scope& scope = graph_.scope();
    const auto* access = expr.as<ir::Attribute>();
    const auto* receiver = access != nullptr ? access->object->as<ir::Name>() : nullptr;
    if (receiver == nullptr || scope.parameters.empty() ||
        scope.parameters.front().name != receiver->id ||
        scope.parent->type != ir::Scope::Type::kClass) {
      return {};
    }
    const Value owner = program_.global(program_.load(source_), scope.parent->name);
    const auto* type = owner.as<Class>();
    const Value* found = type != nullptr ? type->find(access->name) : nullptr;
    const bool is_constant = found != nullptr && !type->module->changing.contains(access->name);
    return is_constant ? *found : Value();
  }

  // Unknown unless the source fixes it.
  Value fold(const ir::Expr& expr) {
    if (const auto* constant = expr.as<ir::Constant>()) return constant->value;
    if (is_dotted(expr)) {
      const Value value = is_global(graph_, expr) ? program_.resolve(program_.load(source_), expr)
                                                  : class_constant(expr);
      return is_fixed(program_, value) ? value : Value();
    }
    const auto apply = [](std::string_view name, const std::vector<Value>& operands) {
      const auto is_plain = [](const Value& value) { return value.is_number() || value.is_text(); };
      return std::ranges::all_of(operands, is_plain) ? library::call(name, operands) : Value();
    };
    const auto* unary = expr.as<ir::Unary>();
    if (unary != nullptr && unary->op != ir::UnaryOp::kNot) {
      return apply(ir::primitive(unary->op), {fold(*unary->operand)});
    }
    const auto* binary = expr.as<ir::Binary>();
    if (binary == nullptr) return {};
    Value result = fold(*binary->first);
    for (const auto& [op, operand] : binary->rest) {
      if (result.known()) result = apply(ir::primitive(op), {result, fold(*operand)});
    }
    return result;
  }

  // What fails to fold or to compile adds nothing.
  void visit(const ir::Expr& expr) {
    try {
      if (const Value value = fold(expr); value.known()) return add(value);
      visit_parts(expr);
    } catch (const Raised&) {
      return;
    } catch (const Unsupported&) {
      return;
    }
  }

  void visit_parts(const ir::Expr& expr) {
    if (expr.as<ir::Name>() != nullptr) {
      for (const cfg::Definition* definition : graph_.reaching(expr)) {
        if (definition->value != nullptr && followed_.size() < kMostDefinitions &&
            followed_.insert(definition->value).second) {
          pending_.push_back(definition->value);
        }
      }
    } else if (const auto* call = expr.as<ir::Call>()) {
      visit_call(*call);
    } else if (const auto* item = expr.as<ir::Subscript>()) {
      visit(*item->object);
      // A position says nothing of the value there, but a key is part of the input.
      if (fold(*item->index).is_text()) visit(*item->index);
    } else {
      if (const auto* comparison = expr.as<ir::Compare>()) add_boundaries(*comparison);
      for (const ir::Expr* child : ir::children(expr)) visit(*child);
    }
  }

  void add_boundaries(const ir::Compare& comparison) {
    const ir::Expr* left = comparison.first;
    for (const auto& [op, right] : comparison.rest) {
      for (const ir::Expr* side : {std::exchange(left, right), right}) {
        const Value bound = orders(op) ? fold(*side) : Value();
        if (!bound.is(Kind::kInt)) continue;
        for (const int step : {0, -1, 1}) add(library::call("add", {bound, Value::integer(step)}));
      }
    }
  }

  void visit_call(const ir::Call& call) {
    const Value callee = fold(*call.callee);
    const auto* outside = callee.as<External>();
    const auto* type = callee.as<Class>();
    std::span arguments(call.args);
    if (outside != nullptr && outside->name.starts_with("re.") && outside->name != "re.escape" &&
        !arguments.empty() && fold(*arguments.front()).is_text()) {
      add(regex::Pattern::compile(fold(*arguments.front())));
      arguments = arguments.subspan(1);
    } else if (type != nullptr && type->is_enum) {
      for (const auto& [name, member] : type->members.entries()) add(member);
    }
    for (const ir::Expr* argument : arguments) visit(*argument);
    for (const ir::Keyword& keyword : call.keywords) visit(*keyword.value);
    const auto* method = call.callee->as<ir::Attribute>();
    if (method != nullptr && !callee.known()) visit(*method->object);
  }

  void visit(const ir::Patterns& patterns) {
    for (const ir::Pattern* pattern : patterns) visit(*pattern);
  }

  void visit(const ir::Pattern& pattern) {
    if (const auto* value = pattern.as<ir::MatchValue>()) {
      visit(*value->value);
    } else if (const auto* sequence = pattern.as<ir::MatchSequence>()) {
      visit(sequence->items);
    } else if (const auto* mapping = pattern.as<ir::MatchMapping>()) {
      for (const ir::Expr* key : mapping->keys) visit(*key);
      visit(mapping->values);
    } else if (const auto* instance = pattern.as<ir::MatchClass>()) {
      visit(*instance->type);
      visit(instance->positional);
      for (const auto& [name, part] : instance->keywords) visit(*part);
    } else if (const auto* either = pattern.as<ir::MatchOr>()) {
      visit(either->options);
    } else if (const auto* as = pattern.as<ir::MatchAs>(); as != nullptr && as->pattern) {
      visit(*as->pattern);
    }
  }

  evaluator::Program& program_;
  const ModuleSource& source_;
  const cfg::Graph& graph_;
  std::vector<std::string> pool_;
  std::set<const ir::Expr*> followed_;
  std::deque<const ir::Expr*> pending_;
};

}  // namespace

std::vector<std::string> static_pool(evaluator::Program& program, const ModuleSource& source,
                                     const cfg::ModuleGraphs& graphs, const cfg::Branch& branch) {
  return Collector(program, source, graphs.graph(*branch.scope)).pool_of(branch);
}

}  // namespace branchseed::pools
