// `contexts`: lists the contexts, or tells what one executed and what to try next in it.
#include "features/contexts/contexts.h"

#include <fmt/format.h>

#include "cli/console/command.h"
#include "cli/console/json.h"
#include "value/printable.h"
#include "value/value.h"

namespace branchseed::cli {
namespace {

std::string as_table(const std::vector<ContextInfo>& contexts) {
  if (contexts.empty()) return "No contexts; record one with `branchseed trace --context NAME`.\n";
  std::string out = "  Lines  Branches  Observations  Context\n";
  for (const ContextInfo& each : contexts) {
    out += fmt::format("{:>7}  {:>8}  {:>12}  {}\n", each.lines, each.branches, each.observations,
                       printable(each.name));
  }
  return out;
}

// "3-5, 9".
std::string as_ranges(const std::vector<std::uint32_t>& lines) {
  std::string out;
  for (std::size_t first = 0, last = 0; first < lines.size(); first = ++last) {
    while (last + 1 < lines.size() && lines[last + 1] == lines[last] + 1) ++last;
    out += fmt::format("{}{}", first > 0 ? ", " : "", lines[first]);
    if (last > first) out += fmt::format("-{}", lines[last]);
  }
  return out;
}

std::string as_paragraph(const ContextGoal& aimed) {
  const BranchInfo& branch = aimed.goal.branch;
  std::string out = printable(fmt::format("  {}:{}  {} for {}", branch.file, branch.line,
                                          aimed.goal.outcome, branch.text)) +
                    '\n';
  if (aimed.reply.seeds.empty()) out += "    No seeds: " + printable(aimed.reply.reason) + '\n';
  for (const Seed& seed : aimed.reply.seeds) {
    std::string code;
    // A block cannot share a line.
    const std::string_view separator = seed.surroundings.empty() ? "; " : "\n    ";
    for (const auto* lines : {&seed.imports, &seed.code}) {
      for (const std::string& line : *lines)
        code.append(code.empty() ? "" : separator) += printable(line);
    }
    out += fmt::format("    {}{}\n", code, seed.checked ? "" : "  # not checked");
  }
  return out;
}

std::string as_page(const ContextReport& report) {
  std::string out = report.files.empty() ? "No lines of the source as it is now.\n" : "Lines:\n";
  for (const ExecutedFile& each : report.files) {
    out += fmt::format("  {}: {}\n", printable(each.file), as_ranges(each.lines));
  }
  out += report.strings.empty() ? "\nNo strings.\n" : "\nStrings:\n";
  for (const ContextString& each : report.strings) {
    out += fmt::format("  {:<8}  {}{}\n", each.kind,
                       printable(to_source(Value::str(each.text)).value_or("")),
                       each.origin == "dynamic" ? "  (recorded)" : "");
  }
  if (!report.goals.empty()) out += "\nNot taken in this context:\n";
  for (const ContextGoal& each : report.goals) out += as_paragraph(each);
  return out;
}

int contexts(const Arguments& arguments) {
  const std::string name = arguments.text("NAME");
  ContextQuery query;
  query.k = arguments.count("-k", query.k, "seeds, such as 3");
  query.most_goals = arguments.count("--goals", query.most_goals, "goals, such as 20");
  return answer(arguments, [&](Engine& engine) {
    if (name.empty()) {
      const std::vector<ContextInfo> all = list_contexts(engine);
      return arguments.json() ? as_json(all) : as_table(all);
    }
    if (!has_context(engine, name)) {
      throw UsageError("Nothing was recorded under the context '" + printable(name) +
                       "'; `branchseed contexts` lists the names.");
    }
    const ContextReport report{name, context_lines(engine, name), context_strings(engine, name),
                               context_seeds(engine, name, query)};
    return arguments.json() ? as_json(report) : as_page(report);
  });
}

}  // namespace

Command contexts_command() {
  const ContextQuery usual;
  return {
      .name = "contexts",
      .summary = "List contexts, or the lines, strings and seeds of one",
      .options = {{"NAME", "", "The context to tell about"},
                  source_option(),
                  store_option(),
                  {"-k", "N", fmt::format("The most seeds for each goal (default: {})", usual.k)},
                  {"--goals", "N", fmt::format("The most goals (default: {})", usual.most_goals)},
                  json_option()},
      .run = contexts};
}

}  // namespace branchseed::cli
