// `index`, `branches` and `seeds`: each asks the engine one thing, and prints it as text or JSON.
#include <atomic>

#include "cli/console/command.h"
#include "cli/console/json.h"
#include "cli/console/output.h"
#include "cli/console/text.h"
#include "engine/function_seeds.h"
#include "engine/system/threads.h"
#include "evaluator/models.h"
#include "features/web/ways.h"

namespace branchseed::cli {
namespace {

int index(const Arguments& arguments) {
  return answer(arguments, [&](Engine& engine) {
    const IndexReport report = index_all(engine);
    return arguments.json() ? as_json(report) : as_text(report);
  });
}

int branches(const Arguments& arguments) {
  const std::string file = arguments.text("FILE");
  return answer(arguments, [&](Engine& engine) {
    if (file.empty()) index_all(engine);
    const std::vector<BranchInfo> found = engine.branches(file);
    for (const FileProblem& problem : engine.problems(file)) warn(as_text(problem));
    return arguments.json() ? as_json(found) : as_text(found);
  });
}

// A new process spends a seventh of a request on parsing models, which a second core can do ahead.
SeedReply seeds_on_two_cores(Engine& engine, const std::string& target, bool outcome,
                             const SeedQuery& query, const std::string& entry) {
  SeedReply reply;
  std::atomic<bool> is_done = false;
  in_parallel(2, [&](std::size_t job) {
    if (job == 0) {
      reply = engine.seeds(target, outcome, query, entry);
      is_done = true;
    }
    for (const evaluator::ModelText& model : evaluator::model_texts()) {
      if (!is_done) evaluator::find_model(model.module);
    }
  });
  return reply;
}

int crashes(const Arguments& arguments) {
  const std::string function = arguments.text("--crashes");
  for (const char* other : {"TARGET", "--outcome", "--entry", "--pool", "--explain"}) {
    if (!arguments.has(other)) continue;
    throw UsageError(std::string("--crashes aims at no branch; leave out ") + other + '.');
  }
  SeedQuery query;
  query.k = arguments.count("-k", query.k, "seeds, such as 3");
  return answer(arguments, [&](Engine& engine) {
    const SeedReply reply = crash_seeds(engine, function, query);
    return arguments.json() ? as_json(reply, nullptr) : as_text(reply, "a crash");
  });
}

int seeds(const Arguments& arguments) {
  if (arguments.has("--crashes")) return crashes(arguments);
  const std::string target = arguments.text("TARGET");
  if (target.empty()) {
    throw UsageError("Name a branch: give FILE:LINE, FILE:LINE:COLUMN or a branch id.");
  }
  const bool outcome = arguments.choice("--outcome", {"true", "false"}) == "true";
  SeedQuery query;
  query.global = arguments.choice("--pool", {"branch", "global"}) == "global";
  query.k = arguments.count("-k", query.k, "seeds, such as 3");
  query.explains = arguments.has("--explain");
  return answer(arguments, [&](Engine& engine) {
    const SeedReply reply =
        seeds_on_two_cores(engine, target, outcome, query, arguments.text("--entry"));
    for (const std::string& line : reply.explanation) inform(line);
    const std::vector<BranchInfo> goal = engine.branches_at(target);
    const std::string file = engine.source_folder() + '/' + goal.front().file;
    for (const FileProblem& problem : engine.problems(file)) warn(as_text(problem));
    const bool is_plain = !query.global && !arguments.has("--entry");
    const auto request = is_plain ? web::way_to(engine, target, outcome) : std::nullopt;
    if (arguments.json()) return as_json(reply, request ? &*request : nullptr);
    return as_text(reply, goal, outcome) + (request ? as_text(*request) : "");
  });
}

}  // namespace

Command index_command() {
  return {.name = "index",
          .summary = "Index the source, and name what could not be read",
          .options = {source_option(), store_option(), json_option()},
          .run = index};
}

Command branches_command() {
  return {.name = "branches",
          .summary = "List branches with their pool choice",
          .options = {{"FILE", "", "List only this file's"},
                      source_option(),
                      store_option(),
                      json_option()},
          .run = branches};
}

Command seeds_command() {
  const std::string most = std::to_string(SeedQuery().k);
  return {.name = "seeds",
          .summary = "Serve ranked inputs that take a branch",
          .options = {{"TARGET", "", "FILE:LINE, FILE:LINE:COLUMN or a branch id"},
                      source_option(),
                      store_option(),
                      {"--outcome", "true|false", "The outcome to take (default: true)"},
                      {"-k", "N", "The most seeds to serve (default: " + most + ")"},
                      {"--entry", "FUNCTION", "Whose inputs (default: the branch's own)"},
                      {"--crashes", "FUNCTION", "In place of TARGET: calls that crash it"},
                      {"--pool", "branch|global", "The branch's pools (default), or the baseline"},
                      {"--explain", "", "Log each call that was tried, and what came of it"},
                      json_option()},
          .run = seeds};
}

}  // namespace branchseed::cli
