#include "features/fuzz/static_tokens.h"

#include <algorithm>
#include <set>

#include "evaluator/library/regex_objects.h"
#include "extractor/walk.h"
#include "pools/globals.h"

namespace branchseed::fuzz {
namespace {

using ir::each_expression;

// The source sees no input arrive, though one may come from a stream.
constexpr double kUnfed = 0.3;
constexpr double kMask = 0.4;
constexpr std::size_t kLongestPassed = 32;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_search(std::string_view method) {
  return is_one_of(method, {"startswith", "endswith", "find", "rfind", "index", "rindex", "count",
                            "split", "rsplit", "partition", "rpartition", "replace", "removeprefix",
                            "removesuffix", "strip", "lstrip", "rstrip"});
}

bool is_lookup(std::string_view method) {
  return is_one_of(method, {"get", "pop", "index", "count", "find", "__getitem__", "__contains__",
                            "intersection", "issubset", "issuperset", "isdisjoint"});
}

// What is passed to these goes out, and does not come in.
bool is_output(std::string_view name) {
  return is_one_of(name, {"debug", "info", "warn", "warning", "error", "exception", "critical",
                          "log", "write", "append", "extend", "add", "insert", "encode", "decode",
                          "format", "join", "setdefault"});
}

bool is_call_of(const ir::Expr& expr, std::string_view function) {
  const auto* call = expr.as<ir::Call>();
  const auto* name = call != nullptr ? call->callee->as<ir::Name>() : nullptr;
  return name != nullptr && name->id == function;
}

}  // namespace

std::string place_of(const SourceFile& file, ir::Span span) {
  return file.path + ':' + std::to_string(file.source.module->position(span.begin).line);
}

StaticTokens::StaticTokens(evaluator::Program& program, const SourceFile& file, Tokens& tokens)
    : file_(file),
      tokens_(tokens),
      constants_(program, file),
      choices_(pools::choose_pools(program, file.source, file.graphs)) {}

void StaticTokens::read(const ir::Scope& scope, double weight) {
  graph_ = &file_.graphs.graph(scope);
  const bool is_function =
      scope.type == ir::Scope::Type::kFunction || scope.type == ir::Scope::Type::kLambda;
  const auto enter = [&](std::optional<cfg::BranchIndex> branch) {
    const bool is_fed = branch ? choices_[*branch].pool != pools::Pool::kNone : is_function;
    branch_ = is_fed ? branch : std::nullopt;
    weight_ = weight * (is_fed ? 1 : kUnfed);
  };
  std::map<const ir::Expr*, cfg::BranchIndex> branches;
  for (const cfg::BranchIndex index : graph_->branches()) {
    const cfg::Branch& branch = file_.graphs.branches[index];
    enter(index);
    if (branch.pattern != nullptr) read_pattern(*branch.pattern);
    if (branch.condition == nullptr) continue;
    each_expression(*branch.condition, [&](const ir::Expr& part) { branches[&part] = index; });
  }
  std::set<const ir::Expr*> messages;
  ir::each_statement(scope.body, [&](const ir::Stmt& statement) {
    const auto* raise = statement.as<ir::Raise>();
    if (raise == nullptr || raise->exception == nullptr) return;
    each_expression(*raise->exception, [&](const ir::Expr& part) { messages.insert(&part); });
  });
  for (const ir::Expr* expr : graph_->expressions()) {
    const auto branch = branches.find(expr);
    if (messages.contains(expr) || (!is_function && branch == branches.end())) continue;
    enter(branch != branches.end() ? std::optional(branch->second) : std::nullopt);
    if (expr->as<ir::Compare>() != nullptr) read_comparison(*expr);
    if (const auto* item = expr->as<ir::Subscript>()) read_subscript(*item);
    if (const auto* call = expr->as<ir::Call>()) read_call(*call);
    if (const auto* access = expr->as<ir::Attribute>()) add_patterns(*access->object);
  }
}

bool StaticTokens::is_fixed(const ir::Expr& expr) {
  if (pools::is_dotted(expr)) return pools::is_global(*graph_, expr) && !values(expr).empty();
  return expr.as<ir::Call>() == nullptr &&
         std::ranges::all_of(ir::children(expr), [&](auto* child) { return is_fixed(*child); });
}

void StaticTokens::add(const Value& value, const ir::Expr& at, double worth) {
  const bool gave = tokens_.add(value, {worth * weight_, place_of(file_, at.span)});
  // A small number is no token, but the input that leads to it may be one.
  if (branch_ && (gave || value.is(Kind::kInt))) promising_[*branch_] |= gave && value.is_number();
}

void StaticTokens::add_all(const ir::Expr& expr, double worth) {
  for (const Value& value : values(expr)) add(value, expr, worth);
}

void StaticTokens::add_texts(const ir::Expr& expr, double worth) {
  for (const Value& value : values(expr)) {
    if (!value.is_number()) add(value, expr, worth);
  }
}

void StaticTokens::add_patterns(const ir::Expr& expr) {
  for (const Value& value : values(expr)) {
    if (value.as<regex::Pattern>() != nullptr) add(value, expr, worth::kCompared);
  }
}

void StaticTokens::read_comparison(const ir::Expr& expr) {
  const ir::Exprs operands = ir::children(expr);
  const auto is_length = [](const ir::Expr* operand) { return is_call_of(*operand, "len"); };
  if (is_fixed(expr) || std::ranges::any_of(operands, is_length)) return;
  // Where both sides hold constants, the code is most likely looking at its own state.
  const bool is_internal =
      std::ranges::none_of(operands, [&](auto* operand) { return values(*operand).empty(); });
  for (const ir::Expr* operand : operands) {
    add_all(*operand, is_internal ? worth::kPassed : worth::kCompared);
    const auto* binary = operand->as<ir::Binary>();
    if (binary != nullptr && binary->rest.back().first == ir::BinaryOp::kAnd) {
      add_all(*binary->rest.back().second, kMask);
    }
  }
}

// `TABLE[key]` wants one of the table's keys, and `record["op"]` a record that has this one.
void StaticTokens::add_keys(const ir::Expr& table, const ir::Expr& key) {
  if (!is_fixed(key)) {
    for (const Value& value : values(table)) add(value, table, worth::kCompared);
  }
  if (!is_fixed(table)) add_texts(key, worth::kKey);
}

void StaticTokens::read_subscript(const ir::Subscript& item) {
  const Constants::Values& tables = values(*item.object);
  const auto* type = tables.size() == 1 ? tables.front().as<evaluator::Class>() : nullptr;
  if (type != nullptr) {
    for (const auto& member : type->members.entries()) {
      add(Value::str(member.first), *item.object, worth::kCompared);
    }
  } else if (std::ranges::none_of(tables, [](auto& t) { return t.is_sequence() || t.is_text(); })) {
    add_keys(*item.object, *item.index);
  }
}

void StaticTokens::read_call(const ir::Call& call) {
  if (call.args.empty()) return;
  for (const Value& callee : values(*call.callee)) {
    if (const auto* outside = callee.as<evaluator::External>()) {
      read_external(call, outside->name);
      return;
    }
    const auto* bound = callee.as<evaluator::BoundMethod>();
    if (bound != nullptr && !is_fixed(*call.args.front())) {
      add(bound->receiver, *call.callee, worth::kKey);  // As in `match = PATTERN.match`.
    }
    const auto* type = callee.as<evaluator::Class>();
    if (type != nullptr && type->is_enum) add(callee, *call.callee, worth::kCompared);
  }
  const auto* method = call.callee->as<ir::Attribute>();
  if (method != nullptr && (read_method(call, *method) || is_output(method->name))) return;
  // A parser hands the words that it expects to helpers. Messages have blanks in them.
  for (const ir::Expr* argument : call.args) {
    // An attribute may be a table in a class's body, but its texts are mostly the object's state.
    const bool is_constant = is_fixed(*argument);
    if (!is_constant && argument->as<ir::Attribute>() == nullptr) continue;
    for (const Value& value : values(*argument)) {
      const bool is_word = is_constant && value.is_text() &&
                           value.text().size() <= kLongestPassed &&
                           value.text().find(U' ') == Text::npos;
      if (is_word || value.is_table() || value.is_sequence() ||
          value.as<regex::Pattern>() != nullptr) {
        add(value, *argument, branch_ ? worth::kPattern : worth::kPassed);
      }
    }
  }
}

bool StaticTokens::read_method(const ir::Call& call, const ir::Attribute& method) {
  const ir::Expr& first = *call.args.front();
  if (is_lookup(method.name)) add_keys(*method.object, first);
  if (is_search(method.name) && !is_fixed(*method.object)) add_texts(first, worth::kCompared);
  // As in `KEYWORD.startswith(word)`.
  if (is_search(method.name) && !is_fixed(first)) add_texts(*method.object, worth::kKey);
  return is_lookup(method.name) || is_search(method.name);
}

void StaticTokens::read_external(const ir::Call& call, const std::string& name) {
  if (name == "getattr" && call.args.size() > 1) read_dispatch(*call.args[1]);
  if (name.ends_with(".compare_digest") || name == "operator.eq" || name == "operator.contains") {
    for (const ir::Expr* argument : call.args) add_all(*argument, worth::kCompared);
  }
  if (!name.starts_with("re.") || name == "re.escape") return;
  for (const Value& text : values(*call.args.front())) {
    // Only this flag changes which words a pattern holds.
    const bool is_verbose = text.is_text() && std::ranges::count(text.text(), U'\n') > 1;
    try {
      add(text.is_text() ? regex::Pattern::compile(text, is_verbose ? regex::kVerbose : 0) : text,
          *call.args.front(), worth::kCompared);
    } catch (const Unsupported&) {
      continue;
    } catch (const Raised&) {
      continue;  // It was only a part of the pattern.
    }
  }
}

// `getattr(self, "do_" + word)` wants what follows "do_" in a method's name.
void StaticTokens::read_dispatch(const ir::Expr& name) {
  std::string prefix;
  const auto note = [&](const ir::Expr& part) {
    for (const Value& value : values(part)) {
      if (prefix.empty() && value.is(Kind::kStr)) prefix = to_utf8(value.text());
    }
  };
  if (!is_fixed(name)) each_expression(name, note);
  prefix.resize(std::min(prefix.size(), prefix.find_first_of("%{")));
  for (const ir::Scope& scope : file_.source.module->scopes) {
    if (!prefix.empty() && scope.name.starts_with(prefix)) {
      add(Value::str(std::string_view(scope.name).substr(prefix.size())), name, worth::kCompared);
    }
  }
}

void StaticTokens::read_pattern(const ir::Pattern& pattern) {
  ir::Patterns parts;
  if (const auto* value = pattern.as<ir::MatchValue>()) add_all(*value->value, worth::kCompared);
  if (const auto* sequence = pattern.as<ir::MatchSequence>()) parts = sequence->items;
  if (const auto* either = pattern.as<ir::MatchOr>()) parts = either->options;
  if (const auto* named = pattern.as<ir::MatchAs>()) parts = {named->pattern};
  if (const auto* mapping = pattern.as<ir::MatchMapping>()) {
    for (const ir::Expr* key : mapping->keys) add_all(*key, worth::kCompared);
    parts = mapping->values;
  }
  if (const auto* instance = pattern.as<ir::MatchClass>()) {
    parts = instance->positional;
    for (const auto& keyword : instance->keywords) parts.push_back(keyword.second);
  }
  for (const ir::Pattern* part : parts) {
    if (part != nullptr) read_pattern(*part);
  }
}

}  // namespace branchseed::fuzz
