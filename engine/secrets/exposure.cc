#include "engine/secrets/exposure.h"

#include <algorithm>
#include <unordered_set>

#include "engine/secrets/characters.h"

namespace branchseed::secrets {
namespace {

using Words = std::initializer_list<std::string_view>;

constexpr int kPasses = 8;  // Over one scope, to follow assignments that come out of order.

bool among(std::string_view word, Words words) {
  return std::ranges::find(words, word) != words.end();
}

std::string_view last_name(const ir::Expr& expr) {
  if (const auto* name = expr.as<ir::Name>()) return name->id;
  const auto* attribute = expr.as<ir::Attribute>();
  return attribute != nullptr ? attribute->name : std::string_view();
}

// A literal that could be a key: "API_KEY", but not "Wrong password".
std::string key_in(const ir::Expr& expr) {
  const auto* constant = expr.as<ir::Constant>();
  if (constant == nullptr || !constant->value.is_text()) return {};
  const std::string key = to_utf8(constant->value.text());
  return key.find(' ') == std::string::npos ? key : std::string();
}

// Its literal arguments are text to look for, and no keys.
bool searches_text(std::string_view callee) {
  return among(callee, {"startswith", "endswith", "find", "rfind", "index", "count", "replace",
                        "match", "fullmatch", "search", "compile", "hasattr"});
}

// Anyone who has the source can compute it.
bool is_public(const ir::Expr& expr) {
  if (const auto* name = expr.as<ir::Name>()) {
    return among(name->id, {"base64", "binascii", "hashlib", "hmac", "zlib", "bytes", "chr",
                            "format", "hex", "int", "range", "reversed", "sorted", "str"});
  }
  return std::ranges::all_of(ir::children(expr), [](const auto* part) { return is_public(*part); });
}

class Finder {
 public:
  Finder(const ir::Module& module, const cfg::ModuleGraphs& graphs, const Names& names,
         Moment moment)
      : module_(module),
        graphs_(graphs),
        names_(names),
        moment_(moment),
        tainted_(module.scopes.size()),
        from_environment_(module.scopes.size()) {}

  Exposures find() {
    find_public_globals();
    for (const cfg::Graph& graph : graphs_.graphs) {
      scope_ = &graph.scope();
      int passes = 0;
      while (spread(graph) && ++passes < kPasses) continue;
      if (moment_ == Moment::kLater) follow_environment(graph);
      collect(graph);
    }
    found_.globals = tainted_.front();
    for (const std::string& name : from_environment_.front()) {
      found_.globals[name].raise({Suspicion::kIfOpaque, name});
    }
    return std::move(found_);
  }

 private:
  using Tainted = std::map<std::string, Reason, std::less<>>;

  void find_public_globals() {
    std::map<std::string, bool> verdicts;
    for (const cfg::Definition& each : graphs_.graphs.front().definitions()) {
      if (names_.judge(each.name) != Suspicion::kByShape) continue;
      verdicts.try_emplace(each.name, true).first->second &= each.value && is_public(*each.value);
    }
    for (const auto& [name, holds] : verdicts) {
      const auto rebinds = [&](const ir::Scope& scope) { return scope.globals.contains(name); };
      if (holds && std::ranges::none_of(module_.scopes, rebinds)) {
        found_.public_globals.push_back(name);
      }
    }
  }

  const ir::Scope& owner_of(const std::string& name) const {
    const ir::Scope* scope = scope_;
    while (scope->parent != nullptr && !scope->locals.contains(name)) scope = scope->parent;
    return *scope;
  }

  Reason keyed(const ir::Expr& literal) const {
    const std::string key = key_in(literal);
    Reason reason = names_.reason(key);
    if (is_named_key(words_of(key))) reason.raise({Suspicion::kIfOpaque, key});
    return reason;
  }

  // Whether it is a variable's value, at most trimmed or encoded: not a hash that is made of it.
  bool is_from_environment(const ir::Expr& expr) const {
    if (among(last_name(expr), {"environ", "environb", "getenv", "getenvb"})) return true;
    if (const auto* name = expr.as<ir::Name>()) {
      return from_environment_[owner_of(name->id).index].contains(name->id);
    }
    if (const auto* item = expr.as<ir::Subscript>()) return is_from_environment(*item->object);
    if (const auto* field = expr.as<ir::Attribute>()) return is_from_environment(*field->object);
    if (const auto* call = expr.as<ir::Call>()) return is_from_environment(*call->callee);
    return expr.as<ir::BoolOp>() != nullptr && has_part_from_environment(expr);
  }

