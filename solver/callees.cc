#include "solver/callees.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "extractor/walk.h"
#include "pools/globals.h"
#include "solver/tuning.h"

namespace branchseed::solver {
namespace {

using namespace evaluator;

// Python calls these without their being named. What only prints an object decides nothing.
bool is_implicit(std::string_view name) {
  return name.starts_with("__") && name.ends_with("__") && name != "__repr__";
}

class Walk {
 public:
  Walk(Program& program, SourceSet& sources) : program_(program), sources_(sources) {}

  std::vector<Callee> from(const SourceFile& file, const ir::Scope& entry) {
    found_ = {{&file, &entry}};
    scopes_ = {&entry};
    read(file, entry);
    if (const Class* own = class_around(file, entry)) meet(*own);
    for (std::size_t next = 1; next < found_.size() || !operators_.empty();) {
      if (next < found_.size()) {
        at_ = next++;
        read(*found_[at_].file, *found_[at_].scope);
        continue;
      }
      for (const auto& [member, caller] : std::exchange(operators_, {})) {
        at_ = caller;
        visit(member);
      }
    }
    return std::move(found_);
  }

 private:
  using Imported = std::map<std::string, Value, std::less<>>;

  void add(const SourceFile& file, const ir::Scope& scope) {
    if (found_.size() < kMostCallees && scopes_.insert(&scope).second) {
      found_.push_back({&file, &scope, found_[at_].depth + 1, at_});
    }
  }

  const Class* class_around(const SourceFile& file, const ir::Scope& scope) {
    const ir::Scope* outer = scope.parent;
    if (outer == nullptr || outer->type != ir::Scope::Type::kClass) return nullptr;
    if (const Class* owner = class_around(file, *outer)) {
      const Value* member = owner->find(outer->name);
      return member != nullptr ? member->as<Class>() : nullptr;
    }
    return program_.global(program_.load(file.source), outer->name).as<Class>();
  }

  Value attribute(const Value& owner, const std::string& name) {
    auto* module = owner.as<Module>();
    return module != nullptr ? program_.attribute(*module, name).value_or(Value()) : owner;
  }

  // What the function's own import statements bind.
  Imported imports_of(const SourceFile& file, const ir::Scope& scope) {
    Imported names;
    ir::each_statement(scope.body, [&](const ir::Stmt& statement) {
      if (const auto* plain = statement.as<ir::Import>()) {
        for (const auto& [name, asname] : plain->names) {
          const std::string top = name.substr(0, name.find('.'));
          names[asname.empty() ? top : asname] = program_.import(asname.empty() ? top : name);
        }
      } else if (const auto* from = statement.as<ir::ImportFrom>()) {
        const Value module = program_.import(absolute_import(file.source, *from));
        for (const auto& [name, asname] : from->names) {
          names[asname.empty() ? name : asname] = attribute(module, name);
        }
      }
    });
    return names;
  }

  Value imported(const Imported& names, const ir::Expr& dotted) {
    if (const auto* access = dotted.as<ir::Attribute>()) {
      return attribute(imported(names, *access->object), access->name);
    }
    const auto found = names.find(dotted.as<ir::Name>()->id);
    return found != names.end() ? found->second : Value();
  }

  void read(const SourceFile& file, const ir::Scope& scope) {
    Module& module = program_.load(file.source);
    const cfg::Graph& graph = file.graphs.graph(scope);
    const Imported names = imports_of(file, scope);
    for (const cfg::Reference& reference : file.calls().from(scope)) {
      const ir::Expr* expr = reference.expr;
      if (const auto* access = expr->as<ir::Attribute>()) mention(access->name);
      if (const auto* lambda = expr->as<ir::Lambda>()) add(file, *lambda->scope);
      if (reference.call != nullptr) read_dispatch(*reference.call);
      if (!pools::is_dotted(*expr)) continue;
      visit(pools::is_global(graph, *expr) ? program_.resolve(module, *expr)
                                           : imported(names, *expr));
    }
    ir::each_statement(scope.body, [&](const ir::Stmt& statement) {
      if (const auto* inner = statement.as<ir::Define>()) add(file, *inner->scope);
    });
    for (const ir::Parameter& parameter : scope.parameters) {
      for (const ir::Expr* part : {parameter.annotation, parameter.default_value}) {
        if (part == nullptr) continue;
        ir::each_expression(*part,
                            [&](const ir::Expr& expr) { visit(program_.resolve(module, expr)); });
      }
    }
  }

