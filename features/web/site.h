// The operations of the applications on one search path.
//
// They are found by running the modules, and then any application factories, in the evaluator. So
// a route counts however it was registered, as long as the evaluator can follow that.
#pragma once

#include <string>
#include <vector>

#include "engine/analysis.h"
#include "evaluator/calls.h"
#include "features/web/models.h"

namespace branchseed::web {

struct Route {
  std::string method;
  std::string path;          // With `{name}` for each parameter.
  bool is_mounted = true;    // Else no application was seen to include its router.
  Value model;               // An Operation of models/exchange.py.
  Value schemas;             // What the source declares, by part of the request.
  evaluator::Module* home;   // The handler's.
  const ir::Scope* handler;  // The class, if the view inherits its method from the framework.
  const void* application;   // Tells apart those that one source holds.

  bool writes() const { return method == "POST" || method == "PUT" || method == "PATCH"; }
};

class Site {
 public:
  // `files` are absolute, and under the first folder of the search path.
  Site(Analysis& analysis, const SearchPath& path, const std::vector<std::string>& files);

  const std::vector<Route>& routes() const { return routes_; }
  evaluator::Program& program() { return program_; }
  SourceSet& sources() { return sources_; }
  // The model that defines Operation. It has a global for each route, so that calls can be spelled.
  evaluator::Module& exchange();

  // Calls as an import would, so the changes stay. Unknown if that fails.
  Value call(const Value& callee, std::vector<Value> arguments = {});
  Value call(std::string_view exchange_function, std::vector<Value> arguments = {});

 private:
  void load_imports();
  void run_factories();
  void register_url_patterns();
  void add_routes(std::string_view registry, bool is_mounted);

  Project project_;
  ModelledProject sources_{project_};
  evaluator::Program program_{sources_};
  std::vector<Route> routes_;
};

}  // namespace branchseed::web
