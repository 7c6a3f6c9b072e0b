#include "pools/outside.h"

#include <algorithm>
#include <set>

#include "evaluator/interpreter.h"
#include "evaluator/sources.h"
#include "extractor/walk.h"
#include "pools/globals.h"

namespace branchseed::pools {
namespace {

using namespace evaluator;

constexpr int kCallDepth = 3;
constexpr std::size_t kMostFollowed = 64;  // Definitions and functions, for one branch.

// A class such as datetime.date reads nothing by itself.
bool is_source(const Value& value) {
  const auto* outside = value.as<External>();
  const Source* source = outside != nullptr ? find_source(outside->name) : nullptr;
  return source != nullptr && source->way != Source::Way::kClass;
}

bool is_scalar(const Value& value) {
  return value.is(Kind::kNone) || value.is_number() || value.is(Kind::kStr);
}

// What the module's body last assigns to the name.
const ir::Expr* definition_of(const Module& module, const std::string& name) {
  const ir::Expr* found = nullptr;
  ir::each_statement(module.source->module->top().body, [&](const ir::Stmt& statement) {
    const auto* assign = statement.as<ir::Assign>();
    const auto* target = assign != nullptr ? assign->targets.front()->as<ir::Name>() : nullptr;
    if (target != nullptr && target->id == name && assign->value != nullptr) found = assign->value;
  });
  return found;
}

// A value of the type that such an expression as `int(os.environ["N"])` gives, or None.
Value sample_of(const ir::Expr& expr) {
  if (expr.as<ir::Compare>() != nullptr) return Value::boolean(false);
  const auto* call = expr.as<ir::Call>();
  if (call == nullptr) return expr.as<ir::Subscript>() != nullptr ? Value::str("") : Value::none();
  if (const auto* type = call->callee->as<ir::Name>(); type != nullptr && type->id != "getenv") {
    const bool converts =
        type->id == "int" || type->id == "float" || type->id == "bool" || type->id == "str";
    return converts ? library::call(type->id, {}) : Value::none();
  }
  const auto* fallback = call->args.size() == 2 ? call->args[1]->as<ir::Constant>() : nullptr;
  return fallback != nullptr ? fallback->value : Value::none();
}

class Finder {
 public:
  Finder(Program& program, const ModuleSource& source, const cfg::Graph& graph)
      : program_(program), home_(program.load(source)), graph_(graph) {}

  Outside of(const cfg::Branch& branch) {
    const auto follow = [&](const ir::Expr& expr) { visit(expr); };
    if (branch.condition != nullptr) {
      ir::each_expression(*branch.condition, follow);
    } else if (const auto* loop = branch.statement->as<ir::For>()) {
      ir::each_expression(*loop->iterable, follow);
      visit_steering(loop->body);
    } else if (const auto* match = branch.statement->as<ir::Match>()) {
      ir::each_expression(*match->subject, follow);
    } else if (const auto* guarded = branch.statement->as<ir::Try>()) {
      visit_steering(guarded->body);
    }
    if (!has_argument_) found_.settings.merge(plain_settings_);
    return std::move(found_);
  }

 private:
  bool is_new(const void* part) {
    return followed_.size() < kMostFollowed && followed_.insert(part).second;
  }

  void visit(const ir::Expr& expr) {
    if (!is_dotted(expr)) return;
    if (is_global(graph_, expr)) return visit_global(home_, expr, kCallDepth);
    if (expr.as<ir::Name>() == nullptr) return;
    const std::vector<const cfg::Definition*> definitions = graph_.reaching(expr);
    has_argument_ |= definitions.empty();
    for (const cfg::Definition* definition : definitions) {
      has_argument_ |= definition->source == cfg::Definition::Source::kParameter;
      if (!is_new(definition)) continue;
      if (definition->value != nullptr) {
        ir::each_expression(*definition->value, [&](const ir::Expr& part) { visit(part); });
      }
      if (definition->source == cfg::Definition::Source::kPart ||
          definition->source == cfg::Definition::Source::kOther)
        visit_binder(*definition);
    }
  }

  // A block that decides how far a loop goes, or what a handler catches. No global is set for that.
  void visit_steering(const ir::Block& block) {
    if (!found_.source.empty() || !is_new(&block)) return;
    const Scoped plain(plain_settings_, {});
    const Scoped read(found_.settings, {});
    const Scoped argument(has_argument_, has_argument_);
    ir::each_expression(block, [&](const ir::Expr& expr) { visit(expr); });
  }