  // `getattr(self, "do_" + word)` mentions each name that starts so. A name that is computed
  // elsewhere may be any method of the class at hand.
  void read_dispatch(const ir::Call& call) {
    const auto* callee = call.callee->as<ir::Name>();
    if (callee == nullptr || callee->id != "getattr" || call.args.size() < 2) return;
    std::string prefix;
    ir::each_expression(*call.args[1], [&](const ir::Expr& part) {
      const auto* constant = part.as<ir::Constant>();
      if (prefix.empty() && constant != nullptr && constant->value.is(Kind::kStr)) {
        prefix = to_utf8(constant->value.text());
      }
    });
    prefix.resize(std::min(prefix.size(), prefix.find_first_of("%{")));
    const Class* own = class_around(*found_[at_].file, *found_[at_].scope);
    if (own != nullptr) meet(*own);
    for (const Class* type : std::vector(classes_)) {
      if (prefix.empty() && (own == nullptr || !type->derives_from(*own))) continue;
      for (const auto& [name, member] : type->attributes.entries()) {
        if (name.starts_with(prefix)) visit(member);
      }
    }
  }

  void mention(const std::string& name) {
    if (!names_.insert(name).second) return;
    for (const Class* type : std::vector(classes_)) {
      if (const Value* member = type->attributes.find(name)) visit(*member);
    }
  }

  void meet(const Class& type) {
    for (const Class* each : type.order) {
      if (each->module->is_model || std::ranges::count(classes_, each) != 0) continue;
      classes_.push_back(each);
      for (const auto& [name, member] : each->attributes.entries()) {
        if (cfg::is_constructor(name) || names_.contains(name)) {
          visit(member);
        } else if (is_implicit(name)) {
          operators_.emplace_back(member, at_);
        }
      }
    }
  }

  void visit(const Value& value, int depth = kHolderDepth) {
    if (depth == 0 || value.is_text() || value.identity() == nullptr) return;
    if (!visited_.try_emplace(value.identity(), value).second) return;
    const auto visit_all = [&](const Namespace& names) {
      for (const auto& entry : names.entries()) visit(entry.second, depth - 1);
    };
    if (value.is_sequence()) {
      for (const Value& item : value.items()) visit(item, depth - 1);
    } else if (value.is_table()) {
      for (const auto& entry : value.table().entries()) visit(entry.second, depth - 1);
    } else if (const auto* function = value.as<Function>()) {
      const Module& home = *function->closure->module;
      if (!home.is_model) add(sources_.file_of(*home.source), *function->scope);
      // A decorator's wrapper keeps the function in its closure.
      if (function->closure->scope->type == ir::Scope::Type::kFunction) {
        visit_all(function->closure->locals);
      }
      visit_all(function->attributes);
    } else if (const auto* method = value.as<BoundMethod>()) {
      visit(method->function, depth - 1);
      visit(method->receiver, depth - 1);
    } else if (const auto* descriptor = value.as<Descriptor>()) {
      visit(descriptor->function, depth - 1);
      if (descriptor->setter) visit(*descriptor->setter, depth - 1);
    } else if (const auto* instance = value.as<Instance>()) {
      visit(instance->type, depth - 1);
      visit_all(instance->attributes);
    } else if (const auto* type = value.as<Class>()) {
      meet(*type);
    }
  }

  Program& program_;
  SourceSet& sources_;
  std::vector<Callee> found_;
  std::size_t at_ = 0;  // The one that is being read.
  std::set<const ir::Scope*> scopes_;
  std::map<const void*, Value> visited_;  // Each is kept, so that no other gets its address.
  std::vector<const Class*> classes_;
  std::set<std::string> names_;
  // With who met their class. Most are never called, so they wait until nothing else is left.
  std::vector<std::pair<Value, std::size_t>> operators_;
};

}  // namespace

std::vector<Callee> callees(Program& program, SourceSet& sources, const SourceFile& file,
                            const ir::Scope& entry) {
  return Walk(program, sources).from(file, entry);
}

}  // namespace branchseed::solver
