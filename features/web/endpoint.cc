#include "features/web/endpoint.h"

#include <algorithm>

#include "features/web/message.h"

namespace branchseed::web {

void Endpoint::describe(const Value& schemas, const Value& given) {
  schemas_.clear();
  for (const Value& source : {route_->schemas, schemas}) {
    for (const std::string_view part : kParts) {
      if (const Value* schema = member(source, part)) {
        schemas_.push_back({part, *schema, Fitter(*schema)});
      }
    }
  }
  given_ = given;
  least_ = sample();
}

bool Endpoint::has_schema(std::string_view part) const {
  return std::ranges::count(schemas_, part, &Schema::part) != 0;
}

Value Endpoint::fit(const Value& request) {
  Value fitted = Value::dict();
  for (const std::string_view part : kParts) {
    const Value* given = member(given_, part);
    const auto tidy = [&](const Value& value) {
      const Value sendable = part == "body" ? value : as_sendable(part, value);
      return given != nullptr ? overlaid(sendable, *given) : sendable;
    };
    Value value = tidy(as_json(*member(request, part)));
    for (Schema& schema : schemas_) {
      if (schema.part == part) value = tidy(schema.fitter.fit(value));
    }
    // Without a schema, a client would send no body at all for null.
    fitted.table().set(Value::str(part), value.is(Kind::kNone) ? Value::dict() : value);
  }
  return fitted;
}

Value Endpoint::sample(std::optional<std::size_t> variant) {
  Value request = Value::dict();
  for (const std::string_view part : kParts) {
    Value value;
    for (const Schema& schema : schemas_) {
      if (schema.part == part) value = Fitter(schema.root, variant).fit(value);
    }
    request.table().set(Value::str(part), value.known() ? value : Value::dict());
  }
  return fit(request);
}

Value Endpoint::call(const Value& request) const {
  solver::Recipe recipe;
  recipe.callee = route_->model;
  recipe.name = "send";
  for (const std::string_view part : kParts) {
    recipe.slots.push_back({std::string(part), solver::Role::kEither, nullptr,
                            *member(request, part), *member(least_, part), true});
  }
  return solver::make_recipe(std::move(recipe));
}

Value Endpoint::request_of(const Value& call) {
  Value request = Value::dict();
  for (const solver::Slot& slot : call.as<solver::Recipe>()->slots) {
    request.table().set(Value::str(std::string_view(slot.name)), slot.value);
  }
  return request;
}

Value Endpoint::with_request(const Value& call, const Value& request) {
  solver::Recipe recipe = *call.as<solver::Recipe>();
  for (solver::Slot& slot : recipe.slots) slot.value = *member(request, slot.name);
  return solver::make_recipe(std::move(recipe));
}

}  // namespace branchseed::web