  bool has_part_from_environment(const ir::Expr& expr) const {
    return std::ranges::any_of(ir::children(expr),
                               [&](const ir::Expr* part) { return is_from_environment(*part); });
  }

  void follow_environment(const cfg::Graph& graph) {
    for (const cfg::Definition& each : graph.definitions()) {
      if (each.value != nullptr && is_from_environment(*each.value)) {
        from_environment_[scope_->index].insert(each.name);
      }
    }
  }

  // What the expression itself is called, whatever its parts are.
  Reason named(const ir::Expr& expr) const {
    if (const auto* name = expr.as<ir::Name>(); name && owner_of(name->id).parent == nullptr) {
      if (std::ranges::count(found_.public_globals, name->id) > 0) return {};
    }
    if (const auto* item = expr.as<ir::Subscript>()) return keyed(*item->index);
    const auto* call = expr.as<ir::Call>();
    if (call == nullptr) return names_.reason(last_name(expr));
    Reason reason = names_.reason(last_name(*call->callee));
    if (searches_text(last_name(*call->callee))) return reason;
    for (const ir::Expr* argument : call->args) reason.raise(keyed(*argument));
    return reason;
  }

  // `derived` also counts the variables that were assigned from a secret.
  Reason carried(const ir::Expr& expr, bool derived = true) const {
    Reason reason = named(expr);
    if (const auto* name = expr.as<ir::Name>(); name && derived) {
      const Tainted& tainted = tainted_[owner_of(name->id).index];
      if (const auto held = tainted.find(name->id); held != tainted.end())
        reason.raise(held->second);
    }
    const auto* call = expr.as<ir::Call>();
    const auto* item = expr.as<ir::Subscript>();
    if (call != nullptr) {
      for (const ir::Keyword& each : call->keywords) reason.raise(names_.reason(each.name));
    }
    // After `user = log_in(name, password)`, `user.role` is a field with a name of its own.
    if (expr.as<ir::Attribute>() || (item && !key_in(*item->index).empty())) derived = false;
    for (const ir::Expr* part : ir::children(expr)) {
      const auto* method = call && part == call->callee ? part->as<ir::Attribute>() : nullptr;
      reason.raise(carried(method ? *method->object : *part, derived));
    }
    return reason;
  }

  bool taint(const std::string& name, const Reason& reason) {
    if (!reason || !scope_->locals.contains(name) || among(name, {"self", "cls"})) return false;
    return tainted_[scope_->index][name].raise(reason);
  }

  // The variables whose values the expression is made of.
  bool taint_sources(const ir::Expr& expr, const Reason& reason, Tainted& compared) {
    if (const auto* name = expr.as<ir::Name>()) {
      compared[name->id].raise(reason);
      return taint(name->id, reason);
    }
    if (expr.as<ir::Attribute>() != nullptr) return false;
    if (const auto* item = expr.as<ir::Subscript>()) {
      return taint_sources(*item->object, reason, compared);
    }
    const auto* call = expr.as<ir::Call>();
    bool changed = false;
    for (const ir::Expr* part : ir::children(expr)) {
      const auto* method = call && part == call->callee ? part->as<ir::Attribute>() : nullptr;
      changed |= taint_sources(method ? *method->object : *part, reason, compared);
    }
    return changed;
  }

  // What an expression holds to be the same.
  ir::Exprs equated(const ir::Expr& expr) const {
    if (const auto* compare = expr.as<ir::Compare>()) {
      const ir::CompareOp op = compare->rest.front().first;
      const bool equates = op == ir::CompareOp::kEq || op == ir::CompareOp::kNe ||
                           op == ir::CompareOp::kIn || op == ir::CompareOp::kNotIn;
      return equates ? ir::children(expr) : ir::Exprs();
    }
    const auto* call = expr.as<ir::Call>();
    if (call == nullptr) return {};
    const std::string_view callee = last_name(*call->callee);
    if (among(callee, {"compare_digest", "checkpw", "constant_time_compare"})) return call->args;
    const auto* method = call->callee->as<ir::Attribute>();
    if (!method || call->args.empty() || !among(callee, {"startswith", "endswith"})) return {};
    return {method->object, call->args.front()};
  }

