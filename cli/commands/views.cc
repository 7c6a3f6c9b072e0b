// `show` and `report`: a source and its store, for people.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "cli/console/command.h"
#include "cli/console/json.h"
#include "cli/console/listing.h"
#include "cli/console/output.h"
#include "cli/console/text.h"
#include "engine/system/disk.h"
#include "features/inspection/diagram.h"
#include "features/inspection/report/report.h"
#include "features/web/models.h"
#include "features/web/ways.h"

namespace branchseed::cli {
namespace {

using namespace inspection;

Request request_from(const Arguments& arguments) {
  Request request{.values = !arguments.has("--no-values"),
                  .reading = progress_of("Reading", "files"),
                  .searching = progress_of("Searching for seeds", "outcomes")};
  if (arguments.has("-k")) request.seeds = arguments.count("-k", 0, "seeds, such as 3");
  if (arguments.has("--budget")) {
    request.budget = arguments.text("--budget") == "0"
                         ? 0
                         : arguments.count("--budget", 0, "outcomes, such as 500");
  }
  return request;
}

Inspection inspect_and_warn(Engine& engine, const Request& request) {
  if (request.target.empty()) {
    for (const FileProblem& problem : index_all(engine).problems) {
      if (problem.file.ends_with('/')) warn(as_text(problem));  // A folder's are in no file's view.
    }
  }
  Inspection result = inspect(engine, request);
  for (const FileView& file : result.files) {
    for (const FileProblem& problem : file.problems) warn(as_text(problem));
  }
  if (result.unsearched > 0 && request.budget != 0U) {
    inform(fmt::format(
        "No seed was searched for {} of the outcomes never taken; a larger --budget does so.",
        result.unsearched));
  }
  return result;
}

int show_graph(const Arguments& arguments, Request request) {
  const bool is_dot = arguments.choice("--cfg", {"dot", "mermaid"}) == "dot";
  for (const char* other : {"--json", "--uncovered"}) {
    if (arguments.has(other))
      throw UsageError(std::string("Give --cfg or ") + other + ", not both.");
  }
  if (request.target.empty())
    throw UsageError("Name the function to draw, as FILE:LINE or FILE:FUNCTION.");
  request.depth = Depth::kGraphs;
  request.any_line = true;
  return answer(arguments, [&](Engine& engine) {
    const Inspection found = inspect_and_warn(engine, request);
    const FileView& file = found.files.front();
    if (file.drawings.empty()) {
      throw UsageError(request.target +
                       " has no branches; name a function, as FILE:LINE or FILE:FUNCTION.");
    }
    return is_dot ? as_dot(file, found.is_recorded) : as_mermaid(file, found.is_recorded);
  });
}

int show(const Arguments& arguments) {
  Request request = request_from(arguments);
  request.target = arguments.text("TARGET");
  if (arguments.has("--context")) request.context = arguments.text("--context");
  Terminal terminal(arguments.choice("--color", {"auto", "always", "never"}));
  if (arguments.has("--cfg")) return show_graph(arguments, request);

  const bool uncovered = arguments.has("--uncovered");
  const bool is_overview = request.target.empty() && !uncovered && !arguments.json();
  request.depth = is_overview ? Depth::kOutcomes : uncovered ? Depth::kPools : Depth::kAll;
  return answer(arguments, [&](Engine& engine) {
    const Inspection found = inspect_and_warn(engine, request);
    if (arguments.json()) return as_json(found, uncovered);
    (is_overview ? list_files : uncovered ? list_uncovered : list_source)(found, terminal);
    return terminal.text();
  });
}

bool holds_values(const Inspection& found) {
  const auto is_dynamic = [](const Suggestion& one) { return one.seed.origin == "dynamic"; };
  for (const FileView& file : found.files) {
    for (const BranchView& branch : file.branches) {
      for (const OutcomeView& outcome : branch.outcomes) {
        if (!outcome.records.empty() || std::ranges::any_of(outcome.suggestions, is_dynamic))
          return true;
      }
    }
  }
  return false;
}

void add_requests(Engine& engine, Inspection& found) {
  const auto mentions_framework = [](const FileView& file) {
    return std::ranges::any_of(file.lines | std::views::join, web::mentions_framework,
                               &Piece::text);
  };
  if (std::ranges::none_of(found.files, mentions_framework)) return;
  const auto ways = web::all_ways(engine);
  for (FileView& file : found.files) {
    for (BranchView& branch : file.branches) {
      for (const bool outcome : {true, false}) {
        const auto entry = ways.find({branch.info.id, outcome});
        if (entry == ways.end()) continue;
        const web::Way& way = entry->second;
        branch.outcomes[outcome].request = {way.commands, way.caption(), way.checked};
      }
    }
  }
}

int report(const Arguments& arguments) {
  const std::string path = arguments.text("--output");
  if (path.empty()) throw UsageError("Name the file to write, as in `-o report.html`.");
  const output::Destination destination(path, output::Kind::kReport, output_options(arguments));
  Request request = request_from(arguments);
  request.every_context = true;
  return answer(arguments, [&](Engine& engine) {
    Inspection found = inspect_and_warn(engine, request);
    if (request.budget != 0U) add_requests(engine, found);
    report::Heading heading{.title = std::string(disk::name(engine.source())),
                            .has_values = request.values};
    for (const char* option : {"--source", "--store"}) {
      if (arguments.has(option))
        heading.options.insert(heading.options.end(), {option, arguments.text(option)});
    }
    destination.write(report::as_html(found, heading));
    if (path == "-") return std::string();
    inform("Wrote " + path + ": " + as_text(found.tally()) + '.');
    if (holds_values(found)) {
      inform("It holds recorded values, so only you can read it; --no-values leaves them out.");
    }
    return std::string();
  });
}

Option budget_option() {
  return {"--budget", "OUTCOMES", "The most to search seeds for (default: 10000)"};
}

Option values_option() {
  return {"--no-values", "", "Leave out recorded values, and seeds made of them"};
}

}  // namespace

Command show_command() {
  return {.name = "show",
          .summary = "Print source with its outcomes, pools and seeds",
          .options = {{"TARGET", "", "FILE, FILE:FUNCTION, FILE:LINE[:COLUMN] or a branch id"},
                      source_option(),
                      store_option(),
                      {"--uncovered", "", "List what was never taken, the most promising first"},
                      {"--context", "NAME", "Count only what this context recorded"},
                      {"--cfg", "dot|mermaid", "Print the function's graph"},
                      {"-k", "N", "Seeds for an outcome (default: 1; for a line, 3)"},
                      budget_option(),
                      values_option(),
                      {"--color", "auto|always|never",
                       "By default on a terminal, unless NO_COLOR is set"},
                      json_option()},
          .footer = "Without a TARGET, the whole source is meant.",
          .run = show};
}

Command report_command() {
  return {.name = "report",
          .summary = "Write an HTML report that works offline",
          .options = {{"-o,--output", "FILE", "The file to write, or - for standard output"},
                      force_option(),
                      source_option(),
                      store_option(),
                      {"-k", "N", "Seeds for an outcome that was never taken (default: 1)"},
                      budget_option(),
                      values_option()},
          .run = report};
}

}  // namespace branchseed::cli
