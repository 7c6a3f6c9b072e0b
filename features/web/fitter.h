// The nearest value that a JSON schema allows.
//
// The solver's edits know nothing of schemas, so each is fitted before it is run. This is no
// validator: `not`, `if` and the like are ignored, and whoever sends a request has the last word.
#pragma once

#include <cstddef>
#include <optional>

#include "value/value.h"

namespace branchseed::web {

class Fitter {
 public:
  // `$ref`s point into the root. With a `variant`, new objects get their optional properties too,
  // new lists get an item, and the number picks among alternatives.
  explicit Fitter(Value root, std::optional<std::size_t> variant = std::nullopt)
      : root_(std::move(root)), variant_(variant) {}

  // The value is JSON, or unknown to ask for a new one.
  Value fit(const Value& value) { return fit(value, root_, 0); }

 private:
  Value fit(Value value, const Value& schema, int depth);
  Value fit_alternatives(const Value& value, const Value& alternatives, int depth);
  Value fit_choices(const Value& value, const Value& choices);
  Value fit_array(const Value& value, const Value& schema, int depth);
  Value fit_object(const Value& value, const Value& schema, int depth);
  Value resolve(const Value& reference) const;

  Value root_;
  std::optional<std::size_t> variant_;
  std::size_t outsiders_ = 0;
  std::size_t work_ = 0;
};

}  // namespace branchseed::web
