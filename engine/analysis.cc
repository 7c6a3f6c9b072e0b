#include "engine/analysis.h"

#include <set>
#include <utility>

#include "engine/screen.h"
#include "value/printable.h"

namespace branchseed {
namespace {

std::string file_named(const TargetName& name, SourceTree& tree, Index& index) {
  if (name.id.empty()) return tree.named(name.file);
  if (std::optional<std::string> file = index.file_with(name.id)) return std::move(*file);
  throw UsageError("No branch has the id " + name.id +
                   "; an edit to a condition changes its id, so list the branches again.");
}

}  // namespace

Engine::State::State(const std::string& source, const std::string& store_folder)
    : tree(source),
      store(store_folder),
      index(tree, contents, store),
      stamps(tree, contents, store),
      auditor(tree, index, stamps) {}

void Engine::State::look_again() {
  ++look;
  looked = Clock::now();
  contents.look_again();
  index.look_again();
  aims.clear();
  workspace_by_file.clear();
  scan.reset();
}

void Engine::State::review() {
  if (std::exchange(review_look, look) == look) return;
  const Auditor::Review found = auditor.review();
  if (!found.has_changed) return;
  for (const std::string& id : found.outdated) {
    recorded.set_aside(id);
    reported.set_aside(id);
  }
  for (const auto& [path, workspace] : workspaces) workspace->seeder.forget_recorded();
  store.rewind();
}

void Engine::State::read_logs() {
  if (logs_look == look) return;
  review();
  const auto start_over = [&] {
    recorded = reported;
    for (const auto& [path, workspace] : workspaces) workspace->seeder.forget_recorded();
  };
  const auto afresh = [&] {
    auditor.forget_logs();
    start_over();
  };
  const auto judge = [&](const pools::Event& event) { return auditor.holds_in_log(event); };
  std::vector<std::string> problems = store.read_logs(recorded, afresh, judge);
  if (auditor.supersede()) {
    store.rewind();
    problems = store.read_logs(recorded, start_over, judge);
  }
  for (const std::string& problem : problems) warnings.push_back(printable(problem));
  if (screens_recorded) screen->apply(recorded);
  logs_look = look;
}

pools::LogReport Engine::State::report(std::string_view records, std::string_view start) {
  review();
  const auto judge = [&](const pools::Event& event) { return auditor.holds_as_reported(event); };
  if (!store.folder().empty()) pools::read_log(records, reported, start, judge);
  const pools::LogReport result = pools::read_log(records, recorded, start, judge);
  if (screens_recorded) screen->apply_to_generated(recorded, records);
  return result;
}

const SourceTree::Scan& Engine::State::scanned() {
  if (!scan) scan = tree.scan();
  return *scan;
}

std::vector<const Index::Entry*> Engine::State::entries(std::string_view file,
                                                        const Progress& progress) {
  return index.of(file.empty() ? scanned().files : std::vector{tree.named(file)}, progress);
}

std::vector<FileProblem> Engine::State::problems(std::string_view file) {
  std::vector<FileProblem> result;
  if (file.empty()) {
    for (const auto& [folder, error] : scanned().unreadable) {
      result.push_back({tree.relative(folder + '/'), 0, "It cannot be read: " + error + '.'});
      if (result.back().file.empty()) result.back().file = "./";
    }
  }
  for (const Index::Entry* entry : entries(file)) {
    for (const ir::Problem& problem : entry->summary.problems) {
      result.push_back({tree.relative(entry->file), problem.line, printable(problem.message)});
    }
  }
  return result;
}

Workspace& Engine::State::workspace_for(const std::string& file) {
  if (const auto known = workspace_by_file.find(file); known != workspace_by_file.end()) {
    return *known->second;
  }
  const ImportHints hints = import_hints(*contents.parsed(file).module);
  const SearchPath path = search_path(file, hints, tree.folder());
  std::unique_ptr<Workspace>& workspace = workspaces[path];
  if (!workspace || (workspace->look != look && !workspace->project.is_current())) {
    workspace = std::make_unique<Workspace>(tree, contents, path, recorded);
  }
  workspace->look = look;
  workspace_by_file[file] = workspace.get();
  return *workspace;
}

const Aim& Engine::State::aim(std::string_view target) {
  if (const auto known = aims.find(target); known != aims.end()) return known->second;
  const TargetName name = parse_target(target);
  const std::string file = file_named(name, tree, index);
  Workspace& workspace = workspace_for(file);
  const Target found = find_target(workspace.project.open(file), name);
  return aims.emplace(target, Aim{file, &workspace, found}).first->second;
}

pools::Event Engine::State::event_at(std::string_view target, bool outcome) {
  const Aim& found = aim(target);
  const cfg::Outcome taken = single_outcome(found.towards(outcome));
  const SourceFile& file = *found.target.file;
  const cfg::Branch& branch = file.graphs.branches[taken.branch];
  review();
  const std::uint32_t line = file.source.module->position(branch.span.begin).line;
  return {.branch = branch.id, .outcome = taken.value, .stamp = stamps.of(found.file).at(line)};
}

BranchInfo Engine::State::describe(const Index::Entry& entry, const BranchSummary& branch) const {
  const auto is_stale = [&](bool outcome) {
    return !recorded.taken(branch.id, outcome) &&
           !recorded.stale_contexts(branch.id, outcome).empty();
  };
  return {.id = branch.id,
          .file = tree.relative(entry.file),
          .function = branch.function,
          .line = branch.begin.line,
          .column = branch.begin.column,
          .kind = branch.kind,
          .text = branch.text,
          .pool = std::string(name(branch.choice.pool)),
          .observed = recorded.distinct_operands(branch.id),
          .reason = branch.choice.reason,
          .end_line = branch.end.line,
          .end_column = branch.end.column,
          .taken_true = recorded.taken(branch.id, true),
          .taken_false = recorded.taken(branch.id, false),
          .goal_true = branch.is_goal(true),
          .goal_false = branch.is_goal(false),
          .stale_true = is_stale(true),
          .stale_false = is_stale(false)};
}

// A generator reports no outcome that is not a goal, so the way leads on through those.
bool Engine::State::within_reach(const FileSummary& summary, const BranchSummary& branch) const {
  std::set<cfg::BranchIndex> passed;
  for (std::vector pending{&branch}; !pending.empty();) {
    const cfg::Gate& gate = pending.back()->gate;
    pending.pop_back();
    if (gate.open || gate.any_of.empty()) return true;
    for (const cfg::Outcome way : gate.any_of) {
      const BranchSummary& control = summary.branches[way.branch];
      if (recorded.taken(control.id, way.value)) return true;
      const bool is_passable = !control.is_goal(way.value) &&
                               control.exemptions[way.value] != pools::Exemption::kImpossible;
      if (is_passable && passed.insert(way.branch).second) pending.push_back(&control);
    }
  }
  return false;
}

}  // namespace branchseed
