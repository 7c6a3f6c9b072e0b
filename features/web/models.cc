#include "features/web/models.h"

#include <algorithm>
#include <array>

#include "extractor/syntax/parse.h"

namespace branchseed::web {
namespace {

constexpr std::string_view kPrefix = "_web.";

// One model stands for a package and all its modules. The first that fits counts.
struct StandIn {
  std::string_view package;
  std::string_view model;
  bool has_routes = false;
};
constexpr auto kStandIns = std::to_array<StandIn>({
    {"django.db", "django_db"},
    {"django", "django", true},
    {"drf_spectacular", "rest_framework"},
    {"drf_yasg", "rest_framework"},
    {"fastapi", "fastapi", true},
    {"flask", "flask", true},
    {"flask_restful", "flask_restful", true},
    {"flask_restx", "flask_restful", true},
    {"flask_sqlalchemy", "sqlalchemy"},
    {"pydantic", "pydantic"},
    {"pydantic_settings", "pydantic"},
    {"rest_framework", "rest_framework", true},
    {"secrets", "secrets"},
    {"sqlalchemy", "sqlalchemy"},
    {"sqlmodel", "pydantic"},
    {"starlette", "fastapi"},
    {"uuid", "uuid"},
    {"werkzeug", "werkzeug"},
});

// Modules that are read as attributes of their package, as in `flask.views.MethodView`.
constexpr auto kSubmodules = std::to_array<std::string_view>({"alias_generators",
                                                              "decorators",
                                                              "exc",
                                                              "exceptions",
                                                              "generics",
                                                              "http",
                                                              "mixins",
                                                              "models",
                                                              "orm",
                                                              "permissions",
                                                              "requests",
                                                              "responses",
                                                              "routers",
                                                              "security",
                                                              "serializers",
                                                              "shortcuts",
                                                              "transaction",
                                                              "urls",
                                                              "v1",
                                                              "validators",
                                                              "views",
                                                              "viewsets"});

const StandIn* stand_in_for(std::string_view module) {
  const auto* found = std::ranges::find_if(kStandIns, [&](const StandIn& one) {
    return module == one.package ||
           (module.starts_with(one.package) && module[one.package.size()] == '.');
  });
  return found != kStandIns.end() ? found : nullptr;
}

}  // namespace

bool imports_framework(const ir::Module& module) {
  const auto has_routes = [](std::string_view name) {
    const StandIn* stand_in = stand_in_for(name);
    return stand_in != nullptr && stand_in->has_routes;
  };
  return std::ranges::any_of(module.stmts, [&](const ir::Stmt& statement) {
    if (const auto* from = statement.as<ir::ImportFrom>()) {
      return from->level == 0 && has_routes(from->module);
    }
    const auto* plain = statement.as<ir::Import>();
    return plain != nullptr && std::ranges::any_of(plain->names, has_routes, &ir::Alias::name);
  });
}

bool mentions_framework(std::string_view text) {
  return std::ranges::any_of(kStandIns, [&](const StandIn& one) {
    return one.has_routes && text.find(one.package) != std::string_view::npos;
  });
}

void ModelledProject::introduce(evaluator::Program& program) {
  for (const evaluator::ModelText& text : model_texts()) {
    const std::string name = std::string(kPrefix) + std::string(text.module);
    Model& model = models_[name];
    model.tree = parse(text.text);
    model.source = {name, true, model.tree.get()};
    const Value module = program.import(name);
    module.as<evaluator::Module>()->is_model = true;
    module.as<evaluator::Module>()->is_standard = true;
  }
}

const ModuleSource* ModelledProject::find(std::string_view name) {
  std::string model(name);
  if (const StandIn* stand_in = stand_in_for(name)) {
    // An application may well have a secrets.py of its own.
    const ModuleSource* own = name == "secrets" ? project_.find(name) : nullptr;
    if (own != nullptr) return own;
    model = std::string(kPrefix) + std::string(stand_in->model);
  } else if (!name.starts_with(kPrefix)) {
    return project_.find(name);
  } else if (std::ranges::count(kSubmodules, name.substr(name.rfind('.') + 1)) != 0) {
    model.resize(std::min(model.size(), model.find('.', kPrefix.size())));
  }
  const auto found = models_.find(model);
  return found != models_.end() ? &found->second.source : nullptr;
}

}  // namespace branchseed::web
