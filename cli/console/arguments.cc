#include "cli/console/arguments.h"

#include <CLI/CLI.hpp>

namespace branchseed::cli {
namespace {

using Words = std::vector<std::string>;

void declare(const Option& option, CLI::App& command, Arguments& arguments) {
  const std::string key = option.names.substr(option.names.rfind(',') + 1);
  if (option.value.empty() && option.names.starts_with('-')) {
    command.add_flag_callback(
        option.names, [&arguments, key] { arguments.given[key]; }, option.help);
    return;
  }
  const auto keep = [&arguments, key](const Words& values) {
    arguments.given[key] = values;
    return true;
  };
  CLI::Option* added = command.add_option(option.names, keep, option.help)->type_name(option.value);
  if (!option.repeats) return;
  added->take_all();
  if (added->get_positional()) added->expected(-1)->allow_extra_args();
}

// Only the command that was called gets its options.
void declare(const std::vector<Command>& commands, Call& call, CLI::App& app) {
  app.set_version_flag("--version", "branchseed " BRANCHSEED_VERSION, "Print the version");
  app.set_help_flag("-h,--help", "Print this help");
  app.footer("`branchseed COMMAND --help` lists a command's options.");
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->column_width(26);
  app.require_subcommand(0, 1)->allow_extras()->group("Commands");
  app.option_defaults()->take_last();
  for (const Command& command : commands) {
    CLI::App* added = app.add_subcommand(command.name, command.summary)->footer(command.footer);
    if (&command != call.command) continue;
    for (const Option& option : command.options) declare(option, *added, call.arguments);
  }
}

// Null if the first word asks for the program's help or version.
const Command* find_command(const std::vector<Command>& commands, const Words& words) {
  Words names;
  for (const Command& command : commands) {
    if (!words.empty() && words.front() == command.name) return &command;
    names.push_back(command.name);
  }
  if (words.empty()) throw UsageError("Name a command: " + one_of(names) + ".");
  const std::string& first = words.front();
  if (first == "-h" || first == "--help" || first == "--version") return nullptr;
  if (first.starts_with('-')) {
    throw UsageError("Put a command before '" + first + "': " + one_of(names) + ".");
  }
  throw UsageError("There is no command '" + first + "'; use " + one_of(names) + ".");
}

// What is passed on starts after "--", or else at the first word that is not for the command.
Words take_rest(CLI::App& command, Words& words) {
  auto at = words.begin() + 1;
  while (at != words.end() && at->starts_with('-') && *at != "--") {
    const CLI::Option* option = command.get_option_no_throw(*at++);
    if (option && option->get_expected_min() > 0 && at != words.end() && *at != "--") ++at;
  }
  Words rest(at != words.end() && *at == "--" ? at + 1 : at, words.end());
  words.erase(at, words.end());
  return rest;
}

void check_leftovers(const CLI::App& app, const std::string& command) {
  for (const std::string& word : app.remaining(true)) {
    if (word == "--") continue;
    const std::string what = word.starts_with('-') ? "has no option" : "has no use for";
    throw UsageError("`" + command + "` " + what + " '" + word + "'; see `branchseed " + command +
                     " --help`.");
  }
}

}  // namespace

Call parse_arguments(const std::vector<Command>& commands, Words words) {
  Call call{.command = find_command(commands, words)};
  const Passes passes = call.command ? call.command->passes : Passes::kNone;
  if (passes == Passes::kAll) {
    call.arguments.rest.assign(words.begin() + 1, words.end());
    return call;
  }
  if (!call.command) words.resize(1);

  CLI::App app("Finds inputs that take a branch of Python code.", "branchseed");
  declare(commands, call, app);
  const std::string name = words.front();
  if (passes == Passes::kAfterOptions) {
    call.arguments.rest = take_rest(*app.get_subcommand(name), words);
  }
  try {
    app.parse(Words(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    return {.text = app.help()};
  } catch (const CLI::CallForVersion& version) {
    return {.text = std::string(version.what()) + '\n'};
  } catch (const CLI::ParseError& error) {
    const bool lacks_value = dynamic_cast<const CLI::ArgumentMismatch*>(&error) != nullptr;
    throw UsageError((lacks_value ? words.back() + " needs a value" : error.what()) +
                     "; see `branchseed " + name + " --help`.");
  }
  check_leftovers(app, name);
  return call;
}

}  // namespace branchseed::cli
