#include "pools/constancy.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "evaluator/library/library.h"
#include "evaluator/program.h"
#include "extractor/walk.h"

namespace branchseed::pools {
namespace {

constexpr int kSteps = 200;  // For one condition.
constexpr int kOldestMinor = 10;
constexpr int kNewestMinor = 20;
constexpr int kLastMicro = 99;

#ifdef __APPLE__
constexpr std::string_view kPlatform = "darwin";
constexpr std::string_view kSystem = "Darwin";
#else
constexpr std::string_view kPlatform = "linux";
constexpr std::string_view kSystem = "Linux";
#endif

struct Version {
  int minor = 0;
  int micro = 0;
};

// What a scope gives a name. With neither a value nor an import, it may be anything.
struct Binding {
  const ir::Expr* value = nullptr;
  std::string import;  // Dotted.
  bool operator==(const Binding&) const = default;
};
using Bindings = std::map<std::string, std::vector<Binding>, std::less<>>;

void bind_unknown(const ir::Expr* target, Bindings& bindings) {
  if (!target) return;
  if (const auto* name = target->as<ir::Name>()) {
    bindings[name->id].emplace_back();
  } else if (target->as<ir::Display>() || target->as<ir::Starred>()) {
    for (const ir::Expr* part : ir::children(*target)) bind_unknown(part, bindings);
  }
}

void bind_names(const ModuleSource& source, const ir::Stmt& statement, Bindings& bindings) {
  if (const auto* assign = statement.as<ir::Assign>(); assign && assign->value) {
    for (const ir::Expr* target : assign->targets) {
      if (const auto* name = target->as<ir::Name>()) {
        bindings[name->id].push_back({.value = assign->value});
      } else {
        bind_unknown(target, bindings);
      }
    }
  } else if (const auto* import = statement.as<ir::Import>()) {
    for (const auto& [name, asname] : import->names) {
      const std::string top = name.substr(0, name.find('.'));
      bindings[asname.empty() ? top : asname].push_back({.import = asname.empty() ? top : name});
    }
  } else if (const auto* from = statement.as<ir::ImportFrom>()) {
    const std::string module = evaluator::absolute_import(source, *from);
    for (const auto& [name, asname] : from->names) {
      bindings[asname.empty() ? name : asname].push_back({.import = module + '.' + name});
    }
  } else if (const auto* update = statement.as<ir::AugAssign>()) {
    bind_unknown(update->target, bindings);
  } else if (const auto* loop = statement.as<ir::For>()) {
    bind_unknown(loop->target, bindings);
  } else if (const auto* with = statement.as<ir::With>()) {
    for (const ir::WithItem& item : with->items) bind_unknown(item.target, bindings);
  } else if (const auto* define = statement.as<ir::Define>()) {
    bindings[define->binds].emplace_back();
  }
}

bool is_flag_for_type_checkers(std::string_view name) {
  return name == "TYPE_CHECKING" || name == "MYPY";
}

// Whatever its parts hold.
std::optional<bool> truth_by_form(const ir::Expr& expr) {
  const auto is_item = [](const ir::Expr* item) { return item && !item->as<ir::Starred>(); };
  const auto of_items = [&](const auto& items) -> std::optional<bool> {
    if (!items.empty() && std::ranges::none_of(items, is_item)) return std::nullopt;
    return !items.empty();
  };
  if (const auto* display = expr.as<ir::Display>()) return of_items(display->items);
  if (const auto* dict = expr.as<ir::DictDisplay>()) {
    ir::Exprs keys;
    for (const auto& [key, value] : dict->entries) keys.push_back(key);
    return of_items(keys);
  }
  if (const auto* text = expr.as<ir::FString>()) {
    for (const ir::Expr* part : text->parts) {
      const auto* fixed = part->as<ir::Constant>();
      if (fixed && fixed->value.known() && truth(fixed->value)) return true;
    }
  }
  const auto* loops = expr.as<ir::Comprehension>();
  const bool is_object =
      expr.as<ir::Lambda>() || expr.as<ir::Ellipsis>() || (loops && loops->kind == Kind::kObject);
  return is_object ? std::optional(true) : std::nullopt;
}

// Computes an expression from literals and from what the interpreter says of itself.
class Folder {
 public:
  explicit Folder(Loader& loader) : loader_(loader) {}

