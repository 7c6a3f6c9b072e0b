// The builder's rules for statements.
#include <algorithm>
#include <utility>

#include "cfg/builder.h"

namespace branchseed::cfg {
namespace {

bool irrefutable(const ir::Pattern& pattern) {
  if (const auto* as = pattern.as<ir::MatchAs>()) return !as->pattern || irrefutable(*as->pattern);
  const auto* either = pattern.as<ir::MatchOr>();
  return either && !either->options.empty() && irrefutable(*either->options.back());
}

Ends as_kind(Ends ends, EdgeKind kind) {
  for (Edge& edge : ends) {
    if (edge.kind == EdgeKind::kOrdinary) edge.kind = kind;
  }
  return ends;
}

// How an exception that came along these edges goes on after a clean-up.
EdgeKind onward(const Ends& raised) {
  const bool announced = std::any_of(raised.begin(), raised.end(), [](const Edge& edge) {
    return edge.kind == EdgeKind::kOrdinary;
  });
  return announced ? EdgeKind::kOrdinary : EdgeKind::kFlowOnly;
}

}  // namespace

Builder::Builder(const ir::Module& module, const ir::Scope& scope, Findings& findings)
    : module_(module),
      scope_(scope),
      findings_(findings),
      layout_{.scope = &scope},
      draft_(layout_) {}

Layout Builder::lay_out(const ir::Module& module, const ir::Scope& scope, Findings& findings) {
  Builder builder(module, scope, findings);
  for (const ir::Parameter& parameter : scope.parameters) {
    builder.define(parameter.name, Source::kParameter);
  }
  builder.block(scope.body);
  builder.draft_.jump(Jump::kReturn, builder.draft_.take());
  return std::move(builder.layout_);
}

void Builder::block(const ir::Block& statements) {
  const ir::Stmt* outer = statement_;
  for (const ir::Stmt* statement : statements) {
    statement_ = statement;
    const Vertex vertex = draft_.begin(Step::Role::kStatement, statement->span);
    findings_.places[statement->id] = {.scope = scope_.index, .vertex = vertex};
    std::visit([this](const auto& node) { this->run(node); }, statement->node);
  }
  statement_ = outer;
}

void Builder::run(const ir::Evaluate& node) { evaluate(node.value); }

void Builder::run(const ir::Assign& node) {
  evaluate(node.value);
  for (const ir::Expr* target : node.targets) {
    if (node.value) {
      assign(*target, Source::kValue, node.value);
    } else if (!target->as<ir::Name>()) {
      evaluate(target);
    }
  }
  evaluate(node.annotation);
}

void Builder::run(const ir::AugAssign& node) {
  evaluate(node.target);
  evaluate(node.value);
  if (const auto* name = node.target->as<ir::Name>()) {
    define(name->id, Source::kUpdate, node.value, node.target);
  }
}

void Builder::run(const ir::Delete& node) {
  draft_.may_raise();
  for (const ir::Expr* target : node.targets) assign(*target, Source::kOther, nullptr);
}

void Builder::run(const ir::Pass&) {}

void Builder::run(const ir::Break&) { draft_.jump(Jump::kBreak, draft_.take()); }

void Builder::run(const ir::Continue&) { draft_.jump(Jump::kContinue, draft_.take()); }

void Builder::run(const ir::Return& node) {
  evaluate(node.value);
  draft_.jump(Jump::kReturn, draft_.take());
}

void Builder::run(const ir::Raise& node) {
  evaluate(node.exception);
  evaluate(node.cause);
  draft_.jump(Jump::kRaise, draft_.take());
}

void Builder::run(const ir::Assert& node) {
  const ir::Span header{statement_->span.begin, node.test->span.end};
  const Fork fork = decide(DecisionKind::kAssert, header, statement_->span, *node.test);
  draft_.add(fork[false]);
  evaluate(node.message);
  draft_.jump(Jump::kRaise, draft_.take());
  draft_.add(fork[true]);
}

void Builder::run(const ir::If& node) {
  Ends after;
  for (const ir::Arm& arm : node.arms) {
    const DecisionKind kind = &arm == node.arms.data() ? DecisionKind::kIf : DecisionKind::kElif;
    const Fork fork = decide(kind, arm.header, arm.header, *arm.test);
    draft_.add(fork[true]);
    block(arm.body);
    append(after, draft_.take());
    draft_.add(fork[false]);
  }
  block(node.orelse);
  draft_.add(after);
}

void Builder::run(const ir::While& node) {
  const Vertex head = draft_.open(node.header);
  const Fork fork = decide(DecisionKind::kWhile, node.header, node.header, *node.test);
  draft_.add(fork[true]);
  loop(head, node.body, fork[false], node.orelse);
}

void Builder::run(const ir::For& node) {
  const DecisionIndex decision = add_decision(DecisionKind::kFor, node.header, node.header);
  evaluate(node.iterable);
  const Vertex head = draft_.begin(Step::Role::kExpression, node.header);
  draft_.may_raise();
  const Fork fork = add_branch({.site = statement_->id,
                                .span = node.iterable->span,
                                .decision = decision,
                                .concludes = {false, true}});
  draft_.add(fork[true]);
  draft_.begin(Step::Role::kBinding, node.target->span);
  assign(*node.target, Source::kPart, node.iterable);
  loop(head, node.body, fork[false], node.orelse);
}

void Builder::loop(Vertex head, const ir::Block& body, const Ends& exhausted,
                   const ir::Block& orelse) {
  draft_.enter(Region::Type::kLoop);
  block(body);
  Region region = draft_.leave();
  draft_.connect(draft_.take(), head);
  draft_.connect(region[Jump::kContinue], head);
  if (exhausted.empty() && region[Jump::kBreak].empty()) layout_.endless_loops.push_back(head);
  draft_.add(exhausted);
  block(orelse);
  draft_.add(region[Jump::kBreak]);
}

void Builder::run(const ir::Try& node) {
  if (node.finally.empty()) return try_except(node);
  draft_.enter(Region::Type::kFinally);
  try_except(node);
  finally(draft_.leave(), node.finally);
}

void Builder::try_except(const ir::Try& node) {
  if (node.handlers.empty()) {
    block(node.body);
    return block(node.orelse);
  }
  const Vertex start = draft_.open(statement_->span);
  draft_.enter(Region::Type::kCatch);
  block(node.body);
  const Ends completed = draft_.take();
  draft_.add(draft_.leave()[Jump::kRaise]);
  draft_.add(as_kind(completed, EdgeKind::kControlOnly));
  draft_.add({{.from = start, .kind = EdgeKind::kControlOnly}});

  Ends after;
  Ends unmatched;
  Ends regrouped;  // After an `except*` handler, the rest of the group goes on.
  Vertex first = kAbsent;
  for (const ir::Handler& handler : node.handlers) {
    draft_.add(unmatched);
    draft_.add(std::exchange(regrouped, {}));
    const Fork fork = handler_test(handler, first);
    unmatched = fork[false];
    draft_.add(fork[true]);
    if (!handler.name.empty()) {
      draft_.begin(Step::Role::kBinding, handler.header);
      define(handler.name, Source::kOther);
    }
    block(handler.body);
    const Ends handled = draft_.take();
    append(after, handled);
    if (node.is_star) regrouped = as_kind(handled, EdgeKind::kFlowOnly);
  }
  draft_.jump(Jump::kRaise, regrouped);
  if (node.handlers.back().type) draft_.jump(Jump::kRaise, as_kind(unmatched, EdgeKind::kFlowOnly));

  const Ends nothing_raised = as_kind(unmatched, EdgeKind::kControlOnly);
  if (completed.empty()) {
    draft_.connect(nothing_raised, kExit);
  } else {
    draft_.add(nothing_raised);
  }
  draft_.add(as_kind(completed, EdgeKind::kFlowOnly));
  block(node.orelse);
  draft_.add(after);
}

Builder::Fork Builder::handler_test(const ir::Handler& handler, Vertex& first) {
  constexpr std::uint32_t kKeywordLength = std::string_view("except").size();
  const ir::Span keyword{handler.header.begin, handler.header.begin + kKeywordLength};
  const DecisionIndex decision =
      add_decision(DecisionKind::kExcept, handler.header, handler.header);
  const Vertex start = draft_.begin(Step::Role::kExpression, handler.header);
  findings_.places[handler.id] = {.scope = scope_.index, .vertex = start};
  if (first == kAbsent) first = start;
  evaluate(handler.type);
  layout_.steps[draft_.open(handler.header)].first_handler = first;
  return add_branch({.site = handler.id,
                     .handler = &handler,
                     .span = handler.type ? handler.type->span : keyword,
                     .decision = decision,
                     .concludes = {false, true}});
}

// The block is laid out once, as a branch has one vertex. Its end leads wherever any way in was
// going.
void Builder::finally(Region region, const ir::Block& body) {
  const Ends completed = draft_.take();
  draft_.add(completed);
  for (const Jump jump : kJumps) draft_.add(region[jump]);
  block(body);
  if (draft_.ended()) return;
  const Vertex end = draft_.begin(Step::Role::kCleanup, statement_->span);
  const Ends resumed = draft_.take();
  for (const Jump jump : kJumps) {
    if (!region[jump].empty()) draft_.jump(jump, {{.from = end, .kind = onward(region[jump])}});
  }
  if (!completed.empty()) draft_.add(resumed);
}

void Builder::run(const ir::With& node) {
  for (const ir::WithItem& item : node.items) {
    evaluate(item.manager);
    if (&item == node.items.data()) draft_.enter(Region::Type::kCatch);
    if (item.target) {
      draft_.begin(Step::Role::kBinding, item.target->span);
      assign(*item.target, Source::kPart, item.manager);
    }
    draft_.close();
  }
  block(node.body);
  const Ends raised = draft_.leave()[Jump::kRaise];
  if (raised.empty()) return;
  const Ends completed = draft_.take();
  draft_.add(raised);
  const Vertex exit = draft_.begin(Step::Role::kCleanup, statement_->span);
  draft_.jump(Jump::kRaise, as_kind(draft_.take(), onward(raised)));
  draft_.add(completed);
  draft_.add({{.from = exit, .kind = EdgeKind::kImplicit}});  // The manager may suppress it.
}

void Builder::run(const ir::Match& node) {
  evaluate(node.subject);
  Ends after;
  for (const ir::Case& arm : node.cases) {
    const DecisionIndex decision = add_decision(DecisionKind::kCase, arm.header, arm.header);
    const Vertex start = draft_.begin(Step::Role::kExpression, arm.pattern->span);
    findings_.places[arm.pattern->id] = {.scope = scope_.index, .vertex = start};
    std::vector<std::string_view> captures;
    pattern_parts(*arm.pattern, captures);
    const Concludes concludes{false, arm.guard ? std::nullopt : std::optional(true)};
    Fork fork = add_branch({.site = arm.pattern->id,
                            .pattern = arm.pattern,
                            .span = arm.pattern->span,
                            .decision = decision,
                            .concludes = concludes});
    if (irrefutable(*arm.pattern)) fork[false].clear();
    draft_.add(fork[true]);
    if (!captures.empty()) draft_.begin(Step::Role::kBinding, arm.pattern->span);
    std::sort(captures.begin(), captures.end());  // Each option of an or-pattern repeats them.
    captures.erase(std::unique(captures.begin(), captures.end()), captures.end());
    for (const std::string_view name : captures) define(name, Source::kPart, node.subject);
    if (arm.guard) {
      draft_.close();
      const Fork guard = condition(*arm.guard, decision, {false, true});
      append(fork[false], guard[false]);
      draft_.add(guard[true]);
    }
    block(arm.body);
    append(after, draft_.take());
    draft_.add(fork[false]);
  }
  draft_.add(after);
}

void Builder::pattern_parts(const ir::Pattern& pattern, std::vector<std::string_view>& captures) {
  const auto capture = [&](const std::string& name) {
    if (!name.empty()) captures.emplace_back(name);
  };
  const auto each = [&](const ir::Patterns& patterns) {
    for (const ir::Pattern* part : patterns) pattern_parts(*part, captures);
  };
  if (const auto* value = pattern.as<ir::MatchValue>()) {
    evaluate(value->value);
  } else if (const auto* sequence = pattern.as<ir::MatchSequence>()) {
    each(sequence->items);
  } else if (const auto* star = pattern.as<ir::MatchStar>()) {
    capture(star->name);
  } else if (const auto* mapping = pattern.as<ir::MatchMapping>()) {
    for (const ir::Expr* key : mapping->keys) evaluate(key);
    each(mapping->values);
    capture(mapping->rest);
  } else if (const auto* instance = pattern.as<ir::MatchClass>()) {
    evaluate(instance->type);
    each(instance->positional);
    for (const auto& [name, part] : instance->keywords) pattern_parts(*part, captures);
  } else if (const auto* as = pattern.as<ir::MatchAs>()) {
    if (as->pattern) pattern_parts(*as->pattern, captures);
    capture(as->name);
  } else if (const auto* either = pattern.as<ir::MatchOr>()) {
    each(either->options);
  }
}

void Builder::run(const ir::Import& node) {
  draft_.may_raise();
  for (const ir::Alias& alias : node.names) {
    const std::string_view top = std::string_view(alias.name).substr(0, alias.name.find('.'));
    define(alias.asname.empty() ? top : std::string_view(alias.asname), Source::kOther);
  }
}

void Builder::run(const ir::ImportFrom& node) {
  draft_.may_raise();
  for (const ir::Alias& alias : node.names) {
    define(alias.asname.empty() ? alias.name : alias.asname, Source::kOther);
  }
}

void Builder::run(const ir::Define& node) {
  const ir::Scope& scope = *node.scope;
  if (scope.type == ir::Scope::Type::kClass) draft_.may_raise();
  for (const ir::Expr* decorator : scope.decorators) evaluate(decorator);
  for (const ir::Parameter& parameter : scope.parameters) evaluate(parameter.default_value);
  for (const ir::Parameter& parameter : scope.parameters) evaluate(parameter.annotation);
  evaluate(scope.returns);
  for (const ir::Expr* base : scope.bases) evaluate(base);
  for (const ir::Keyword& keyword : scope.keywords) evaluate(keyword.value);
  define(node.binds, Source::kOther);
}

void Builder::run(const ir::TypeAlias& node) {
  evaluate(node.value);
  define(node.name, Source::kOther);
}

void Builder::run(const ir::Unsound&) { draft_.may_raise(); }

}  // namespace branchseed::cfg
