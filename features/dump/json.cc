#include <nlohmann/json.hpp>

#include "features/dump/dump.h"

namespace branchseed::dump {
namespace {

using Json = nlohmann::ordered_json;

Json fields(const Observation& seen) {
  Json arguments = Json::object();
  for (const auto& [name, value] : seen.arguments) arguments[name] = value;
  return {{"outcome", seen.outcome},   {"context", seen.context}, {"time", seen.time},
          {"operands", seen.operands}, {"arguments", arguments},  {"stale", seen.stale}};
}

Json fields(const Pools& pools) {
  const BranchInfo& branch = pools.branch;
  Json json{{"id", branch.id}};
  if (!branch.file.empty()) {
    json.update(Json{{"file", branch.file},
                     {"function", branch.function},
                     {"line", branch.line},
                     {"column", branch.column},
                     {"kind", branch.kind},
                     {"text", branch.text},
                     {"pool", branch.pool},
                     {"taken_true", branch.taken_true},
                     {"taken_false", branch.taken_false},
                     {"goal_true", branch.goal_true},
                     {"goal_false", branch.goal_false},
                     {"stale_true", branch.stale_true},
                     {"stale_false", branch.stale_false},
                     {"static", pools.constants}});
  }
  Json& dynamic = json["dynamic"] = Json::array();
  for (const Observation& seen : pools.observations) dynamic.push_back(fields(seen));
  json["withheld"] = pools.withheld;
  return json;
}

// One item to a line, as the other commands have it.
std::string lines(const std::vector<Pools>& items) {
  std::string out;
  for (const Pools& item : items) {
    out += out.empty() ? "\n" : ",\n";
    out += fields(item).dump(-1, ' ', true, Json::error_handler_t::replace);
  }
  return out.empty() ? "[]" : "[" + out + "\n]";
}

}  // namespace

std::string as_json(const Dump& dump) {
  return "{\"branches\":" + lines(dump.branches) + ",\"globals\":" + lines(dump.globals) +
         ",\"unmatched\":" + lines(dump.unmatched) + "}\n";
}

}  // namespace branchseed::dump
