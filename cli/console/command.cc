#include "cli/console/command.h"

#include <algorithm>
#include <csignal>

#include "cli/console/output.h"
#include "engine/project/settings.h"
#include "engine/system/disk.h"
#include "engine/system/threads.h"
#include "value/characters.h"

namespace branchseed::cli {

std::vector<std::string> Arguments::all(std::string_view option) const {
  const auto found = given.find(option);
  return found == given.end() ? std::vector<std::string>() : found->second;
}

std::string Arguments::text(std::string_view option, std::string_view otherwise) const {
  const std::vector<std::string> values = all(option);
  return values.empty() ? std::string(otherwise) : values.back();
}

std::string Arguments::choice(std::string_view option,
                              std::initializer_list<std::string_view> choices) const {
  const std::string value = text(option, *choices.begin());
  std::string word = value;
  for (char& c : word) c = ascii::lower(c);
  if (std::ranges::find(choices, word) != choices.end()) return word;
  throw UsageError(std::string(option) + " cannot be '" + value + "'; use " +
                   one_of({choices.begin(), choices.end()}) + ".");
}

std::size_t Arguments::count(std::string_view option, std::size_t otherwise,
                             std::string_view what) const {
  if (!has(option)) return otherwise;
  const std::string value = text(option);
  if (const auto number = read_number<std::uint32_t>(value); number > 0U) return *number;
  throw UsageError(std::string(option) + " cannot be '" + value + "'; give a number of " +
                   std::string(what) + ".");
}

std::string Arguments::source() const {
  return has("--source") ? text("--source") : default_source();
}

std::string Arguments::store() const {
  return has("--store") ? text("--store") : settings_for(".").store;
}

Option source_option() { return {"--source", "PATH", "A folder or a file (default: .)"}; }

Option store_option() {
  return {"--store", "DIR", "For the index and logs (default: .branchseed)"};
}

Option json_option() { return {"--json", "", "Print one JSON document"}; }

Option force_option() { return {"--force", "", "Replace a file that this command did not write"}; }

output::Options output_options(const Arguments& arguments, const std::string& file) {
  const std::string source = arguments.source();
  return {.force = arguments.has("--force"), .modules = {source, file, disk::join(source, file)}};
}

std::string one_of(const std::vector<std::string>& words) {
  std::string result;
  for (const std::string& word : words) {
    if (!result.empty()) result += &word == &words.back() ? " or " : ", ";
    result += word;
  }
  return result;
}

int answer(const Arguments& arguments, const std::function<std::string(Engine&)>& work) {
  std::signal(SIGPIPE, SIG_DFL);  // Under `python -m`, too, `| head` ends the program quietly.
  // A worker's stack does not depend on `ulimit -s`.
  in_parallel(1, [&](std::size_t) {
    // The program is about to end, and freeing an engine piece by piece would only delay that.
    static Engine& engine = *new Engine(arguments.source(), arguments.store());
    const std::string result = work(engine);
    for (const std::string& warning : engine.take_warnings()) warn(warning);
    print(result);
  });
  return kDone;
}

IndexReport index_all(Engine& engine) {
  IndexReport report = engine.index(progress_of("Indexing", "files"));
  if (report.files == 0) {
    warn("There are no Python files in " + engine.source() + "; pass your code as --source.");
  }
  return report;
}

}  // namespace branchseed::cli
