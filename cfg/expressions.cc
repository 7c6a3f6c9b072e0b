// The builder's rules for expressions, conditions and names.
#include <utility>

#include "cfg/builder.h"

namespace branchseed::cfg {
namespace {

// From the `if` that stands between the previous expression and the test, to the test's end.
ir::Span clause(std::string_view text, const ir::Expr& previous, const ir::Expr& test) {
  bool in_comment = false;
  for (std::uint32_t at = previous.span.end; at < test.span.begin; ++at) {
    in_comment = text[at] == '#' || (in_comment && text[at] != '\n');
    if (!in_comment && text[at] == 'i') return {at, test.span.end};
  }
  return test.span;
}

std::optional<bool> constant_truth(const ir::Expr& expr) {
  const auto* constant = expr.as<ir::Constant>();
  if (!constant || !constant->value.known()) return std::nullopt;
  return truth(constant->value);
}

}  // namespace

void Builder::evaluate(const ir::Expr* expr) {
  if (!expr) return;
  evaluate_parts(*expr);
  Place& where = place(*expr, draft_.open(expr->span));
  if (!expr->as<ir::Constant>()) draft_.may_raise();
  if (const auto* name = expr->as<ir::Name>()) where.variable = variable(name->id);
}

void Builder::evaluate_parts(const ir::Expr& expr) {
  if (expr.as<ir::Name>() || expr.as<ir::Constant>()) return;
  if (const auto* operation = expr.as<ir::BoolOp>()) {
    const DecisionIndex decision = add_decision(DecisionKind::kBoolOp, expr.span, expr.span);
    for (const Ends& ends : operands(*operation, decision, {false, true})) draft_.add(ends);
  } else if (const auto* choice = expr.as<ir::Conditional>()) {
    conditional(expr, *choice);
  } else if (const auto* loops = expr.as<ir::Comprehension>()) {
    comprehension(*loops);
  } else if (const auto* walrus = expr.as<ir::Walrus>()) {
    evaluate(walrus->value);
    assign(*walrus->target, Source::kValue, walrus->value);
  } else {
    for (const ir::Expr* child : ir::children(expr)) evaluate(child);
  }
}

void Builder::conditional(const ir::Expr& expr, const ir::Conditional& node) {
  const ir::Span header = clause(module_.text, *node.body, *node.test);
  const Fork fork = decide(DecisionKind::kConditional, header, expr.span, *node.test);
  draft_.add(fork[true]);
  evaluate(node.body);
  const Ends chosen = draft_.take();
  draft_.add(fork[false]);
  evaluate(node.orelse);
  draft_.add(chosen);
}

void Builder::comprehension(const ir::Comprehension& node) {
  evaluate(node.generators.front().iterable);  // The only part that is outside the targets' scope.
  Variables targets;
  for (const ir::Generator& generator : node.generators) {
    declare_targets(*generator.target, targets);
  }
  comprehensions_.push_back(std::move(targets));

  std::vector<Vertex> heads;
  for (const ir::Generator& generator : node.generators) {
    if (!heads.empty()) evaluate(generator.iterable);
    const ir::Span span{generator.target->span.begin, generator.iterable->span.end};
    const Vertex head = draft_.begin(Step::Role::kExpression, span);
    draft_.may_raise();
    if (!heads.empty()) draft_.connect({{.from = head}}, heads.back());
    heads.push_back(head);
    draft_.begin(Step::Role::kBinding, generator.target->span);
    assign(*generator.target, Source::kPart, generator.iterable);
    draft_.close();
    const ir::Expr* previous = generator.iterable;
    for (const ir::Expr* filter : generator.filters) {
      const ir::Span header = clause(module_.text, *std::exchange(previous, filter), *filter);
      const Fork fork = decide(DecisionKind::kFilter, header, header, *filter);
      draft_.connect(fork[false], head);
      draft_.add(fork[true]);
    }
  }
  evaluate(node.element);
  evaluate(node.value);
  draft_.connect(draft_.take(), heads.back());
  draft_.add({{.from = heads.front()}});
  comprehensions_.pop_back();
}

Builder::Fork Builder::decide(DecisionKind kind, ir::Span header, ir::Span extent,
                              const ir::Expr& test) {
  return condition(test, add_decision(kind, header, extent), {false, true});
}

Builder::Fork Builder::condition(const ir::Expr& expr, DecisionIndex decision,
                                 Concludes concludes) {
  if (const auto* operation = expr.as<ir::BoolOp>()) {
    place(expr, draft_.open(expr.span));
    return operands(*operation, decision, concludes);
  }
  if (const auto* unary = expr.as<ir::Unary>(); unary && unary->op == ir::UnaryOp::kNot) {
    place(expr, draft_.open(expr.span));
    Fork fork = condition(*unary->operand, decision, {concludes[true], concludes[false]});
    std::swap(fork[false], fork[true]);
    return fork;
  }
  evaluate(&expr);
  Fork fork = add_branch({.site = expr.id,
                          .condition = &expr,
                          .span = expr.span,
                          .decision = decision,
                          .concludes = concludes});
  if (const std::optional<bool> always = constant_truth(expr)) fork[!*always].clear();
  return fork;
}

Builder::Fork Builder::operands(const ir::BoolOp& node, DecisionIndex decision,
                                Concludes concludes) {
  const bool goes_on = node.is_and;
  Concludes early = concludes;
  early[goes_on].reset();
  Fork whole;
  for (const ir::Expr* value : node.values) {
    const bool last = value == node.values.back();
    const Fork fork = condition(*value, decision, last ? concludes : early);
    append(whole[!goes_on], fork[!goes_on]);
    if (last) {
      whole[goes_on] = fork[goes_on];
    } else {
      draft_.add(fork[goes_on]);
    }
  }
  return whole;
}

DecisionIndex Builder::add_decision(DecisionKind kind, ir::Span header, ir::Span extent) {
  findings_.decisions.push_back({.kind = kind, .header = header});
  findings_.extents.push_back(extent);
  return static_cast<DecisionIndex>(findings_.decisions.size() - 1);
}

// Ends the open vertex with the branch.
Builder::Fork Builder::add_branch(Branch branch) {
  const Vertex vertex = draft_.open(branch.span);
  const auto index = static_cast<BranchIndex>(findings_.branches.size());
  branch.scope = &scope_;
  branch.statement = statement_;
  branch.vertex = vertex;
  layout_.steps[vertex].branch = index;
  findings_.decisions[branch.decision].branches.push_back(index);
  findings_.branches.push_back(std::move(branch));
  draft_.take();
  return {Ends{{.from = vertex, .outcome = false}}, Ends{{.from = vertex, .outcome = true}}};
}

void Builder::assign(const ir::Expr& target, Source source, const ir::Expr* value) {
  if (const auto* name = target.as<ir::Name>()) {
    place(target, draft_.open(target.span));
    define(name->id, source, value, &target);
  } else if (const auto* display = target.as<ir::Display>()) {
    place(target, draft_.open(target.span));
    draft_.may_raise();
    for (const ir::Expr* item : display->items) {
      assign(*item, value ? Source::kPart : source, value);
    }
  } else if (const auto* starred = target.as<ir::Starred>()) {
    place(target, draft_.open(target.span));
    assign(*starred->value, source, value);
  } else {
    evaluate(&target);
  }
}

void Builder::declare_targets(const ir::Expr& target, Variables& variables) {
  if (const auto* name = target.as<ir::Name>()) {
    if (!variables.contains(name->id)) variables.emplace(name->id, new_variable());
  } else if (target.as<ir::Display>() || target.as<ir::Starred>()) {
    for (const ir::Expr* part : ir::children(target)) declare_targets(*part, variables);
  }
}

void Builder::define(std::string_view name, Source source, const ir::Expr* value,
                     const ir::Expr* target) {
  const Variable written = variable(name);
  if (written == kAbsent) return;
  const Vertex vertex = draft_.open(statement_ ? statement_->span : scope_.span);
  const auto index = static_cast<std::uint32_t>(layout_.definitions.size());
  layout_.writes[written].push_back({vertex, event(vertex), index});
  layout_.definitions.push_back({source, std::string(name), vertex, value, target});
}

Variable Builder::variable(std::string_view name) {
  for (std::size_t i = comprehensions_.size(); i-- > 0;) {
    const auto found = comprehensions_[i].find(name);
    if (found != comprehensions_[i].end()) return found->second;
  }
  // A comprehension does not see the names of the class body around it.
  if (!comprehensions_.empty() && scope_.type == ir::Scope::Type::kClass) return kAbsent;
  if (const auto found = locals_.find(name); found != locals_.end()) return found->second;
  const auto local = scope_.locals.find(name);
  if (local == scope_.locals.end()) return kAbsent;
  return locals_.emplace(*local, new_variable()).first->second;
}

Variable Builder::new_variable() {
  layout_.writes.emplace_back();
  return static_cast<Variable>(layout_.writes.size() - 1);
}

Place& Builder::place(const ir::Expr& expr, Vertex vertex) {
  layout_.expressions.push_back(&expr);
  return findings_.places[expr.id] = {
             .scope = scope_.index, .vertex = vertex, .event = event(vertex)};
}

std::uint32_t Builder::event(Vertex vertex) { return layout_.steps[vertex].last_event = ++events_; }

}  // namespace branchseed::cfg
