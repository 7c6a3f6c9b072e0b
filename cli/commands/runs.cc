// The commands that run Python.
#include "cli/console/command.h"
#include "cli/launch/python.h"
#include "cli/launch/trace.h"

namespace branchseed::cli {
namespace {

int explore(const Arguments& arguments) {
  run_python_module(arguments.program, "branchseed.explore", arguments.rest);
}

int extend(const Arguments& arguments) {
  run_python_module(arguments.program, "branchseed.extend", arguments.rest);
}

int pynguin(const Arguments& arguments) {
  run_python_module(arguments.program, "branchseed.pynguin", arguments.rest);
}

}  // namespace

Command trace_command() {
  return {.name = "trace",
          .summary = "Run a Python command, and record operands at its branches",
          .options = {source_option(),
                      store_option(),
                      {"--context", "NAME", "A label for what this run records"},
                      {"--secrets", "LIST",
                       "Names whose values are not recorded: pin,ssn or +pin,-token or none"}},
          .footer = "The command follows the options: branchseed trace -- python -m pytest",
          .passes = Passes::kAfterOptions,
          .run = run_trace};
}

Command extend_command() {
  return {.name = "extend",
          .summary = "Write tests for the branches that a suite misses",
          .passes = Passes::kAll,
          .run = extend};
}

Command explore_command() {
  return {.name = "explore",
          .summary = "Generate a pytest file for a module",
          .passes = Passes::kAll,
          .run = explore};
}

Command pynguin_command() {
  return {.name = "pynguin",
          .summary = "Run Pynguin with its own arguments, seeded per branch",
          .passes = Passes::kAll,
          .run = pynguin};
}

}  // namespace branchseed::cli
