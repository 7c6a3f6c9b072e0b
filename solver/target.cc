#include "solver/target.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "cfg/identity.h"
#include "value/printable.h"

namespace branchseed {
namespace {

using Numbers = std::set<std::uint32_t>;

[[noreturn]] void refuse(const std::string& message) { throw UsageError(printable(message)); }

// Takes ":NUMBER" off the end.
std::optional<std::uint32_t> take_number(std::string_view& text) {
  const std::size_t colon = text.find_last_not_of("0123456789");
  if (colon == std::string_view::npos || text[colon] != ':') return {};
  std::uint32_t number = 0;
  const auto read = std::from_chars(text.data() + colon + 1, text.data() + text.size(), number);
  if (read.ec != std::errc()) return {};
  text = text.substr(0, colon);
  return number;
}

// "line 3", "line 3 or 8", "line 3, 5 or 8".
std::string choice_of(std::string noun, const Numbers& numbers) {
  std::size_t left = numbers.size();
  for (const std::uint32_t number : numbers) {
    noun += ' ' + std::to_string(number);
    if (--left > 0) noun += left == 1 ? " or" : ",";
  }
  return noun;
}

std::uint32_t line_of(const SourceFile& file, std::uint32_t offset) {
  return file.source.module->position(offset).line;
}

bool spans_line(const SourceFile& file, ir::Span span, std::uint32_t line) {
  return line_of(file, span.begin) <= line && line <= line_of(file, span.end - 1);
}

[[noreturn]] void refuse_line(const SourceFile& file, const TargetName& name) {
  const std::string place = name.file + ':' + std::to_string(name.line);
  for (const ir::Problem& problem : file.source.module->problems) {
    if (problem.line != name.line && !file.graphs.decisions.empty()) continue;
    const std::string what = problem.line ? "line " + std::to_string(problem.line) : "the file";
    refuse(place + " has no decision that could be read, so mend " + what + ": " + problem.message);
  }
  if (file.graphs.decisions.empty()) refuse(name.file + " has no decisions; try another file.");
  Numbers lines;
  for (const cfg::Decision& decision : file.graphs.decisions) {
    lines.insert(line_of(file, decision.header.begin));
  }
  const auto after = lines.upper_bound(name.line);
  const Numbers nearest(after == lines.begin() ? after : std::prev(after),
                        after == lines.end() ? after : std::next(after));
  refuse(place + " has no decision; try the nearest, on " + choice_of("line", nearest) + ".");
}

// Decisions are in source order, with an enclosing one first.
cfg::DecisionIndex decision_at(const SourceFile& file, const TargetName& name) {
  const std::vector<cfg::Decision>& decisions = file.graphs.decisions;
  for (cfg::DecisionIndex index = 0; index < decisions.size(); ++index) {
    if (spans_line(file, decisions[index].header, name.line)) return index;
  }
  refuse_line(file, name);
}

// The innermost branch that covers the column.
cfg::BranchIndex branch_at(const SourceFile& file, const TargetName& name) {
  const std::vector<cfg::Branch>& branches = file.graphs.branches;
  const std::pair wanted{name.line, *name.column};
  std::optional<cfg::BranchIndex> found;
  Numbers columns;
  for (cfg::BranchIndex index = 0; index < branches.size(); ++index) {
    if (!spans_line(file, branches[index].span, name.line)) continue;
    const ir::Position begin = file.source.module->position(branches[index].span.begin);
    const ir::Position end = file.source.module->position(branches[index].span.end);
    if (begin.line == name.line) columns.insert(begin.column);
    if (std::pair(begin.line, begin.column) <= wanted && wanted < std::pair(end.line, end.column)) {
      found = index;
    }
  }
  if (found) return *found;
  const std::string place = name.file + ':' + std::to_string(name.line);
  if (columns.empty()) {
    decision_at(file, name);
    refuse("No branch starts on " + place + "; leave the column out for the whole decision.");
  }
  refuse(place + " has no branch at column " + std::to_string(*name.column) + "; try " +
         choice_of("column", columns) + ".");
}

cfg::BranchIndex branch_with(const SourceFile& file, const std::string& id) {
  const std::vector<cfg::Branch>& branches = file.graphs.branches;
  for (cfg::BranchIndex index = 0; index < branches.size(); ++index) {
    if (branches[index].id == id) return index;
  }
  refuse(file.path + " has just changed and lost the branch " + id + "; list its branches again.");
}

}  // namespace

TargetName parse_target(std::string_view text) {
  if (text.size() == cfg::kIdLength &&
      text.find_first_not_of("0123456789abcdef") == std::string_view::npos) {
    return {.id = std::string(text)};
  }
  std::string_view file = text;
  const std::optional<std::uint32_t> last = take_number(file);
  const std::optional<std::uint32_t> before = take_number(file);
  if (!last || file.empty()) {
    refuse("'" + std::string(text) +
           "' names no branch; give FILE:LINE, FILE:LINE:COLUMN or a branch id.");
  }
  if (last == 0U || before == 0U) {
    refuse("'" + std::string(text) + "' has a 0; count lines and columns from 1.");
  }
  if (!before) return {.file = std::string(file), .line = *last};
  return {.file = std::string(file), .line = *before, .column = last};
}

Target find_target(const SourceFile& file, const TargetName& name) {
  if (name.id.empty() && !name.column) return {.file = &file, .decision = decision_at(file, name)};
  const cfg::BranchIndex branch =
      name.id.empty() ? branch_at(file, name) : branch_with(file, name.id);
  return {.file = &file, .decision = file.graphs.branches[branch].decision, .branch = branch};
}

cfg::Outcome single_outcome(const Target& target) {
  if (target.branch) return {*target.branch, target.outcome};
  const cfg::ModuleGraphs& graphs = target.file->graphs;
  const cfg::Decision& decision = graphs.decisions[target.decision];
  if (decision.branches.size() > 1) {
    refuse(target.file->path + ':' + std::to_string(line_of(*target.file, decision.header.begin)) +
           " has " + std::to_string(decision.branches.size()) +
           " branches; name one by its column or its id.");
  }
  const cfg::BranchIndex branch = decision.branches.front();
  return {branch, graphs.branches[branch].concludes[true] == target.outcome};
}

}  // namespace branchseed
