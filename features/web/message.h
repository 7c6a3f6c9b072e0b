// A request as the solver edits it: a dict with a JSON value for each of its parts.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "value/value.h"

namespace branchseed::web {

// In the order of Operation.send's parameters. Headers have lower-case names.
inline constexpr auto kParts =
    std::to_array<std::string_view>({"path", "query", "header", "cookie", "form", "body"});

// A part's name, then keys and indices.
using Field = std::vector<Value>;
std::string name_of(const Field& field);  // "body.items[0].sku".

// A dict's value, or null if there is none or it is no dict.
const Value* member(const Value& dict, std::string_view key);
std::optional<Value> value_at(const Value& request, const Field& field);
std::vector<Field> fields_in(const Value& request);  // Its lists, and what is no container.
// These two change neither argument. `over` wins, and its containers are filled in.
Value with_value(const Value& request, std::span<const Value> field, const Value& value);
Value overlaid(const Value& base, const Value& over);

// With the number in the field's text, before any `@`, so that it differs from earlier ones.
Value with_number(const Value& request, const Field& field, std::size_t number);

// The nearest value that JSON can hold, without marks.
Value as_json(const Value& value);
// The nearest parameters that HTTP can carry in that part, and that reach the server unchanged.
Value as_sendable(std::string_view part, const Value& parameters);

std::string dump_json(const Value& value);
Value load_json(std::string_view text);  // Unknown if it is not JSON.

}  // namespace branchseed::web
