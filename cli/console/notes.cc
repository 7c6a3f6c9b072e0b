#include "cli/console/notes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "value/printable.h"

namespace branchseed::cli {
namespace {

using namespace inspection;

// For the brief form.
constexpr std::size_t kBriefRecords = 2;
constexpr std::size_t kBriefValue = 60;
constexpr std::size_t kListedContexts = 5;
constexpr std::size_t kQuotedCondition = 60;
// Below this width, an outcome's rows are not indented further.
constexpr std::size_t kNestingWidth = 60;
constexpr std::size_t kLabelWidth = 7;

constexpr const char* kStale = "stale: only code that has changed since took it";

std::string condition_of(const BranchInfo& info) {
  if (info.kind == "for") return "for ... in " + info.text;
  return info.kind == "except" && info.text != "except" ? "except " + info.text : info.text;
}

// What `for` and `except` mean by an outcome is not obvious.
std::string_view gloss(const BranchInfo& info, bool outcome) {
  if (info.kind == "for") return outcome ? " (an item)" : " (no item left)";
  if (info.kind == "except") return outcome ? " (caught)" : " (nothing raised)";
  return "";
}

std::string joined(const NamedValues& values, std::string_view between, std::size_t length) {
  std::string out;
  for (const auto& [name, value] : values) {
    out += fmt::format("{}{}{}{}", out.empty() ? "" : ", ", name, between, clipped(value, length));
  }
  return out;
}

std::string what_lies_behind(const OutcomeView& view) {
  if (view.behind == 0) return "";
  return fmt::format("; {} more outcome{} behind it", view.behind,
                     view.behind == 1 ? " lies" : "s lie");
}

const char* why_exempt(pools::Exemption exemption) {
  if (exemption == pools::Exemption::kConstant) return "not a goal: the operand is a constant";
  return exemption == pools::Exemption::kFixed ? "not a goal: the interpreter decides"
                                               : "not a goal: a pragma exempts it";
}

}  // namespace

std::string explain(const FileView& file, const BranchView& branch, bool outcome) {
  switch (branch.status(outcome)) {
    case Status::kTaken:
      return "taken";
    case Status::kImpossible:
      return "no run can take it";
    case Status::kExempt:
      return why_exempt(branch.outcomes[outcome].exemption);
    case Status::kMissed:
      return fmt::format("reached, but always {}{}", !outcome, gloss(branch.info, !outcome));
    case Status::kInterrupted:
      return "never reached, though no branch blocks the way: something before it raised, or had "
             "no items";
    case Status::kUnreached:
      return "never reached, like every branch of its function";
    case Status::kBlocked:
      break;
  }
  const cfg::Outcome blocker = *branch.approach.blocker;
  const BranchInfo& info = file.branches[blocker.branch].info;
  const bool is_call = file.branches[blocker.branch].scope != branch.scope;
  return fmt::format("never reached: {}{} ({}:{}){} was never {}{}",
                     is_call ? "its function is called behind " : "",
                     clipped(condition_of(info), kQuotedCondition), info.line, info.column,
                     is_call ? ", which" : "", blocker.value, gloss(info, blocker.value));
}

Phrase Notes::lead(std::size_t depth, std::string_view label, const char* style) const {
  const std::size_t nested = terminal_.width() >= kNestingWidth ? kLabelWidth : 1;
  return {{std::string(indent_ + 2 + depth * nested, ' ')},
          {fmt::format("{:<{}}", label, depth == 0 ? kLabelWidth : 4), style}};
}

void Notes::row(std::size_t depth, std::string_view label, const std::string& text,
                const char* style) {
  terminal_.line(lead(depth, label, style::kFaint), {{text, style}});
}

void Notes::pools(const BranchView& branch, bool in_detail) {
  row(0, "pool", branch.info.pool + ": " + branch.info.reason);
  if (in_detail && !branch.static_pool.empty()) {
    row(0, "static", fmt::format("{}", fmt::join(branch.static_pool, ", ")));
  }
  const bool has_records =
      !branch.outcomes[true].records.empty() || !branch.outcomes[false].records.empty();
  const bool records_operands = branch.info.pool == "dynamic" || branch.info.pool == "both";
  if (in_detail && branch.approach.status == Status::kMissed && !has_records && !records_operands) {
    row(0, "saw", "only outcomes: this pool records no values", style::kFaint);
  }
  if (!branch.withheld.empty()) {
    row(0, "secret", fmt::format("{} went unrecorded", fmt::join(branch.withheld, ", ")));
  }
}

void Notes::records(std::size_t depth, const OutcomeView& outcome, bool in_detail) {
  const std::size_t length = in_detail ? SIZE_MAX : kBriefValue;
  std::vector<std::string> rows;
  for (const Record& record : outcome.records) {
    NamedValues arguments = record.arguments;
    std::erase_if(arguments, [&](const auto& argument) {
      return std::ranges::find(record.operands, argument) != record.operands.end();
    });
    std::string text = joined(record.operands, " = ", length);
    if (!arguments.empty()) {
      text += (text.empty() ? "a call with " : "; called with ") + joined(arguments, "=", length);
    }
    if (in_detail && !inspection_.context && !record.context.empty())
      text += "  [" + record.context + ']';
    if (std::ranges::find(rows, text) == rows.end()) rows.push_back(std::move(text));
  }
  const std::size_t shown = in_detail ? rows.size() : std::min(rows.size(), kBriefRecords);
  for (std::size_t i = 0; i < shown; ++i) {
    const bool is_cut = i + 1 == shown && shown < rows.size();
    terminal_.line(
        lead(depth, i == 0 ? "saw" : "", style::kFaint),
        {{rows[i]},
         {is_cut ? fmt::format(" (and {} more)", rows.size() - shown) : "", style::kFaint}});
  }
}

void Notes::seeds(std::size_t depth, const OutcomeView& outcome, bool in_detail) {
  if (outcome.searched && outcome.suggestions.empty() && !outcome.taken) {
    row(depth, "", "no seed: " + outcome.reason, style::kFaint);
  }
  const Phrase margin = lead(depth, "", "");
  const std::size_t room = terminal_.width() - width_of(margin[0].text + margin[1].text);
  for (const Suggestion& suggestion : outcome.suggestions) {
    std::string_view label = "try";
    for (const std::string& statement : suggestion.statements(in_detail)) {
      for (const std::string& part : fold_statement(printable(statement), room)) {
        row(depth, std::exchange(label, ""), part, outcome.taken ? "" : style::kStrong);
      }
    }
    const Seed& seed = suggestion.seed;
    if (in_detail || (!seed.checked && !outcome.taken)) {
      row(depth, "", (seed.checked ? "checked: " : "not checked: ") + seed.why, style::kFaint);
    } else if (!seed.checked) {
      row(depth, "", "not checked", style::kFaint);
    }
    if (seed.ending == "crashes") row(depth, "", "the call then crashes", style::kFaint);
  }
}

void Notes::outcome(const BranchView& branch, bool value, bool in_detail) {
  const OutcomeView& view = branch.outcomes[value];
  const char* style = !view.possible ? style::kFaint : view.taken ? style::kGood : style::kBad;
  Phrase body{{view.is_open() ? "never taken" : explain(file_, branch, value), style},
              {std::string(gloss(branch.info, value))}};
  if (branch.status(value) == Status::kMissed) {
    body.push_back({": " + explain(file_, branch, value) + what_lies_behind(view)});
  }
  std::vector<std::string> names;
  for (const std::uint32_t context : view.contexts) {
    if (!inspection_.contexts[context].empty()) names.push_back(inspection_.contexts[context]);
  }
  if (in_detail && !names.empty()) {
    const std::size_t more = names.size() - std::min(names.size(), kListedContexts);
    names.resize(names.size() - more);
    body.push_back(
        {fmt::format("{} {}{}", inspection_.context ? "; of all contexts, in" : " in",
                     fmt::join(names, ", "), more > 0 ? fmt::format(" and {} more", more) : "")});
  }
  terminal_.line(lead(0, value ? "true" : "false", style), body);
  if (view.stale) row(1, "", kStale, style::kFaint);
  records(1, view, in_detail);
  seeds(1, view, in_detail);
}

void Notes::branch(cfg::BranchIndex index, bool in_detail) {
  const BranchView& branch = file_.branches[index];
  const BranchInfo& info = branch.info;
  terminal_.line(
      {{std::string(indent_, ' ')}, {"> ", style::kFaint}},
      {{condition_of(info), style::kStrong},
       {fmt::format("  ({}:{}{})", info.line, info.column, in_detail ? ", " + info.id : ""),
        style::kFaint}});
  pools(branch, in_detail);
  const bool open_outcome = branch.outcomes[true].is_open();
  if (inspection_.is_recorded && branch.approach.status != Status::kMissed &&
      branch.outcomes[open_outcome].is_open()) {
    row(0, "why", explain(file_, branch, open_outcome));
  }
  for (const bool value : {true, false}) outcome(branch, value, in_detail);
}

void Notes::goal(cfg::BranchIndex index, bool outcome) {
  const BranchView& branch = file_.branches[index];
  const BranchInfo& info = branch.info;
  const OutcomeView& view = branch.outcomes[outcome];
  terminal_.line({}, {{fmt::format("{}:{}:{}", info.file, info.line, info.column), style::kStrong},
                      {" in " + info.function, style::kFaint}});
  terminal_.line(
      lead(0, "never", style::kBad),
      {{fmt::format("{}{}: ", outcome, gloss(info, outcome)), style::kBad}, {condition_of(info)}});
  row(0, "why", explain(file_, branch, outcome) + what_lies_behind(view));
  if (view.stale) row(0, "", kStale, style::kFaint);
  // The values with which runs went the wrong way, here or at the blocker.
  const cfg::Outcome missing = branch.approach.blocker.value_or(cfg::Outcome{index, outcome});
  records(0, file_.branches[missing.branch].outcomes[!missing.value], false);
  seeds(0, view, false);
}

}  // namespace branchseed::cli