  Constancy fold(const ModuleSource& source, const cfg::Branch& branch, Version version) {
    version_ = version;
    steps_ = kSteps;
    asks_interpreter_ = reads_variable_ = false;
    return or_default([&]() -> Constancy {
      const Value value = of({&source, branch.scope}, *branch.condition).value;
      if (!value.known() || (reads_variable_ && !asks_interpreter_)) return {};
      return {asks_interpreter_, truth(value)};
    });
  }

 private:
  struct Site {
    const ModuleSource* source;
    const ir::Scope* scope;
  };
  // A value, or the dotted name of something that has none, such as a module.
  struct Term {
    Value value;
    std::string dotted;
  };

  const Bindings& bindings_of(Site site) {
    const auto [entry, is_new] = bindings_.try_emplace(site.scope);
    Bindings& bindings = entry->second;
    if (!is_new) return bindings;
    ir::each_statement(site.scope->body, [&](const ir::Stmt& statement) {
      bind_names(*site.source, statement, bindings);
    });
    ir::each_expression(site.scope->body, [&](const ir::Expr& expr) {
      if (const auto* walrus = expr.as<ir::Walrus>()) bind_unknown(walrus->target, bindings);
      if (const auto* loops = expr.as<ir::Comprehension>()) {
        for (const ir::Generator& each : loops->generators) bind_unknown(each.target, bindings);
      }
    });
    for (const ir::Scope* other : rebinders_of(*site.source->module)) {
      const bool is_top = site.scope->parent == nullptr;
      for (const std::string& name : is_top ? other->globals : other->nonlocals) {
        bindings[name].emplace_back();
      }
    }
    return bindings;
  }

  const std::vector<const ir::Scope*>& rebinders_of(const ir::Module& module) {
    const auto [entry, is_new] = rebinders_.try_emplace(&module);
    if (!is_new) return entry->second;
    for (const ir::Scope& scope : module.scopes) {
      if (!scope.globals.empty() || !scope.nonlocals.empty()) entry->second.push_back(&scope);
    }
    return entry->second;
  }

  Term of_name(Site site, const std::string& name) {
    if (--steps_ < 0) return {};
    const auto owns = [&](const ir::Scope& scope) {
      return scope.locals.contains(name) &&
             (&scope == site.scope || scope.type != ir::Scope::Type::kClass);
    };
    const ir::Scope* owner = site.scope;
    while (owner->parent && !owns(*owner)) owner = owner->parent;
    // Most conditions begin with one, and then need no walk of their function.
    if (std::ranges::count(owner->parameters, name, &ir::Parameter::name) > 0) return {};
    const Bindings& all = bindings_of({site.source, owner});
    const auto found = all.find(name);
    if (found == all.end()) return owns(*owner) ? Term() : of_dotted("builtins." + name);
    const std::vector<Binding>& given = found->second;
    const auto is_off = [](const Binding& binding) {
      const auto* constant = binding.value ? binding.value->as<ir::Constant>() : nullptr;
      return !binding.import.empty() || (constant && same(constant->value, Value::boolean(false)));
    };
    if (is_flag_for_type_checkers(name) && std::ranges::all_of(given, is_off)) {
      return of_dotted("typing.TYPE_CHECKING");
    }
    const Binding& only = given.front();
    if (!std::ranges::all_of(given, [&](const Binding& each) { return each == only; })) return {};
    if (!only.import.empty()) return of_dotted(only.import);
    if (!only.value) return {};
    // `sys.version_info < OLDEST` is a version test, and `STRICT and PY3` is none.
    const bool asked = std::exchange(asks_interpreter_, false);
    Term term = of({site.source, owner}, *only.value);
    if (!asks_interpreter_ && term.dotted.empty()) {
      reads_variable_ = true;
      if (!term.value.is(Kind::kTuple)) term = {};
    }
    asks_interpreter_ |= asked;
    return term;
  }