  void visit_binder(const cfg::Definition& definition) {
    ir::each_statement(graph_.scope().body, [&](const ir::Stmt& statement) {
      const auto* loop = statement.as<ir::For>();
      const auto* guarded = statement.as<ir::Try>();
      if (loop != nullptr && loop->iterable == definition.value) visit_steering(loop->body);
      if (guarded != nullptr &&
          std::ranges::count(guarded->handlers, definition.name, &ir::Handler::name) != 0) {
        visit_steering(guarded->body);
      }
    });
  }

  void visit_global(Module& module, const ir::Expr& dotted, int depth) {
    const Value value = program_.resolve(module, dotted);
    const auto* type = value.as<Class>();
    if (is_source(value) && found_.source.empty()) {
      found_.source = value.as<External>()->name;
    } else if (const Function* function = underlying_function(value)) {
      visit_function(*function, depth);
    } else if (type == nullptr && (!value.known() || is_scalar(value))) {
      visit_setting(module, dotted, value);
    } else if (const auto* handle = value.as<Instance>();
               handle != nullptr && found_.source.empty()) {
      const Class* own = handle->project_class();
      if (own != nullptr && own->module->is_model && own->find("_model_source") != nullptr) {
        found_.source = own->name;
      }
    }
  }

  // From the project. To follow that from any module would have one file's index read most others.
  bool is_imported(const Module& module, const std::string& name) {
    const Value* bound = module.frame->locals.find(name);
    const auto* pending = bound != nullptr ? bound->as<PendingImport>() : nullptr;
    if (pending != nullptr) return program_.import(pending->module).as<Module>() != nullptr;
    return bound != nullptr && bound->as<Module>() != nullptr;
  }

  void visit_function(const Function& function, int depth) {
    Module& module = *function.closure->module;
    if (depth == 0 || module.is_model || !is_new(function.scope)) return;
    ir::each_expression(function.scope->body, [&](const ir::Expr& expr) {
      if (!is_dotted(expr) || !found_.source.empty()) return;
      const std::string& name = root_of(expr).as<ir::Name>()->id;
      if (function.scope->locals.contains(name)) return;
      if (&module == &home_ || !is_imported(module, name)) visit_global(module, expr, depth - 1);
    });
  }

  void visit_setting(Module& module, const ir::Expr& dotted, const Value& value) {
    const auto* access = dotted.as<ir::Attribute>();
    const std::string& name = access != nullptr ? access->name : dotted.as<ir::Name>()->id;
    const Value holder = access != nullptr ? program_.resolve(module, *access->object) : Value();
    if (const auto* outside = holder.as<External>()) {
      const std::string whole = outside->name + "." + name;
      if (is_standard_setting(whole) && value.known()) plain_settings_[whole] = detached(value);
      return;
    }
    const Module* owner = access != nullptr ? holder.as<Module>() : &module;
    const Value* bound = owner != nullptr ? owner->frame->locals.find(name) : nullptr;
    if (bound == nullptr || name.starts_with("__") || name == "TYPE_CHECKING") return;
    const std::string whole = owner->name + "." + name;
    if (value.known()) {
      plain_settings_[whole] = detached(value);
    } else if (const ir::Expr* reading = read_at_import(*owner, name, *bound)) {
      found_.settings[whole] = sample_of(*reading);
    }
  }

  // The expression that gives a global its value, if that mentions a source.
  const ir::Expr* read_at_import(const Module& owner, const std::string& name, const Value& bound) {
    const auto* pending = bound.as<PendingImport>();
    const Module* from =
        pending != nullptr ? program_.import(pending->module).as<Module>() : &owner;
    if (from == nullptr || !from->started) return nullptr;
    Module& module = program_.load(*from->source);
    const ir::Expr* definition = definition_of(module, pending != nullptr ? pending->name : name);
    bool reads = false;
    if (definition == nullptr) return nullptr;
    ir::each_expression(*definition, [&](const ir::Expr& part) {
      reads |= is_dotted(part) && is_source(program_.resolve(module, part));
    });
    return reads ? definition : nullptr;
  }

  Program& program_;
  Module& home_;
  const cfg::Graph& graph_;
  Outside found_;
  std::map<std::string, Value> plain_settings_;
  bool has_argument_ = false;
  std::set<const void*> followed_;
};

}  // namespace

Outside outside_of(Program& program, const ModuleSource& source, const cfg::Graph& graph,
                   const cfg::Branch& branch) {
  return Finder(program, source, graph).of(branch);
}

}  // namespace branchseed::pools
