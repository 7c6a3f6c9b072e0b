#include "features/web/site.h"

#include <algorithm>
#include <set>

#include "evaluator/attributes.h"
#include "evaluator/statements.h"
#include "extractor/walk.h"

namespace branchseed::web {
namespace {

using namespace evaluator;

// The result, or an unknown if the evaluator cannot get to it.
template <class Work>
Value attempt(Program& program, const Work& work) {
  try {
    Interpreter vm(program);
    return work(vm);
  } catch (const Thrown&) {
    return {};
  } catch (const Halt&) {
    return {};
  } catch (const Unsupported&) {
    return {};
  } catch (const Raised&) {
    return {};
  }
}

std::vector<std::string> imported_by(const ModuleSource& source) {
  std::vector<std::string> names;
  for (const ir::Stmt& statement : source.module->stmts) {
    if (const auto* plain = statement.as<ir::Import>()) {
      for (const ir::Alias& alias : plain->names) names.push_back(alias.name);
    } else if (const auto* from = statement.as<ir::ImportFrom>()) {
      const std::string module = absolute_import(source, *from);
      names.push_back(module);
      for (const ir::Alias& alias : from->names) names.push_back(module + "." + alias.name);
    }
  }
  return names;
}

bool makes_application(Program& program, Module& module, const ir::Scope& function) {
  const auto is_application = [](std::string_view name) {
    return name == "Flask" || name == "FastAPI";
  };
  bool found = false;
  ir::each_expression(function.body, [&](const ir::Expr& expr) {
    const auto* call = expr.as<ir::Call>();
    if (call == nullptr) return;
    const auto* name = call->callee->as<ir::Name>();
    const Value callee = program.resolve(module, *call->callee);
    const auto* type = callee.as<Class>();
    found |= type != nullptr ? std::ranges::any_of(type->order, is_application, &Class::name)
                             : name != nullptr && is_application(name->id);
  });
  return found;
}

// As a module's body is run: a statement that fails does not cost the routes after it.
Value run_factory(Interpreter& vm, const Function& factory) {
  const auto frame = std::make_shared<Frame>();
  frame->scope = factory.scope;
  frame->module = factory.closure->module;
  frame->parent = factory.closure;
  for (std::size_t i = 0; i < factory.defaults.size(); ++i) {
    frame->locals.set(factory.scope->parameters[i].name, factory.defaults[i].value_or(Value()));
  }
  run_definitions(vm, *frame);
  return {};
}

// The project's function that a view's decorators wrap, whether or not they say so.
const Function* innermost(const Value& view) {
  const Function* function = underlying_function(view);
  for (int depth = 0; function != nullptr && depth < 8; ++depth) {
    const auto& parameters = function->scope->parameters;
    const auto is_star = [](const ir::Parameter& parameter) {
      return parameter.role == ir::Parameter::Role::kStarStar;
    };
    const Frame& around = *function->closure;
    if (std::ranges::none_of(parameters, is_star) || around.arguments.size() != 1) break;
    const Function* wrapped = underlying_function(around.arguments.front());
    if (wrapped == nullptr) break;
    function = wrapped;
  }
  return function != nullptr && !function->closure->module->is_model ? function : nullptr;
}

std::pair<Module*, const ir::Scope*> handler_of(const Instance& operation) {
  if (const Function* function = innermost(*operation.attributes.find("handler"))) {
    return {function->closure->module, function->scope};
  }
  const Value* view = operation.attributes.find("view_class");
  const Class* type = view != nullptr ? view->as<Class>() : nullptr;
  if (type == nullptr || type->module->is_model) return {};
  return {type->module, type->scope};
}

}  // namespace

Site::Site(Analysis& analysis, const SearchPath& path, const std::vector<std::string>& files)
    : project_(analysis.new_project(path)) {
  sources_.introduce(program_);
  for (const std::string& file : files) program_.load(project_.open(file).source);
  load_imports();
  run_factories();
  register_url_patterns();
  add_routes("APPLICATIONS", true);
  add_routes("ROUTERS", false);
}

Module& Site::exchange() { return program_.load(*sources_.find("_web.exchange")); }

Value Site::call(const Value& callee, std::vector<Value> arguments) {
  return attempt(program_, [&](Interpreter& vm) {
    return evaluator::call(vm, guessed(callee, false), {std::move(arguments)});
  });
}

Value Site::call(std::string_view exchange_function, std::vector<Value> arguments) {
  return call(program_.global(exchange(), exchange_function), std::move(arguments));
}

// The evaluator runs a module when a name from it is read, but routes are an import's side effect.
void Site::load_imports() {
  std::set<const Module*> done;
  for (std::size_t before = SIZE_MAX; before != done.size();) {
    before = done.size();
    for (const Module* module : program_.loaded()) {
      if (!done.insert(module).second) continue;
      for (const std::string& name : imported_by(*module->source)) {
        const Value imported = program_.import(name);
        if (const auto* inner = imported.as<Module>()) program_.load(*inner->source);
      }
    }
  }
}

void Site::run_factories() {
  for (Module* module : program_.loaded()) {
    for (const auto& entry : std::vector(module->frame->locals.entries())) {
      const Function* function = underlying_function(entry.second);
      if (function != nullptr && function->closure == module->frame &&
          makes_application(program_, *module, *function->scope)) {
        attempt(program_, [&](Interpreter& vm) { return run_factory(vm, *function); });
      }
    }
  }
}

// Django finds its routes in a module's variable, and they name other such modules.
void Site::register_url_patterns() {
  for (Module* module : program_.loaded()) {
    const Value* patterns = module->frame->locals.find("urlpatterns");
    if (patterns == nullptr || !patterns->is(Kind::kList)) continue;
    Module& django = program_.load(*sources_.find("_web.django"));
    call(program_.global(django, "add_patterns"),
         {Value::str(std::string_view(module->source->name)), *patterns});
  }
}

void Site::add_routes(std::string_view registry, bool is_mounted) {
  const Value owners = program_.global(exchange(), registry);
  std::vector<Route> found;
  for (const Value& owner : std::vector(owners.items())) {
    const Value operations = call("operations_of", {owner});
    for (Value model : operations.is_sequence() ? operations.items() : std::vector<Value>()) {
      model.guess = false;
      const auto* instance = model.as<Instance>();
      if (instance == nullptr) continue;
      const Value method = *instance->attributes.find("method");
      const Value path = *instance->attributes.find("path");
      const auto [home, handler] = handler_of(*instance);
      if (handler == nullptr || !method.is(Kind::kStr) || !path.is(Kind::kStr)) continue;
      found.push_back({to_utf8(method.text()), to_utf8(path.text()), is_mounted, model, Value(),
                       home, handler, owner.identity()});
    }
  }
  // A router inside another is met twice, and the longer path is the whole one.
  if (!is_mounted) {
    std::ranges::stable_sort(found, std::greater(), [](const Route& r) { return r.path.size(); });
  }
  for (Route& route : found) {
    const auto repeats = [&](const Route& known) {
      return known.handler == route.handler && known.method == route.method &&
             (known.path == route.path || !is_mounted);
    };
    if (std::ranges::any_of(routes_, repeats)) continue;
    route.schemas = detached(attempt(program_, [&](Interpreter& vm) {
      return evaluator::call(vm, get_attribute(vm, route.model, "prepare"), {});
    }));
    exchange().frame->locals.set("operation_" + std::to_string(routes_.size()), route.model);
    routes_.push_back(std::move(route));
  }
}

}  // namespace branchseed::web
