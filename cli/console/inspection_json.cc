#include "cli/console/inspection_json.h"

#include <nlohmann/json.hpp>

#include "cli/console/notes.h"
#include "engine/fields.h"
#include "features/inspection/diagnosis.h"

namespace branchseed::cli {
namespace {

using namespace inspection;
using Json = nlohmann::ordered_json;

Json by_name(const NamedValues& values) {
  Json object = Json::object();
  for (const auto& [name, value] : values) object[name] = value;
  return object;
}

Json fields(const auto& result) {
  Json object;
  each_field(result, [&]<class T>(const char* name, const T& value) {
    if constexpr (std::is_same_v<T, NamedValues>) {
      object[name] = by_name(value);
    } else {
      object[name] = value;
    }
  });
  return object;
}

Json record_json(const Record& record) {
  Json operands = Json::array();
  for (const auto& [text, value] : record.operands)
    operands.push_back({{"text", text}, {"value", value}});
  return {{"operands", operands},
          {"arguments", by_name(record.arguments)},
          {"context", record.context}};
}

Json outcome_json(const Inspection& inspection, const FileView& file, const BranchView& branch,
                  bool value) {
  const OutcomeView& outcome = branch.outcomes[value];
  Json json{{"outcome", value},
            {"status", name(branch.status(value))},
            {"why", explain(file, branch, value)},
            {"stale", outcome.stale},
            {"blocker", nullptr},
            {"behind", outcome.behind},
            {"contexts", Json::array()},
            {"recorded", Json::array()},
            {"seeds", outcome.searched ? Json::array() : Json()}};
  if (branch.status(value) == Status::kBlocked) {
    const cfg::Outcome blocker = *branch.approach.blocker;
    const BranchInfo& info = file.branches[blocker.branch].info;
    json["blocker"] = {
        {"id", info.id}, {"line", info.line}, {"column", info.column}, {"outcome", blocker.value}};
  }
  for (const std::uint32_t context : outcome.contexts)
    json["contexts"].push_back(inspection.contexts[context]);
  for (const Record& record : outcome.records) json["recorded"].push_back(record_json(record));
  for (const Suggestion& suggestion : outcome.suggestions) {
    Json seed = fields(suggestion.seed);
    seed["script"] = suggestion.statements(true);
    json["seeds"].push_back(std::move(seed));
  }
  if (outcome.searched && outcome.suggestions.empty()) json["reason"] = outcome.reason;
  return json;
}

Json branch_json(const BranchView& branch) {
  Json json = fields(branch.info);
  json["static"] = branch.static_pool;
  json["withheld"] = branch.withheld;
  return json;
}

std::string dump(const Json& json) {
  return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace

// One item to a line, as for the other commands.
std::string as_json(const Inspection& inspection, bool uncovered) {
  const Tally tally = inspection.tally();
  std::string out = dump({{"outcomes", tally.possible},
                          {"taken", tally.taken},
                          {"stale", tally.stale},
                          {"unverified", tally.presumed}});
  out.pop_back();
  out += uncovered ? ",\"goals\":[" : ",\"branches\":[";
  const auto add = [&](const Json& item) {
    out += (out.ends_with('[') ? "\n" : ",\n") + dump(item);
  };
  if (uncovered) {
    for (const GoalRef& goal : open_goals(inspection)) {
      const FileView& file = inspection.files[goal.file];
      Json json{{"branch", branch_json(file.branches[goal.branch])}};
      json.update(outcome_json(inspection, file, file.branches[goal.branch], goal.outcome));
      add(json);
    }
    return out + "\n]}\n";
  }
  for (const FileView& file : inspection.files) {
    for (const cfg::BranchIndex index : file.focus.branches) {
      Json json = branch_json(file.branches[index]);
      json["true"] = outcome_json(inspection, file, file.branches[index], true);
      json["false"] = outcome_json(inspection, file, file.branches[index], false);
      add(json);
    }
  }
  return out + "\n]}\n";
}

}  // namespace branchseed::cli
