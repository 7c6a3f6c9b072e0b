// `dump`, `merge`, `compact` and `forget`: the commands for what runs have recorded.
#include <fmt/format.h>

#include "cli/console/command.h"
#include "cli/console/output.h"
#include "cli/console/text.h"
#include "engine/store/upkeep.h"
#include "features/dump/dump.h"

namespace branchseed::cli {
namespace {

bool wants_csv(const Arguments& arguments, const std::string& path) {
  if (!arguments.has("--format")) return !arguments.json() && path.ends_with(".csv");
  const bool csv = arguments.choice("--format", {"json", "csv"}) == "csv";
  if (csv && arguments.json()) throw UsageError("Give either --json or --format csv.");
  return csv;
}

int dump_pools(const Arguments& arguments) {
  const std::string file = arguments.text("FILE");
  const std::string path = arguments.text("--output", "-");
  const bool csv = wants_csv(arguments, path);
  const output::Destination destination(path, output::Kind::kDump, output_options(arguments, file));
  std::optional<std::string> context;
  if (arguments.has("--context")) context = arguments.text("--context");
  return answer(arguments, [&](Engine& engine) {
    if (file.empty()) index_all(engine);
    const dump::Dump found = dump::collect(engine, file, context);
    for (const FileProblem& problem : engine.problems(file)) warn(as_text(problem));
    destination.write(csv ? dump::as_csv(found) : dump::as_json(found));
    return std::string();
  });
}

int tell(const Arguments& arguments, const StoreReport& report, const std::string& opening = {}) {
  for (const std::string& warning : report.warnings) warn(warning);
  if (arguments.json()) {
    print(fmt::format(R"({{"logs_read":{},"records_read":{},"bytes_read":{},"records_kept":{},)"
                      R"("bytes_kept":{},"records_forgotten":{}}})"
                      "\n",
                      report.logs_read, report.records_read, report.bytes_read, report.records_kept,
                      report.bytes_kept, report.records_forgotten));
  } else {
    print(fmt::format("{}Read {} ({}) from {}; the store now holds {} ({}).\n", opening,
                      counted(report.records_read, "record"), counted(report.bytes_read, "byte"),
                      counted(report.logs_read, "log"), report.records_kept,
                      counted(report.bytes_kept, "byte")));
  }
  return kDone;
}

int merge(const Arguments& arguments) {
  return tell(arguments, merge_stores(arguments.store(), arguments.all("STORE")));
}

int compact(const Arguments& arguments) {
  return tell(arguments, compact_store(arguments.store()));
}

int forget(const Arguments& arguments) {
  std::vector<std::string> contexts = arguments.all("CONTEXT");
  // It is more likely a shell variable that is not set than a wish.
  if (std::ranges::find(contexts, "") != contexts.end()) {
    throw UsageError("A context's name is empty; to forget what has no label, give --unlabelled.");
  }
  if (arguments.has("--unlabelled")) contexts.emplace_back();
  const StoreReport report = forget_contexts(arguments.store(), contexts);
  return tell(arguments, report, "Forgot " + counted(report.records_forgotten, "record") + ". ");
}

}  // namespace

Command dump_command() {
  return {.name = "dump",
          .summary = "Write each branch's pools as JSON or CSV",
          .options = {{"FILE", "", "Dump only this file's"},
                      source_option(),
                      store_option(),
                      {"--context", "NAME", "Only what this context reached and recorded"},
                      {"--format", "json|csv", "Default: csv if -o ends in .csv, else json"},
                      {"-o,--output", "FILE", "Where to write (default: standard output)"},
                      force_option(),
                      json_option()},
          .run = dump_pools};
}

Command merge_command() {
  return {.name = "merge",
          .summary = "Add what other stores have recorded to this one",
          .options = {{"STORE", "", "The stores to read, such as CI shards'", true},
                      store_option(),
                      json_option()},
          .run = merge};
}

Command compact_command() {
  return {.name = "compact",
          .summary = "Replace the store's logs with one that gives the same answers",
          .options = {store_option(), json_option()},
          .run = compact};
}

Command forget_command() {
  return {.name = "forget",
          .summary = "Remove what was recorded under a context",
          .options = {{"CONTEXT", "", "The contexts to remove", true},
                      {"--unlabelled", "", "Remove what was recorded without a context"},
                      store_option(),
                      json_option()},
          .run = forget};
}

}  // namespace branchseed::cli
