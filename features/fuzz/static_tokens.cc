#include "features/fuzz/static_tokens.h"

#include <set>

#include "extractor/walk.h"

namespace branchseed::fuzz {
namespace {

// The source sees no input arrive, though one may come from a stream.
constexpr double kUnfed = 0.3;
constexpr double kMask = 0.4;

double worth_of(const pools::Held& held, bool is_in_condition) {
  using Relation = pools::Relation;
  if (held.is_length || held.relation == Relation::kType) return 0;
  if (held.relation == Relation::kMask) return kMask;
  if (held.is_state) return worth::kPassed;
  if (held.relation == Relation::kKey || held.relation == Relation::kSearched) return worth::kKey;
  if (held.relation != Relation::kPassed) return worth::kCompared;
  if (held.value.is_number()) return 0;
  return is_in_condition ? worth::kPattern : worth::kPassed;
}

}  // namespace

std::string place_of(const SourceFile& file, ir::Span span) {
  return file.path + ':' + std::to_string(file.source.module->position(span.begin).line);
}

StaticTokens::StaticTokens(evaluator::Program& program, const SourceFile& file, Tokens& tokens)
    : file_(file),
      tokens_(tokens),
      pools_(program, file),
      choices_(pools::choose_pools(program, file.source, file.graphs)) {}

void StaticTokens::read(const ir::Scope& scope, double weight) {
  const cfg::Graph& graph = file_.graphs.graph(scope);
  const bool is_function =
      scope.type == ir::Scope::Type::kFunction || scope.type == ir::Scope::Type::kLambda;
  const auto add = [&](const std::vector<pools::Held>& all, std::optional<cfg::BranchIndex> at) {
    const bool is_fed = at ? choices_[*at].pool != pools::Pool::kNone : is_function;
    for (const pools::Held& held : all) {
      const double worth = worth_of(held, at && is_fed) * weight * (is_fed ? 1 : kUnfed);
      if (worth == 0) continue;
      const bool gave = tokens_.add(held.value, {worth, place_of(file_, held.at->span)});
      // A small number is no token, but the input that leads to it may be one.
      if (at && is_fed && (gave || held.value.is(Kind::kInt))) {
        promising_[*at] |= gave && held.value.is_number();
      }
    }
  };
  std::map<const ir::Expr*, cfg::BranchIndex> branches;
  for (const cfg::BranchIndex index : graph.branches()) {
    const cfg::Branch& branch = file_.graphs.branches[index];
    if (branch.pattern != nullptr) add(pools_.held_by(graph, *branch.pattern), index);
    if (branch.condition == nullptr) continue;
    ir::each_expression(*branch.condition, [&](const ir::Expr& part) { branches[&part] = index; });
  }
  std::set<const ir::Expr*> messages;
  ir::each_statement(scope.body, [&](const ir::Stmt& statement) {
    const auto* raise = statement.as<ir::Raise>();
    if (raise == nullptr || raise->exception == nullptr) return;
    ir::each_expression(*raise->exception, [&](const ir::Expr& part) { messages.insert(&part); });
  });
  for (const ir::Expr* expr : graph.expressions()) {
    const auto branch = branches.find(expr);
    if (messages.contains(expr) || (!is_function && branch == branches.end())) continue;
    add(pools_.held_by(graph, *expr),
        branch != branches.end() ? std::optional(branch->second) : std::nullopt);
  }
}

}  // namespace branchseed::fuzz
