// The `branchseed` program.
#include <csignal>
#include <exception>

#include "engine/cli/arguments.h"
#include "engine/cli/json.h"
#include "engine/cli/output.h"
#include "engine/cli/python.h"
#include "engine/cli/text.h"
#include "engine/cli/trace.h"
#include "engine/engine.h"
#include "engine/threads.h"
#include "extractor/value.h"

namespace branchseed::cli {
namespace {

constexpr int kDone = 0;
constexpr int kFailed = 1;
constexpr int kWrongCall = 2;

void warn_of_no_files(const Engine& engine) {
  warn("There are no Python files in " + engine.source() + "; pass your code as --source.");
}

std::string index(Engine& engine, const Arguments& arguments) {
  const IndexReport report = engine.index(show_progress);
  if (report.files == 0) warn_of_no_files(engine);
  return arguments.json ? as_json(report) : as_text(report);
}

std::string branches(Engine& engine, const Arguments& arguments) {
  if (arguments.subject.empty() && engine.index(show_progress).files == 0) warn_of_no_files(engine);
  const std::vector<BranchInfo> found = engine.branches(arguments.subject);
  for (const FileProblem& problem : engine.problems(arguments.subject)) warn(as_text(problem));
  return arguments.json ? as_json(found) : as_text(found);
}

std::string seeds(Engine& engine, const Arguments& arguments) {
  const SeedReply reply = engine.seeds(arguments.subject, arguments.outcome, arguments.query);
  const std::vector<BranchInfo> goal = engine.branches_at(arguments.subject);
  const std::string file = engine.source_folder() + '/' + goal.front().file;
  for (const FileProblem& problem : engine.problems(file)) warn(as_text(problem));
  if (arguments.json) return as_json(reply);
  return as_text(reply, goal, arguments.outcome);
}

void answer(std::string (*command)(Engine&, const Arguments&), const Arguments& arguments) {
  std::signal(SIGPIPE, SIG_DFL);  // Under `python -m`, too, `| head` ends the program quietly.
  // A worker's stack does not depend on `ulimit -s`.
  in_parallel(1, [&](std::size_t) {
    Engine engine(arguments.source, arguments.store);
    const std::string result = command(engine, arguments);
    for (const std::string& warning : engine.take_warnings()) warn(warning);
    print(result);
  });
}

int run(const std::string& program, const Arguments& arguments) {
  switch (arguments.command) {
    case Command::kPrint:
      print(arguments.text);
      break;
    case Command::kIndex:
      answer(index, arguments);
      break;
    case Command::kBranches:
      answer(branches, arguments);
      break;
    case Command::kSeeds:
      answer(seeds, arguments);
      break;
    case Command::kTrace:
      return run_trace({arguments.source, arguments.store, arguments.context, arguments.rest});
    case Command::kExplore:
      run_python_module(program, "branchseed.explore", arguments.rest);
  }
  flush_results();
  return kDone;
}

}  // namespace
}  // namespace branchseed::cli

int main(int argc, char** argv) {
  using namespace branchseed;
  if (argc < 1) return cli::kWrongCall;
  cli::set_up_diagnostics();
  try {
    return cli::run(argv[0], cli::parse_arguments({argv + 1, argv + argc}));
  } catch (const UsageError& error) {
    cli::complain(error.what());
    return cli::kWrongCall;
  } catch (const std::exception& error) {
    cli::complain(error.what());
  } catch (const Unsupported& unsupported) {
    cli::complain("The analysis failed at " + unsupported.what + "; please report this.");
  } catch (const Raised& raised) {
    cli::complain("The analysis failed with " + raised.type + "; please report this.");
  }
  return cli::kFailed;
}
