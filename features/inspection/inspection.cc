#include "features/inspection/inspection.h"

#include <algorithm>

#include "engine/analysis.h"
#include "engine/screen.h"
#include "engine/store/upkeep.h"
#include "features/inspection/diagnosis.h"
#include "features/inspection/focus.h"
#include "features/inspection/jobs.h"
#include "features/inspection/records.h"
#include "features/inspection/suggestions.h"
#include "pools/global_pool.h"
#include "pools/static_pool.h"
#include "value/printable.h"

namespace branchseed::inspection {
namespace {

// What the index and the store know, without a parse.
FileView outline(Analysis& analysis, const Index::Entry& entry, const Inspection& whole) {
  FileView view{.file = analysis.tree().relative(entry.file)};
  for (const ir::Problem& problem : entry.summary.problems) {
    view.problems.push_back({view.file, problem.line, printable(problem.message)});
  }
  for (const BranchSummary& summary : entry.summary.branches) {
    view.focus.branches.push_back(static_cast<cfg::BranchIndex>(view.branches.size()));
    BranchView& branch = view.branches.emplace_back(BranchView{analysis.describe(entry, summary)});
    branch.gate = summary.gate;
    branch.withheld = analysis.recorded().withheld(summary.id);
    for (const bool value : {true, false}) {
      OutcomeView& outcome = branch.outcomes[value];
      for (const std::string& context : analysis.recorded().contexts_that_took(summary.id, value)) {
        outcome.contexts.push_back(static_cast<std::uint32_t>(
            std::ranges::lower_bound(whole.contexts, context) - whole.contexts.begin()));
      }
      outcome.taken = whole.context ? analysis.recorded().taken(summary.id, value, *whole.context)
                                    : analysis.recorded().taken(summary.id, value);
      outcome.exemption = summary.exemptions[value];
      outcome.possible =
          summary.is_goal(value) ||
          (outcome.exemption == pools::Exemption::kImpossible && !outcome.contexts.empty());
      const std::vector<std::string> once = analysis.recorded().stale_contexts(summary.id, value);
      outcome.stale =
          outcome.is_open() &&
          (whole.context ? std::ranges::binary_search(once, *whole.context) : !once.empty());
      outcome.presumed =
          outcome.possible && outcome.taken && analysis.auditor().is_presumed(summary.id);
    }
  }
  return view;
}

void add_graphs(const SourceFile& file, FileView& view) {
  diagnose(file, view.branches);
  view.lines = highlight(*file.source.module, file.graphs.branches);
  if (!view.focus.scope) view.focus.last_line = static_cast<std::uint32_t>(view.lines.size());
  for (const cfg::Graph& graph : file.graphs.graphs) {
    const bool is_wanted =
        view.focus.scope ? graph.scope().index == *view.focus.scope : !graph.branches().empty();
    if (is_wanted) view.drawings.push_back(draw(*file.source.module, file.graphs, graph));
  }
}

void add_pools(Project& project, const SourceFile& file, const pools::DynamicPools& values,
               FileView& view) {
  if (view.branches.empty()) return;
  evaluator::Program program(project);
  pools::StaticPools static_pools(program, file);
  for (const cfg::BranchIndex index : view.focus.branches) {
    view.branches[index].static_pool = static_pools.texts_of(file.graphs.branches[index]);
  }
  for (const pools::Constant& constant :
       pools::global_pool(program, file.source, file.graphs, values)) {
    view.global_pool.push_back(*to_source(constant.value));
  }
}

Inspection assemble(Analysis& analysis, const Request& request) {
  Inspection whole{.contexts = analysis.recorded().contexts(), .context = request.context};
  if (request.context && !analysis.recorded().has_context(*request.context)) {
    throw UsageError(no_such_context(*request.context, whole.contexts));
  }
  const Subject subject = find_subject(analysis, request.target, request.any_line);
  const std::vector<const Index::Entry*> entries = analysis.entries_of(subject.file);
  secrets::Screen& screen = analysis.screen();
  if (subject.focus) screen.keep_to(subject.file);
  if (request.depth > Depth::kGraphs) analysis.withhold_secrets();
  for (const std::string& name : whole.contexts)
    whole.masked_contexts.push_back(screen.masked(name));

  std::size_t taken = 0;
  for (const Index::Entry* entry : entries) {
    FileView& view = whole.files.emplace_back(outline(analysis, *entry, whole));
    if (subject.focus) view.focus = *subject.focus;
    for (const BranchView& branch : view.branches) {
      taken += branch.info.taken_true + branch.info.taken_false;
    }
  }
  whole.is_recorded = taken > 0;
  if (request.depth == Depth::kOutcomes) return whole;

  const pools::DynamicPools nothing;
  const pools::DynamicPools& values = request.values ? analysis.recorded() : nothing;
  const Selection selection{whole.contexts, request.context, request.every_context, taken};
  Counter read(request.reading, entries.size());
  in_parallel(entries.size(), [&](std::size_t i) {
    FileView& view = whole.files[i];
    Project project = analysis.new_project(search_path_of(analysis, *entries[i]));
    const std::string failure = failure_of([&] {
      const SourceFile& file = open_indexed(project, *entries[i]);
      add_graphs(file, view);
      if (request.depth == Depth::kGraphs) return;
      add_records(file, values, selection, view.branches);
      add_pools(project, file, values, view);
    });
    if (!failure.empty()) {
      view.problems.push_back({view.file, 0, "It cannot be shown in full: " + failure + '.'});
    }
    read.step();
  });
  if (request.depth != Depth::kGraphs) add_suggestions(analysis, entries, values, request, whole);
  return whole;
}

}  // namespace

std::string_view name(Status status) {
  constexpr std::array<std::string_view, 7> kNames{
      "taken", "missed", "blocked", "interrupted", "unreached", "impossible", "exempt"};
  return kNames[static_cast<std::size_t>(status)];
}

std::vector<std::string> Suggestion::statements(bool standalone) const {
  std::vector<std::string> code = seed.imports;
  // The module comes first, since one that it imports in a cycle may not work the other way round.
  if (standalone && !import.empty()) code.insert(code.begin(), import);
  code.insert(code.end(), seed.code.begin(), seed.code.end());
  return code;
}

std::vector<std::string> Suggestion::script() const {
  std::vector<std::string> code = statements(true);
  code.resize(code.size() - seed.code.size());
  code.insert(code.end(), seed.setup.begin(), seed.setup.end());
  code.push_back(seed.call);
  return code;
}

Status BranchView::status(bool outcome) const {
  const OutcomeView& view = outcomes[outcome];
  if (view.possible) return view.taken ? Status::kTaken : approach.status;
  return view.exemption == pools::Exemption::kImpossible ? Status::kImpossible : Status::kExempt;
}

void Tally::add(const BranchView& branch) {
  for (const OutcomeView& outcome : branch.outcomes) {
    taken += outcome.possible && outcome.taken ? 1 : 0;
    possible += outcome.possible ? 1 : 0;
    stale += outcome.stale ? 1 : 0;
    presumed += outcome.presumed ? 1 : 0;
  }
}

Tally FileView::tally() const {
  Tally sum;
  for (const cfg::BranchIndex index : focus.branches) sum.add(branches[index]);
  return sum;
}

Tally Inspection::tally() const {
  Tally sum;
  for (const FileView& file : files) {
    for (const cfg::BranchIndex index : file.focus.branches) sum.add(file.branches[index]);
  }
  return sum;
}

Inspection inspect(Engine& engine, const Request& request) {
  Inspection result;
  engine.read(Engine::Look::kNow,
              [&](Analysis& analysis) { result = assemble(analysis, request); });
  return result;
}

}  // namespace branchseed::inspection