  Value fact(std::string_view dotted) const {
    const auto number = [](int value) { return Value::integer(value); };
    const auto text = [](std::string_view value) { return Value::str(value); };
    const auto [minor, micro] = version_;
    if (dotted == "typing.TYPE_CHECKING" || dotted == "typing_extensions.TYPE_CHECKING" ||
        dotted == "six.PY2") {
      return Value::boolean(false);
    }
    if (dotted == "six.PY3" || dotted == "builtins.__debug__") return Value::boolean(true);
    if (dotted == "sys.version_info") {
      return Value::tuple({number(3), number(minor), number(micro), text("final"), number(0)});
    }
    if (dotted == "sys.version") {
      return text("3." + std::to_string(minor) + '.' + std::to_string(micro));
    }
    if (dotted == "sys.hexversion") return number(3 << 24 | minor << 16 | micro << 8 | 0xf0);
    if (dotted == "sys.platform") return text(kPlatform);
    if (dotted == "platform.system()") return text(kSystem);
    if (dotted == "os.name") return text("posix");
    if (dotted == "sys.implementation.name") return text("cpython");
    if (dotted == "platform.python_implementation()") return text("CPython");
    return {};
  }

  Term of_dotted(const std::string& dotted) {
    if (Value value = fact(dotted); value.known()) {
      asks_interpreter_ = true;
      return {std::move(value), dotted};
    }
    const std::size_t dot = dotted.rfind('.');
    if (dot != std::string::npos && !dotted.starts_with("builtins.")) {
      const ModuleSource* owner = loader_.find(dotted.substr(0, dot));
      const std::string name = dotted.substr(dot + 1);
      if (owner && owner->module && owner->module->top().locals.contains(name) &&
          !loader_.locate(dotted)) {
        return of_name({owner, &owner->module->top()}, name);
      }
    }
    return {{}, dotted};
  }

  Term of_attribute(Site site, const ir::Attribute& node) {
    const Term object = of(site, *node.object);
    if (object.dotted == "sys.version_info") {
      constexpr std::array<std::string_view, 3> kFields{"major", "minor", "micro"};
      for (std::size_t i = 0; i < kFields.size(); ++i) {
        if (kFields[i] == node.name) return {object.value.items()[i]};
      }
    }
    if (object.dotted.empty() || object.value.known()) return {};
    return of_dotted(object.dotted + '.' + node.name);
  }

  // Unknown unless all the operands are known.
  Value apply(Site site, std::string_view primitive, const ir::Exprs& operands) {
    std::vector<Value> values;
    for (const ir::Expr* operand : operands) {
      values.push_back(operand ? of(site, *operand).value : Value::none());
      if (!values.back().known()) return {};
    }
    return primitive.empty() ? Value::tuple(std::move(values)) : library::call(primitive, values);
  }

  Value of_call(Site site, const ir::Call& node) {
    if (!node.keywords.empty()) return {};
    const auto* method = node.callee->as<ir::Attribute>();
    if (method && method->name == "startswith" && node.args.size() == 1) {
      return apply(site, "str.startswith", {method->object, node.args.front()});
    }
    if (!node.args.empty()) return {};
    const auto* name = node.callee->as<ir::Name>();
    constexpr std::array<std::string_view, 7> kEmpty{"dict",  "list", "set",      "tuple",
                                                     "bytes", "str",  "frozenset"};
    const bool is_empty = name && std::ranges::count(kEmpty, name->id) > 0;
    // Following any other callee would read its module for nothing.
    if (!is_empty && !(method && method->object->as<ir::Name>() &&
                       method->object->as<ir::Name>()->id == "platform")) {
      return {};
    }
    const std::string callee = of(site, *node.callee).dotted;
    if (is_empty) return callee == "builtins." + name->id ? library::call(name->id, {}) : Value();
    return of_dotted(callee + "()").value;
  }

