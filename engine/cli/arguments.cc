#include "engine/cli/arguments.h"

#include <CLI/CLI.hpp>
#include <charconv>

namespace branchseed::cli {
namespace {

using Words = std::vector<std::string>;

// Values are read as text and checked here, where a mistake can be answered with what to do.
struct Choices {
  std::string outcome = "true";
  std::string pool = "branch";
  std::string k = std::to_string(SeedQuery().k);
};

class Grammar {
 public:
  Grammar(Arguments& arguments, Choices& choices) : arguments_(arguments) {
    app_.set_version_flag("--version", "branchseed " BRANCHSEED_VERSION, "Print the version");
    app_.set_help_flag("-h,--help", "Print this help");
    app_.footer("`branchseed COMMAND --help` lists a command's options.");
    app_.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app_.get_formatter()->column_width(26);
    app_.require_subcommand(0, 1)->allow_extras()->group("Commands");
    app_.option_defaults()->take_last();

    add_json(add(Command::kIndex, "index", "Index the source, and name what could not be read"));

    CLI::App* branches =
        add(Command::kBranches, "branches", "List branches with their pool choice");
    branches->add_option("FILE", arguments.subject, "List only this file's")->type_name("");
    add_json(branches);

    CLI::App* seeds = add(Command::kSeeds, "seeds", "Serve ranked inputs that take a branch");
    seeds->add_option("TARGET", arguments.subject, "FILE:LINE, FILE:LINE:COLUMN or a branch id")
        ->type_name("");
    seeds->add_option("--outcome", choices.outcome, "The outcome to take (default: true)")
        ->type_name("true|false");
    seeds->add_option("-k", choices.k, "The most seeds to serve (default: " + choices.k + ")")
        ->type_name("N");
    seeds->add_option("--entry", arguments.query.entry, "Whose inputs (default: the branch's own)")
        ->type_name("FUNCTION");
    seeds->add_option("--pool", choices.pool, "The branch's pools (default), or the baseline")
        ->type_name("branch|global");
    add_json(seeds);

    add(Command::kTrace, "trace", "Run a Python command, and record operands at its branches")
        ->footer("The command follows the options: branchseed trace -- python -m pytest")
        ->add_option("--context", arguments.context, "A label for what this run records")
        ->type_name("NAME");

    app_.add_subcommand("explore", "Generate a pytest file for a module");
  }

  CLI::App& app() { return app_; }

 private:
  CLI::App* add(Command command, const std::string& name, const std::string& description) {
    CLI::App* added = app_.add_subcommand(name, description)->footer("");
    added->callback([this, command] { arguments_.command = command; });
    added->add_option("--source", arguments_.source, "A folder or a file (default: .)")
        ->type_name("PATH");
    added->add_option("--store", arguments_.store, "For the index and logs (default: .branchseed)")
        ->type_name("DIR");
    return added;
  }

  void add_json(CLI::App* command) {
    command->add_flag("--json", arguments_.json, "Print one JSON document");
  }

  Arguments& arguments_;
  CLI::App app_{"Finds inputs that take a branch of Python code.", "branchseed"};
};

// "index, branches or seeds".
std::string command_names(CLI::App& app) {
  const std::vector<CLI::App*> commands = app.get_subcommands({});
  std::string names;
  for (const CLI::App* command : commands) {
    if (!names.empty()) names += command == commands.back() ? " or " : ", ";
    names += command->get_name();
  }
  return names;
}

void check_command(CLI::App& app, const Words& words) {
  if (words.empty()) throw UsageError("Name a command: " + command_names(app) + ".");
  const std::string& first = words.front();
  if (first == "-h" || first == "--help" || first == "--version") return;
  if (first.starts_with('-')) {
    throw UsageError("Put a command before '" + first + "': " + command_names(app) + ".");
  }
  if (app.get_subcommands([&](CLI::App* command) { return command->check_name(first); }).empty()) {
    throw UsageError("There is no command '" + first + "'; use " + command_names(app) + ".");
  }
}

// The traced command starts after "--", or else at the first word that is not for `trace`.
Words take_traced_command(CLI::App& trace, Words& words) {
  auto at = words.begin() + 1;
  while (at != words.end() && at->starts_with('-') && *at != "--") {
    const CLI::Option* option = trace.get_option_no_throw(*at++);
    if (option && option->get_expected_min() > 0 && at != words.end() && *at != "--") ++at;
  }
  Words command(at != words.end() && *at == "--" ? at + 1 : at, words.end());
  words.erase(at, words.end());
  return command;
}

void check_leftovers(const CLI::App& app, const std::string& command) {
  for (const std::string& word : app.remaining(true)) {
    if (word == "--") continue;
    const std::string what = word.starts_with('-') ? "has no option" : "has no use for";
    throw UsageError("`" + command + "` " + what + " '" + word + "'; see `branchseed " + command +
                     " --help`.");
  }
}

bool is_first(const std::string& option, const std::string& given, const std::string& first,
              const std::string& second) {
  const std::string word = CLI::detail::to_lower(given);
  if (word == first || word == second) return word == first;
  throw UsageError(option + " cannot be '" + given + "'; use " + first + " or " + second + ".");
}

void read_query(const Choices& choices, Arguments& arguments) {
  if (arguments.subject.empty()) {
    throw UsageError("Name a branch: give FILE:LINE, FILE:LINE:COLUMN or a branch id.");
  }
  arguments.outcome = is_first("--outcome", choices.outcome, "true", "false");
  arguments.query.global = !is_first("--pool", choices.pool, "branch", "global");
  const char* end = choices.k.data() + choices.k.size();
  std::uint32_t k = 0;
  if (std::from_chars(choices.k.data(), end, k).ptr != end || k == 0) {
    throw UsageError("-k cannot be '" + choices.k + "'; give a number of seeds, such as 3.");
  }
  arguments.query.k = k;
}

}  // namespace

Arguments parse_arguments(Words words) {
  Arguments arguments;
  Choices choices;
  Grammar grammar(arguments, choices);
  CLI::App& app = grammar.app();
  check_command(app, words);
  const std::string command = words.front();
  if (command == "explore") {
    return {.command = Command::kExplore, .rest = Words(words.begin() + 1, words.end())};
  }
  if (command == "trace") arguments.rest = take_traced_command(*app.get_subcommand(command), words);

  try {
    app.parse(Words(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    return {.text = app.help()};
  } catch (const CLI::CallForVersion& version) {
    return {.text = std::string(version.what()) + '\n'};
  } catch (const CLI::ParseError& error) {
    const bool lacks_value = dynamic_cast<const CLI::ArgumentMismatch*>(&error) != nullptr;
    throw UsageError((lacks_value ? words.back() + " needs a value" : error.what()) +
                     "; see `branchseed " + command + " --help`.");
  }
  check_leftovers(app, command);
  if (arguments.command == Command::kSeeds) read_query(choices, arguments);
  if (arguments.command == Command::kTrace && arguments.rest.empty()) {
    throw UsageError("Name a command to run, as in `branchseed trace -- python -m pytest`.");
  }
  return arguments;
}

}  // namespace branchseed::cli
