// One operation as the solver sees it: which requests it allows, and how one becomes a call.
#pragma once

#include <optional>
#include <vector>

#include "features/web/fitter.h"
#include "features/web/site.h"
#include "solver/recipe.h"

namespace branchseed::web {

class Endpoint {
 public:
  explicit Endpoint(const Route& route) : route_(&route) { describe(Value::dict(), Value::dict()); }

  const Route& route() const { return *route_; }

  // Both are by part. `schemas` hold beside the source's own; `given` is in every request.
  void describe(const Value& schemas, const Value& given);
  bool has_schema(std::string_view part) const;

  // The nearest request that is allowed.
  Value fit(const Value& request);
  // The least request, or with a variant a full one; see Fitter.
  Value sample(std::optional<std::size_t> variant = std::nullopt);

  Value call(const Value& request) const;  // A solver::Recipe.
  static Value request_of(const Value& call);
  static Value with_request(const Value& call, const Value& request);

 private:
  struct Schema {
    std::string_view part;
    Value root;
    Fitter fitter;
  };

  const Route* route_;
  std::vector<Schema> schemas_;
  Value given_;
  Value least_;
};

}  // namespace branchseed::web
