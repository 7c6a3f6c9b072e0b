#include "cli/console/json.h"

#include "features/web/ways.h"

#include <nlohmann/json.hpp>

#include "cli/console/notes.h"
#include "engine/fields.h"
#include "features/contexts/contexts.h"
#include "features/inspection/diagnosis.h"

namespace branchseed::cli {
namespace {

using namespace inspection;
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
  } else if constexpr (std::is_same_v<T, Surrounding::Data>) {
    return std::visit([](const auto& data) { return Json(data); }, value);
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

Json record_json(const Record& record) {
  Json operands = Json::array();
  for (const auto& [text, value] : record.operands)
    operands.push_back({{"text", text}, {"value", value}});
  return {
      {"operands", operands}, {"arguments", tree(record.arguments)}, {"context", record.context}};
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
    Json seed = tree(suggestion.seed);
    seed["script"] = suggestion.script();
    json["seeds"].push_back(std::move(seed));
  }
  if (outcome.searched && outcome.suggestions.empty()) json["reason"] = outcome.reason;
  return json;
}

Json branch_json(const BranchView& branch) {
  Json json = tree(branch.info);
  json["static"] = branch.static_pool;
  json["withheld"] = branch.withheld;
  return json;
}

}  // namespace

std::string as_json(const IndexReport& report) { return dump(tree(report)) + '\n'; }

std::string as_json(const std::vector<BranchInfo>& branches) {
  return "{\"branches\":" + list(branches) + "}\n";
}

std::string as_json(const SeedReply& reply, const web::Way* request) {
  std::string more = reply.seeds.empty() ? ",\"reason\":" + dump(reply.reason) : "";
  if (request != nullptr) {
    more += ",\"request\":" + dump({{"commands", request->commands},
                                    {"references", request->references},
                                    {"status", request->status},
                                    {"checked", request->checked}});
  }
  return "{\"seeds\":" + list(reply.seeds) + more + "}\n";
}

std::string as_json(const std::vector<ContextInfo>& contexts) {
  return "{\"contexts\":" + list(contexts) + "}\n";
}

std::string as_json(const ContextReport& report) { return dump(tree(report)) + '\n'; }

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
