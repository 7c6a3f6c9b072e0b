#include "cli/console/listing.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "cli/console/notes.h"
#include "cli/console/text.h"
#include "features/inspection/diagnosis.h"

namespace branchseed::cli {
namespace {

using namespace inspection;

constexpr std::uint32_t kLinesAround = 3;
constexpr std::size_t kRoomyWidth = 72;

// Never 100 unless all were taken.
std::size_t percent(const Tally& tally) { return 100 * tally.taken / tally.possible; }

Styled mark_of(const Tally& tally) {
  if (tally.possible == 0) return {" "};
  if (tally.taken == tally.possible) return {"+", style::kGood};
  return tally.taken == 0 ? Styled{"!", style::kBad} : Styled{"~", style::kPartial};
}

std::string subject_of(const Inspection& inspection) {
  if (inspection.files.size() != 1) return fmt::format("{} files", inspection.files.size());
  const FileView& file = inspection.files.front();
  const Focus& focus = file.focus;
  std::string subject = file.file;
  if (focus.is_decision)
    subject += fmt::format(":{}", file.branches[focus.branches.front()].info.line);
  if (focus.scope && !file.drawings.empty()) subject += " in " + file.drawings.front().function;
  return subject;
}

void put_heading(const Inspection& inspection, Terminal& terminal) {
  const std::string context = inspection.context ? " in context '" + *inspection.context + "'" : "";
  const Tally tally = inspection.tally();
  terminal.line({}, {{subject_of(inspection), style::kStrong}, {": " + as_text(tally) + context}});
  const auto remark = [&](const std::string& text, const char* style) {
    terminal.line({}, {{text, style}});
  };
  if (tally.stale > 0) {
    remark("Set aside as stale: " + counted(tally.stale, "outcome") +
               " taken by code that has changed since; trace again.",
           style::kPartial);
  } else if (!inspection.is_recorded && tally.possible > 0) {
    remark("No run of this code is recorded; see `branchseed trace --help`.", style::kFaint);
  }
  if (tally.presumed > 0) {
    remark("Unverified: " + counted(tally.presumed, "outcome") +
               " from logs that do not say which code ran; trace again.",
           style::kPartial);
  }
  terminal.line();
}

Phrase coloured(const FileView& file, const SourceLine& line) {
  constexpr std::array<const char*, 6> kSyntaxStyles{"", "35", "36", "36", style::kFaint, "1;34"};
  Phrase phrase;
  for (const Piece& piece : line) {
    phrase.push_back({piece.text, kSyntaxStyles[static_cast<std::size_t>(piece.syntax)]});
    if (!piece.branch) continue;
    Tally tally;
    tally.add(file.branches[*piece.branch]);
    if (tally.possible > 0) phrase.back().style = "4;" + mark_of(tally).style;
  }
  return phrase;
}

// For a decision: its function's `def`, and the lines around it and around what blocks it.
std::set<std::uint32_t> lines_shown(const FileView& file, const std::set<cfg::BranchIndex>& noted) {
  const Focus& focus = file.focus;
  std::set<std::uint32_t> lines;
  const auto add = [&](std::uint32_t from, std::uint32_t to) {
    for (; from <= to && from <= file.lines.size(); ++from) lines.insert(from);
  };
  if (!focus.is_decision) {
    add(focus.first_line, focus.last_line);
  } else if (!file.drawings.empty()) {
    const std::uint32_t definition = file.drawings.front().nodes.front().line;
    add(definition, definition);
  }
  for (const cfg::BranchIndex index : noted) {
    const BranchInfo& info = file.branches[index].info;
    add(info.line, info.end_line);  // What blocks a call lies in another function.
    add(std::max(info.line - std::min(info.line, kLinesAround), focus.first_line),
        std::min(info.end_line + kLinesAround, focus.last_line));
  }
  return lines;
}

}  // namespace

std::string as_text(const Tally& tally) {
  if (tally.possible == 0) return "no branches to take";
  return fmt::format("{} of {} taken ({}%)", tally.taken, counted(tally.possible, "outcome"),
                     percent(tally));
}

void list_files(const Inspection& inspection, Terminal& terminal) {
  put_heading(inspection, terminal);
  const std::size_t digits = std::to_string(inspection.tally().possible).size();
  for (const FileView& file : inspection.files) {
    const Tally tally = file.tally();
    if (tally.possible == 0) continue;
    terminal.line(
        {mark_of(tally),
         {fmt::format(" {:>3}% {:>{}}/{:<{}} ", percent(tally), tally.taken, digits, tally.possible,
                      digits)}},
        {{file.file},
         {tally.stale > 0 ? fmt::format("  ({} stale)", tally.stale) : "", style::kFaint}});
  }
}

void list_source(const Inspection& inspection, Terminal& terminal) {
  const FileView& file = inspection.files.front();
  const Focus& focus = file.focus;
  put_heading(inspection, terminal);

  std::set<cfg::BranchIndex> noted(focus.branches.begin(), focus.branches.end());
  for (const cfg::BranchIndex index : focus.branches) {
    if (const auto blocker = file.branches[index].approach.blocker) noted.insert(blocker->branch);
  }
  std::map<std::uint32_t, Tally> tallies;
  for (const BranchView& branch : file.branches) tallies[branch.info.line].add(branch);
  std::multimap<std::uint32_t, cfg::BranchIndex> notes;
  for (const cfg::BranchIndex index : noted)
    notes.emplace(file.branches[index].info.end_line, index);

  const std::size_t digits = std::to_string(file.lines.size()).size();
  const Styled bar{"| ", style::kFaint};
  Notes writer(inspection, file, terminal, terminal.width() >= kRoomyWidth ? digits + 5 : 0);
  std::uint32_t previous = 0;
  for (const std::uint32_t number : lines_shown(file, noted)) {
    if (previous != 0 && number != previous + 1) terminal.line({{"...", style::kFaint}});
    previous = number;
    terminal.line(
        {mark_of(tallies[number]), {fmt::format(" {:>{}} ", number, digits), style::kFaint}, bar},
        coloured(file, file.lines[number - 1]), {{std::string(digits + 3, ' ')}, bar});
    for (auto [note, end] = notes.equal_range(number); note != end; ++note) {
      const bool is_asked = std::ranges::binary_search(focus.branches, note->second);
      writer.branch(note->second, focus.is_decision && is_asked);
    }
  }
}

void list_uncovered(const Inspection& inspection, Terminal& terminal) {
  const std::vector<GoalRef> goals = open_goals(inspection);
  put_heading(inspection, terminal);
  if (goals.empty()) terminal.line({}, {{"Nothing is left to take."}});
  for (const GoalRef& goal : goals) {
    if (&goal != goals.data()) terminal.line();
    Notes(inspection, inspection.files[goal.file], terminal, 0).goal(goal.branch, goal.outcome);
  }
}

}  // namespace branchseed::cli
