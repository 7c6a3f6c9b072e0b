#include "pools/choice.h"

#include <algorithm>
#include <map>
#include <optional>

#include "evaluator/builtins.h"
#include "evaluator/program.h"
#include "pools/globals.h"
#include "pools/outside.h"
#include "rules/rules.h"

namespace branchseed::pools {
namespace {

using evaluator::External;

constexpr int kDefinitionDepth = 24;
constexpr std::size_t kDefinitionsPerUse = 256;
constexpr const char* kUnfed = "no input or object state reaches it";

// What an expression is computed from. Each part is the first expression of its sort.
struct Makeup {
  const ir::Expr* input = nullptr;    // A parameter, or a variable of an outer function.
  const ir::Expr* state = nullptr;    // An attribute of one.
  const ir::Expr* runtime = nullptr;  // A value that only a run can tell.
  const ir::Expr* opaque = nullptr;   // A step on an input that cannot be inverted.

  bool is_fed() const { return input != nullptr || state != nullptr; }
  bool is_fixed() const { return !is_fed() && runtime == nullptr; }
  Makeup& operator+=(const Makeup& other) {
    for (const auto part : {&Makeup::input, &Makeup::state, &Makeup::runtime, &Makeup::opaque}) {
      if (this->*part == nullptr) this->*part = other.*part;
    }
    return *this;
  }
};

bool is_invertible_method(const std::string& name) {
  return std::ranges::any_of(std::array{"str.", "bytes.", "dict.", "list.", "set.", "int.",
                                        "float.", "re.Pattern.", "re.Match."},
                             [&](const char* type) { return rules::invertible(type + name); });
}

bool is_invertible_function(const External& callee) {
  constexpr auto kTypeTests =
      std::to_array<std::string_view>({"isinstance", "issubclass", "hasattr", "callable", "type",
                                       "any", "all", "enumerate", "zip"});
  return rules::invertible(callee.name) ||
         std::ranges::find(kTypeTests, callee.name) != kTypeTests.end();
}

// Flask hands a view its request through globals.
bool is_request(const Value& value) {
  const auto* outside = value.as<External>();
  const std::string name = outside != nullptr ? outside->name + '.' : "";
  return name.starts_with("flask.request.") || name.starts_with("flask.g.");
}

// Follows the expressions of one scope back along their reaching definitions.
class Tracer {
 public:
  Tracer(evaluator::Program& program, const ModuleSource& source, const cfg::Graph& graph)
      : program_(program), source_(source), graph_(graph) {}

  Makeup of(const ir::Expr& expr) {
    if (is_dotted(expr)) return of_dotted(expr);
    if (const auto* call = expr.as<ir::Call>()) return of_call(expr, *call);
    Makeup makeup;
    for (const ir::Expr* child : ir::children(expr)) makeup += of(*child);
    if (expr.as<ir::Await>() != nullptr || expr.as<ir::Yield>() != nullptr ||
        expr.as<ir::Opaque>() != nullptr) {
      makeup += Makeup{.runtime = &expr};
    }
    if (expr.as<ir::Attribute>() != nullptr && makeup.is_fed()) makeup += Makeup{.state = &expr};
    return makeup;
  }

 private:
  Value resolve(const ir::Expr& dotted) { return program_.resolve(program_.load(source_), dotted); }

  Makeup of_dotted(const ir::Expr& expr) {
    if (is_global(graph_, expr)) {
      const Value value = resolve(expr);
      if (is_request(value)) return {.input = &expr, .opaque = &expr};
      return is_fixed(program_, value) ? Makeup() : Makeup{.runtime = &expr};
    }
    const ir::Expr& root = root_of(expr);
    const std::vector<const cfg::Definition*> definitions = graph_.reaching(root);
    Makeup makeup;
    if (definitions.empty()) makeup.input = &root;
    const std::size_t followed = std::min(definitions.size(), kDefinitionsPerUse);
    for (std::size_t i = 0; i < followed; ++i) makeup += of_definition(root, *definitions[i]);
    if (followed < definitions.size()) makeup += Makeup{.input = &root, .runtime = &root};
    if (&root != &expr && makeup.is_fed()) makeup += Makeup{.state = &expr};
    return makeup;
  }