  // A guess that matches a secret is that secret, and so is what it was made from.
  bool spread(const cfg::Graph& graph) {
    bool changed = false;
    Tainted compared;
    for (const ir::Expr* expr : graph.expressions()) {
      const ir::Exprs sides = equated(*expr);
      Reason reason;
      for (const ir::Expr* side : sides) reason.raise(carried(*side));
      for (const ir::Expr* side : sides) {
        if (reason && !carried(*side, false)) changed |= taint_sources(*side, reason, compared);
      }
    }
    const std::span<const cfg::Definition> definitions = graph.definitions();
    for (std::size_t left = definitions.size(); left > 0; --left) {
      const cfg::Definition& each = definitions[left - 1];
      if (each.value == nullptr || carried(*each.value, false)) continue;
      Reason reason = named_variable(each.name);
      if (compared.contains(each.name)) reason.raise(compared.at(each.name));
      if (reason) changed |= taint_sources(*each.value, reason, compared);
    }
    for (const cfg::Definition& each : definitions) {
      if (each.value != nullptr) changed |= taint(each.name, carried(*each.value));
    }
    return changed;
  }

  // A lexer's `token = text[a:b]` makes no secret of the text.
  Reason named_variable(const std::string& name) const {
    return names_.judge(name) == Suspicion::kSure ? names_.reason(name) : Reason();
  }

  Reason of_branch(const cfg::Branch& branch) const {
    if (branch.handler != nullptr) return {};
    const ir::Expr* subject = branch.condition;
    if (subject == nullptr) {
      subject = branch.pattern != nullptr ? branch.statement->as<ir::Match>()->subject
                                          : branch.statement->as<ir::For>()->iterable;
    }
    Reason reason = carried(*subject);
    if (moment_ == Moment::kLater &&
        (is_from_environment(*subject) || has_part_from_environment(*subject))) {
      reason.raise({Suspicion::kIfOpaque, "a variable of the environment"});
    }
    return reason;
  }

  void collect(const cfg::Graph& graph) {
    Exposure exposure;
    const Tainted& tainted = tainted_[scope_->index];
    for (const ir::Parameter& parameter : scope_->parameters) {
      if (const auto held = tainted.find(parameter.name); held != tainted.end()) {
        exposure.parameters.insert(*held);
      }
    }
    for (const cfg::BranchIndex index : graph.branches()) {
      exposure.operands = of_branch(graphs_.branches[index]);
      if (exposure.operands || !exposure.parameters.empty()) {
        found_.branches[graphs_.branches[index].id] = exposure;
      }
    }
    std::unordered_set<const ir::Expr*> callees;
    for (const ir::Expr* call : graph.calls()) callees.insert(call->as<ir::Call>()->callee);
    for (const ir::Expr* expr : graph.expressions()) {
      if (named(*expr).suspicion == Suspicion::kSure && !callees.contains(expr)) {
        found_.reads.push_back(expr->span);
      }
    }
  }

  const ir::Module& module_;
  const cfg::ModuleGraphs& graphs_;
  const Names& names_;
  Moment moment_;
  std::vector<Tainted> tainted_;  // By scope, as is the next.
  std::vector<ir::Names> from_environment_;
  const ir::Scope* scope_ = nullptr;
  Exposures found_;
};

}  // namespace

bool mentions_secret(std::string_view text, const Names& names, Moment moment) {
  if (moment == Moment::kLater &&
      (text.find("environ") != kNowhere || text.find("getenv") != kNowhere)) {
    return true;
  }
  const auto in_name = [](unsigned char c) {
    return is_alnum(c) || c > 127 || c == '_' || c == '-' || c == '.';
  };
  std::unordered_set<std::string_view> judged;
  for (auto at = text.begin(); (at = std::find_if(at, text.end(), in_name)) != text.end();) {
    std::string_view name(at, std::find_if_not(at, text.end(), in_name));
    at += static_cast<std::ptrdiff_t>(name.size());
    const bool is_quoted = at != text.end() && (*at == '"' || *at == '\'');
    if (is_quoted && is_named_key(words_of(name))) return true;
    if (!is_quoted && name == "pass") continue;
    // The added word keeps `password.size` from passing for a name that is only about a secret.
    if (judged.insert(name).second && names.judge(std::string(name) + " 0") != Suspicion::kNone) {
      return true;
    }
  }
  return false;
}

Exposures find_exposures(const ir::Module& module, const cfg::ModuleGraphs& graphs,
                         const Names& names, Moment moment) {
  return Finder(module, graphs, names, moment).find();
}

Reason global_reason(std::string_view dotted, const Exposures& exposures, const Names& names) {
  if (std::ranges::count(exposures.public_globals, dotted) > 0) return {};
  Reason reason = names.reason(dotted);
  const auto assigned = exposures.globals.find(dotted);
  if (assigned != exposures.globals.end()) reason.raise(assigned->second);
  return reason;
}

}  // namespace branchseed::secrets