  Value of_comparison(Site site, const ir::Compare& node) {
    using enum ir::CompareOp;
    const ir::Expr* left = node.first;
    bool holds = true;
    for (const auto& [op, right] : node.rest) {
      const bool is_membership = op == kIn || op == kNotIn;
      const Value first = of(site, *left).value;
      const Value second = first.known() ? of(site, *right).value : Value();
      if (!second.known() || op == kIs || op == kIsNot) return {};
      const Value result = library::call(
          ir::primitive(op), {is_membership ? second : first, is_membership ? first : second});
      holds = holds && truth(result) != (op == kNotIn);
      left = right;
    }
    return Value::boolean(holds);
  }

  Value of_operation(Site site, const ir::Expr& expr) {
    if (const auto* constant = expr.as<ir::Constant>()) return constant->value;
    if (const auto* call = expr.as<ir::Call>()) return of_call(site, *call);
    if (const auto* comparison = expr.as<ir::Compare>()) return of_comparison(site, *comparison);
    if (const auto* display = expr.as<ir::Display>()) return apply(site, "", display->items);
    if (const auto* slice = expr.as<ir::Slice>()) {
      return apply(site, "slice", {slice->lower, slice->upper, slice->step});
    }
    if (const auto* item = expr.as<ir::Subscript>()) {
      return apply(site, "getitem", {item->object, item->index});
    }
    if (const auto* unary = expr.as<ir::Unary>()) {
      const Value value = apply(site, ir::primitive(unary->op), {unary->operand});
      return value.known() && unary->op == ir::UnaryOp::kNot ? Value::boolean(!truth(value))
                                                             : value;
    }
    if (const auto* binary = expr.as<ir::Binary>()) {
      Value value = of(site, *binary->first).value;
      for (const auto& [op, operand] : binary->rest) {
        const Value other = value.is_number() ? of(site, *operand).value : Value();
        if (!other.is_number()) return {};
        value = library::call(ir::primitive(op), {value, other});
      }
      return value;
    }
    const auto* logic = expr.as<ir::BoolOp>();
    const Value values = logic ? apply(site, "", logic->values) : Value();
    if (!values.known()) return {};
    for (const Value& value : values.items()) {
      if (truth(value) != logic->is_and) return value;
    }
    return values.items().back();
  }

  Term of(Site site, const ir::Expr& expr) {
    if (--steps_ < 0) return {};
    if (const auto* name = expr.as<ir::Name>()) return of_name(site, name->id);
    if (const auto* attribute = expr.as<ir::Attribute>()) return of_attribute(site, *attribute);
    return {of_operation(site, expr)};
  }

  Loader& loader_;
  std::map<const ir::Scope*, Bindings> bindings_;
  std::map<const ir::Module*, std::vector<const ir::Scope*>> rebinders_;
  Version version_;
  int steps_ = 0;
  bool asks_interpreter_ = false;
  bool reads_variable_ = false;
};

}  // namespace

std::vector<Constancy> find_constancy(Loader& loader, const ModuleSource& source,
                                      const cfg::ModuleGraphs& graphs, std::optional<int> minor) {
  std::vector<Version> versions;
  for (int each = minor.value_or(kOldestMinor); each <= minor.value_or(kNewestMinor); ++each) {
    versions.push_back({each, 0});
    versions.push_back({each, kLastMicro});
  }
  Folder folder(loader);
  std::vector<Constancy> result;
  result.reserve(graphs.branches.size());
  for (const cfg::Branch& branch : graphs.branches) {
    Constancy& known = result.emplace_back();
    if (!branch.condition) continue;
    known.truth = truth_by_form(*branch.condition);
    if (known.truth) continue;
    known = folder.fold(source, branch, versions.front());
    const auto differs = [&](Version version) {
      return folder.fold(source, branch, version).truth != known.truth;
    };
    if (known.by_interpreter && std::ranges::any_of(versions, differs)) known.truth.reset();
  }
  return result;
}

}  // namespace branchseed::pools