  Makeup of_definition(const ir::Expr& use, const cfg::Definition& definition) {
    using Source = cfg::Definition::Source;
    if (definition.source == Source::kParameter) return {.input = &use};
    if (definition.value == nullptr || depth_ >= kDefinitionDepth) return {.runtime = &use};
    // A loop leads back here, and adds nothing then.
    const auto [known, is_new] = definitions_.try_emplace(&definition);
    if (!is_new) return known->second;
    ++depth_;
    Makeup makeup = of(*definition.value);
    if (definition.source == Source::kUpdate && definition.target != nullptr) {
      makeup += of(*definition.target);
    }
    // A counter or an accumulator depends on the way that control took.
    const auto* display = definition.value->as<ir::Display>();
    const bool accumulates =
        (display != nullptr && display->items.empty() && display->kind != Kind::kTuple) ||
        definition.value->as<ir::DictDisplay>() != nullptr;
    if ((definition.source == Source::kUpdate || accumulates) && !makeup.is_fed() && is_steered()) {
      makeup += Makeup{.input = &use, .opaque = &use};
    }
    --depth_;
    return known->second = makeup;
  }

  bool is_steered() const { return !graph_.scope().parameters.empty(); }

  Makeup of_call(const ir::Expr& expr, const ir::Call& call) {
    Makeup makeup;
    for (const ir::Expr* argument : call.args) makeup += of(*argument);
    for (const ir::Keyword& keyword : call.keywords) makeup += of(*keyword.value);
    const auto* method = call.callee->as<ir::Attribute>();
    const Value callee = is_dotted(*call.callee) && is_global(graph_, *call.callee)
                             ? resolve(*call.callee)
                             : Value();
    const auto* outside = callee.as<External>();
    bool is_invertible = false;
    bool is_modelled = false;
    if (outside != nullptr && !is_request(callee)) {
      is_invertible = is_invertible_function(*outside);
      is_modelled = evaluator::is_modelled(program_, *outside);
    } else if (method != nullptr && !callee.known()) {
      makeup += of(*method->object);
      is_modelled = is_invertible = is_invertible_method(method->name);
    } else if (!callee.known() || is_request(callee)) {
      makeup += of(*call.callee);
    }
    if (makeup.is_fed() && !is_invertible) makeup += Makeup{.opaque = &expr};
    if (!makeup.is_fed() && !is_modelled) makeup += Makeup{.runtime = &expr};
    return makeup;
  }

  evaluator::Program& program_;
  const ModuleSource& source_;
  const cfg::Graph& graph_;
  std::map<const cfg::Definition*, Makeup> definitions_;
  int depth_ = 0;
};

// The expressions that a condition holds against each other.
ir::Exprs operands_of(const cfg::Branch& branch) {
  if (const auto* loop = branch.condition == nullptr ? branch.statement->as<ir::For>() : nullptr) {
    return {loop->iterable};
  }
  if (branch.pattern != nullptr) return {branch.statement->as<ir::Match>()->subject};
  if (branch.condition->as<ir::Compare>() != nullptr) return ir::children(*branch.condition);
  return {branch.condition};
}

class Chooser {
 public:
  Chooser(const ir::Module& module, const cfg::Graph& graph, Tracer tracer)
      : module_(module), graph_(graph), tracer_(std::move(tracer)) {}

