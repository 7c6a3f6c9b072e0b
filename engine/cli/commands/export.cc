// `export`: the pools in a form that another generator reads.
#include "engine/fuzz/export.h"

#include <fstream>

#include "engine/cli/command.h"
#include "engine/cli/output.h"
#include "engine/cli/text.h"
#include "engine/project/disk.h"
#include "engine/web/dictionaries.h"

namespace branchseed::cli {
namespace {

std::string dictionary(Engine& engine, const Arguments& arguments, fuzz::Fuzzer fuzzer) {
  fuzz::Request request{fuzzer, arguments.text("--entry")};
  request.most_tokens = arguments.count("-k", request.most_tokens, "tokens, such as 200");
  const std::string corpus = arguments.text("--corpus");
  request.wants_corpus = arguments.has("--corpus");
  if (request.wants_corpus &&
      (corpus.empty() || (disk::exists(corpus) && !disk::is_folder(corpus)))) {
    throw UsageError("'" + corpus + "' is not a folder; give --corpus a folder's path.");
  }
  const fuzz::Export result = fuzz::export_for(engine, request);
  for (const FileProblem& problem : result.problems) warn(as_text(problem));
  if (result.tokens == 0) warn("No tokens were found; check --source and --entry.");
  if (request.wants_corpus) {
    if (result.corpus.empty()) warn("No whole inputs were found for " + request.entry + '.');
    fuzz::write_corpus(corpus, result.corpus);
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
  const std::string path = arguments.text("--output", "-");
  if (path.empty() || disk::is_folder(path) ||
      !disk::is_folder(disk::parent(disk::absolute(path)))) {
    throw UsageError("'" + path +
                     "' cannot be a file; give -o a file's path in a folder that exists.");
  }
  return answer(arguments, [&](Engine& engine) {
    std::string text = document(engine, arguments);
    if (path == "-") return text;
    std::ofstream file(path, std::ios::binary);
    file << text;
    file.close();
    if (!file) throw std::system_error(errno, std::generic_category(), "Cannot write " + path);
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
                      {"-k", "N", "The most tokens to write"},
                      {"--corpus", "DIR", "Also write whole inputs for the entry there"}},
          .run = export_pools};
}

}  // namespace branchseed::cli
