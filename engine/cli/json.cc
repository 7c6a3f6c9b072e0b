#include "engine/cli/json.h"

#include <nlohmann/json.hpp>

namespace branchseed::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) {
  return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

Json fields(const BranchInfo& branch) {
  return {{"id", branch.id},        {"file", branch.file},     {"function", branch.function},
          {"line", branch.line},    {"column", branch.column}, {"kind", branch.kind},
          {"text", branch.text},    {"pool", branch.pool},     {"observed", branch.observed},
          {"reason", branch.reason}};
}

Json fields(const Seed& seed) {
  Json inputs = Json::object();
  for (const auto& [name, value] : seed.inputs) inputs[name] = value;
  return {{"value", seed.value},   {"kind", seed.kind},       {"inputs", inputs},
          {"call", seed.call},     {"imports", seed.imports}, {"setup", seed.setup},
          {"origin", seed.origin}, {"checked", seed.checked}, {"score", seed.score},
          {"why", seed.why}};
}

Json fields(const FileProblem& problem) {
  return {{"file", problem.file}, {"line", problem.line}, {"message", problem.message}};
}

// One item to a line, so that grep and diff are of use and a large list is never held as a tree.
template <class T>
std::string list(const std::vector<T>& items) {
  std::string out = "[";
  for (const T& item : items) out += (&item == items.data() ? "\n" : ",\n") + dump(fields(item));
  return out + (items.empty() ? "]" : "\n]");
}

}  // namespace

std::string as_json(const IndexReport& report) {
  const Json pools{{"static", report.static_pools},
                   {"dynamic", report.dynamic_pools},
                   {"both", report.both_pools},
                   {"none", report.no_pools}};
  Json problems = Json::array();
  for (const FileProblem& problem : report.problems) problems.push_back(fields(problem));
  return dump({{"files", report.files},
               {"reused", report.reused},
               {"functions", report.functions},
               {"decisions", report.decisions},
               {"branches", report.branches},
               {"pools", pools},
               {"problems", problems}}) +
         '\n';
}

std::string as_json(const std::vector<BranchInfo>& branches) {
  return "{\"branches\":" + list(branches) + "}\n";
}

std::string as_json(const SeedReply& reply) {
  const std::string reason = reply.seeds.empty() ? ",\"reason\":" + dump(reply.reason) : "";
  return "{\"seeds\":" + list(reply.seeds) + reason + "}\n";
}

}  // namespace branchseed::cli
