// `export`: the pools in a form that another generator reads.
#include "features/fuzz/export.h"

#include <optional>

#include "cli/console/command.h"
#include "cli/console/output.h"
#include "cli/console/text.h"
#include "features/web/dictionaries.h"

namespace branchseed::cli {
namespace {

std::string dictionary(Engine& engine, const Arguments& arguments, fuzz::Fuzzer fuzzer) {
  fuzz::Request request{fuzzer, arguments.text("--entry")};
  request.most_tokens = arguments.count("-k", request.most_tokens, "tokens, such as 200");
  std::optional<output::CorpusFolder> corpus;
  request.wants_corpus = arguments.has("--corpus");
  if (request.wants_corpus) corpus.emplace(arguments.text("--corpus"), output_options(arguments));
  const fuzz::Export result = fuzz::export_for(engine, request);
  for (const FileProblem& problem : result.problems) warn(as_text(problem));
  if (result.tokens == 0) warn("No tokens were found; check --source and --entry.");
  if (corpus) {
    if (result.corpus.empty()) warn("No whole inputs were found for " + request.entry + '.');
    corpus->write(result.corpus);
  }
  return result.dictionary;
}

std::string document(Engine& engine, const Arguments& arguments) {
  const std::string format = arguments.choice("--format", {"libfuzzer", "afl", "schemathesis"});
  if (format == "schemathesis") {
    if (arguments.has("-k") || arguments.has("--corpus")) {
      throw UsageError("-k and --corpus are for fuzzers; leave them out for Schemathesis.");
    }
    return web::schemathesis_config(engine, arguments.text("--entry"));
  }
  return dictionary(engine, arguments,
                    format == "afl" ? fuzz::Fuzzer::kAfl : fuzz::Fuzzer::kLibFuzzer);
}

int export_pools(const Arguments& arguments) {
  const std::string entry = arguments.text("--entry");
  const output::Destination destination(
      arguments.text("--output", "-"), output::Kind::kExport,
      output_options(arguments, entry.substr(0, entry.rfind(':'))));
  return answer(arguments, [&](Engine& engine) {
    destination.write(document(engine, arguments));
    return std::string();
  });
}

}  // namespace

Command export_command() {
  return {.name = "export",
          .summary = "Write a dictionary for a fuzzer or for Schemathesis",
          .options = {{"--format", "NAME", "libfuzzer (the default), afl or schemathesis"},
                      source_option(),
                      store_option(),
                      {"--entry", "FUNCTION", "Only for what this function reaches"},
                      {"-o,--output", "FILE", "Where to write (default: standard output)"},
                      force_option(),
                      {"-k", "N", "The most tokens to write"},
                      {"--corpus", "DIR", "Also write whole inputs for the entry there"}},
          .run = export_pools};
}

}  // namespace branchseed::cli