  Choice choose(const cfg::Branch& branch) {
    const ir::Scope& scope = graph_.scope();
    if (scope.type == ir::Scope::Type::kModule ||
        (scope.type == ir::Scope::Type::kClass && scope.parent->parent == nullptr)) {
      return {Pool::kNone, "it runs when the module is imported"};
    }
    if (branch.handler != nullptr) {
      if (scope.parameters.empty()) return {Pool::kNone, kUnfed};
      return {Pool::kStatic, "the source says what the try body must raise"};
    }
    Makeup whole;
    std::size_t fed = 0;
    bool has_fixed = false;
    const ir::Exprs operands = operands_of(branch);
    for (const ir::Expr* operand : operands) {
      const Makeup makeup = tracer_.of(*operand);
      fed += makeup.is_fed() ? 1 : 0;
      has_fixed |= makeup.is_fixed();
      whole += makeup;
    }
    if (!whole.is_fed()) return unfed(branch, operands, whole);
    if (whole.runtime != nullptr) {
      const bool is_compared = operands.size() > 1 || (branch.condition != nullptr &&
                                                       branch.condition->as<ir::Call>() != nullptr);
      const bool has_candidates = has_fixed || !is_compared;
      return {has_candidates ? Pool::kBoth : Pool::kDynamic,
              "only a run can tell " + quoted(*whole.runtime)};
    }
    if (whole.opaque != nullptr) return {Pool::kBoth, "no rule inverts " + quoted(*whole.opaque)};
    if (whole.state != nullptr) {
      return {Pool::kBoth,
              quoted(*whole.state) + " is object state, which earlier calls may have set"};
    }
    if (fed > 1) return {Pool::kBoth, "both sides depend on inputs"};
    return {Pool::kStatic, "the source fixes the test, and every step from " +
                               quoted(*whole.input) + " can be inverted"};
  }

 private:
  std::string quoted(const ir::Expr& expr) const {
    constexpr std::size_t kLength = 40;
    const std::string_view source = module_.source(expr.span).substr(0, 8 * kLength);
    const Text line = from_utf8(source.substr(0, source.find('\n')));
    return to_utf8(line.substr(0, kLength)) +
           (line.size() > kLength || source.find('\n') != std::string_view::npos ? "..." : "");
  }

  // A flag is set by other branches, and so by their inputs.
  Choice unfed(const cfg::Branch& branch, const ir::Exprs& operands, const Makeup& whole) const {
    const auto is_flag = [&](const ir::Expr* operand) {
      return operand->as<ir::Name>() != nullptr && graph_.reaching(*operand).size() > 1;
    };
    if (whole.runtime == nullptr && !branch.scope->parameters.empty() &&
        std::ranges::any_of(operands, is_flag)) {
      return {Pool::kStatic, "earlier branches choose among constants for it"};
    }
    return {Pool::kNone, kUnfed};
  }

  const ir::Module& module_;
  const cfg::Graph& graph_;
  Tracer tracer_;
};

// What only the surroundings feed records no operands: they would be those of the user's machine.
void count_outside(const Outside& read, Choice& choice) {
  if (choice.pool == Pool::kDynamic) {
    if (!read.source.empty()) choice.pool = Pool::kBoth;
  } else if (!read.source.empty()) {
    choice = {Pool::kStatic, "a seed can arrange what " + read.source + " gives"};
  } else if (!read.settings.empty()) {
    choice = {Pool::kStatic, "a seed can set " + read.settings.begin()->first};
  }
}

}  // namespace

std::vector<Choice> choose_pools(evaluator::Program& program, const ModuleSource& source,
                                 const cfg::ModuleGraphs& graphs) {
  std::vector<Choice> choices(graphs.branches.size());
  for (const cfg::Graph& graph : graphs.graphs) {
    Chooser chooser(*source.module, graph, Tracer(program, source, graph));
    for (const cfg::BranchIndex index : graph.branches()) {
      choices[index] = chooser.choose(graphs.branches[index]);
    }
  }
  // This comes last, as it reads further modules, and in a cycle their order matters.
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (choices[i].pool != Pool::kDynamic && choices[i].reason != kUnfed) continue;
    const cfg::Branch& branch = graphs.branches[i];
    count_outside(outside_of(program, source, graphs.graph(*branch.scope), branch), choices[i]);
  }
  return choices;
}

}  // namespace branchseed::pools
