#include "cli/console/json.h"

#include <nlohmann/json.hpp>

#include "engine/fields.h"
#include "features/contexts/contexts.h"

namespace branchseed::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) {
  return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

template <class T>
Json tree(const T& value) {
  if constexpr (std::is_same_v<T, NamedTexts>) {
    Json object = Json::object();
    for (const auto& [name, text] : value) object[name] = text;
    return object;
  } else if constexpr (std::is_constructible_v<Json, T>) {
    return value;
  } else if constexpr (std::ranges::range<T>) {
    Json array = Json::array();
    for (const auto& item : value) array.push_back(tree(item));
    return array;
  } else {
    Json object;
    each_field(value, [&](const char* name, const auto& field) { object[name] = tree(field); });
    return object;
  }
}

// One item to a line, so that grep and diff are of use and a large list is never held as a tree.
template <class T>
std::string list(const std::vector<T>& items) {
  std::string out = "[";
  for (const T& item : items) out += (&item == items.data() ? "\n" : ",\n") + dump(tree(item));
  return out + (items.empty() ? "]" : "\n]");
}

}  // namespace

std::string as_json(const IndexReport& report) { return dump(tree(report)) + '\n'; }

std::string as_json(const std::vector<BranchInfo>& branches) {
  return "{\"branches\":" + list(branches) + "}\n";
}

std::string as_json(const SeedReply& reply) {
  const std::string reason = reply.seeds.empty() ? ",\"reason\":" + dump(reply.reason) : "";
  return "{\"seeds\":" + list(reply.seeds) + reason + "}\n";
}

std::string as_json(const std::vector<ContextInfo>& contexts) {
  return "{\"contexts\":" + list(contexts) + "}\n";
}

std::string as_json(const ContextReport& report) { return dump(tree(report)) + '\n'; }

}  // namespace branchseed::cli
