#include "features/web/ways.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "engine/analysis.h"
#include "features/web/application.h"
#include "features/web/message.h"
#include "features/web/models.h"
#include "solver/goal_distances.h"
#include "value/characters.h"

namespace branchseed::web {
namespace {

using Ways = std::map<std::pair<std::string, bool>, Way>;

constexpr std::size_t kOperationsTried = 8;  // For one target.
constexpr std::size_t kOperationsInAll = 200;

std::string in_quotes(std::string_view text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

std::string wire_text(const Value& value) {
  return value.is(Kind::kStr) ? to_utf8(value.text()) : dump_json(value);
}

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    const bool is_plain = ascii::is_alnum(c) || c == '-' || c == '.' || c == '_';
    result += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return result;
}

std::vector<std::pair<std::string, std::string>> pairs_of(const Value& parts,
                                                          std::string_view part) {
  std::vector<std::pair<std::string, std::string>> pairs;
  const Value* values = member(parts, part);
  if (values == nullptr) return pairs;
  for (const auto& [name, value] : values->table().entries()) {
    for (const Value& one : value.is(Kind::kList) ? value.items() : std::vector{value}) {
      pairs.emplace_back(wire_text(name), wire_text(one));
    }
  }
  return pairs;
}

std::string encoded(const Value& parts, std::string_view part) {
  std::string text;
  for (const auto& [name, value] : pairs_of(parts, part)) {
    text += fmt::format("{}{}={}", text.empty() ? "" : "&", escaped(name), escaped(value));
  }
  return text;
}

std::string command_for(const Operation& operation, std::string_view json) {
  const Value parts = load_json(json);
  std::string url = operation.path;
  for (const auto& [name, value] : pairs_of(parts, "path")) {
    const std::size_t at = url.find("{" + name + "}");
    if (at != std::string::npos) url.replace(at, name.size() + 2, escaped(value));
  }
  if (const std::string query = encoded(parts, "query"); !query.empty()) url += "?" + query;
  std::string command = fmt::format("curl -X {} \"$BASE_URL\"{}", operation.method, in_quotes(url));
  for (const auto& [name, value] : pairs_of(parts, "header")) {
    command += " -H " + in_quotes(value.empty() ? name + ";" : fmt::format("{}: {}", name, value));
  }
  std::string cookies;
  for (const auto& [name, value] : pairs_of(parts, "cookie")) {
    cookies += fmt::format("{}{}={}", cookies.empty() ? "" : "; ", name, value);
  }
  if (!cookies.empty()) command += " -b " + in_quotes(cookies);
  const Value* body = member(parts, "body");
  if (const std::string form = encoded(parts, "form"); !form.empty()) {
    command += " -d " + in_quotes(form);
  } else if (body != nullptr || (operation.method != "GET" && operation.method != "DELETE")) {
    command += " -H 'Content-Type: application/json' -d " +
               in_quotes(body != nullptr ? dump_json(*body) : "{}");
  }
  return command;
}

// A checked one is best, then one that creates what it names, then a short one.
auto rank_of(const Way& way) {
  return std::tuple(!way.checked, !way.references.empty() && way.commands.size() == 1,
                    way.commands.size());
}

void add_ways(Application& application, std::size_t operation, Ways& ways) {
  for (const Request& request : application.requests(operation, true)) {
    if (request.is_dynamic) continue;
    Way way{{}, request.references, request.status, request.checked};
    for (const auto& [earlier, parts] : request.after) {
      way.commands.push_back(command_for(application.operations()[earlier], parts));
    }
    way.commands.push_back(command_for(application.operations()[operation], request.parts));
    for (const Tie& goal : request.goals) {
      Way& best = ways.try_emplace({goal.branch, goal.outcome}, way).first->second;
      if (rank_of(way) < rank_of(best)) best = way;
    }
  }
}

}  // namespace

std::string Way::caption() const {
  std::string text = status != 0 ? fmt::format("The answer should have status {}.", status)
                                 : "Its answer is not known.";
  if (!references.empty() && !checked) {
    text += fmt::format(" Put the server's own value in {}.", fmt::join(references, " and "));
  }
  return text;
}

std::optional<Way> way_to(Engine& engine, std::string_view target, bool outcome) {
  std::vector<std::pair<std::string, bool>> goals;
  std::string file;
  std::uint32_t line = 0;
  engine.read(Engine::Look::kNever, [&](Analysis& analysis) {
    const Target aimed = analysis.aim(target).towards(outcome);
    const ir::Module& module = *aimed.file->source.module;
    if (!imports_framework(module)) return;
    file = aimed.file->path;
    const solver::GoalDistances distances(aimed, {});
    for (const cfg::Outcome goal : distances.goals()) {
      const cfg::Branch& branch = aimed.file->graphs.branches[goal.branch];
      goals.emplace_back(branch.id, goal.value);
      line = module.position(branch.span.begin).line;
    }
  });
  if (goals.empty()) return std::nullopt;

  // The nearest handler above the branch, then the others of its file.
  Application application(engine);
  std::vector<std::size_t> order(application.operations().size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t at) {
    const Operation& operation = application.operations()[at];
    return std::pair(operation.file != file, line - operation.line);
  });
  order.resize(std::min(order.size(), kOperationsTried));
  Ways ways;
  for (const std::size_t operation : order) {
    add_ways(application, operation, ways);
    for (const auto& goal : goals) {
      if (ways.contains(goal)) return ways.at(goal);
    }
  }
  return std::nullopt;
}

Ways all_ways(Engine& engine) {
  Application application(engine);
  Ways ways;
  for (std::size_t at = 0; at < std::min(application.operations().size(), kOperationsInAll); ++at) {
    add_ways(application, at, ways);
  }
  return ways;
}

}  // namespace branchseed::web
