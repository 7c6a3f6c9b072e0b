#include "engine/analysis.h"

#include <set>
#include <utility>

#include "engine/screen.h"
#include "value/printable.h"

namespace branchseed {
namespace {

// How long a generator's loop goes on without a look at the disk.
constexpr auto kLookInterval = std::chrono::seconds(1);

}  // namespace

Analysis::Analysis(const std::string& source, const std::string& store)
    : tree_(source),
      store_(store),
      index_(tree_, contents_, store_),
      stamps_(tree_, contents_, store_),
      auditor_(tree_, index_, stamps_) {}

Analysis::~Analysis() = default;

bool Analysis::is_look_due() const { return Clock::now() - looked_ > kLookInterval; }

void Analysis::look_again() {
  ++look_;
  looked_ = Clock::now();
  contents_.look_again();
  index_.look_again();
  aims_.clear();
  workspace_by_file_.clear();
  scan_.reset();
}

void Analysis::review() {
  if (std::exchange(review_look_, look_) == look_) return;
  const Auditor::Review found = auditor_.review();
  if (!found.has_changed) return;
  for (const std::string& id : found.outdated) {
    recorded_.set_aside(id);
    reported_.set_aside(id);
  }
  for (const auto& [path, workspace] : workspaces_) workspace->seeder.forget_recorded();
  store_.rewind();
}

const pools::DynamicPools& Analysis::recorded() {
  if (logs_look_ == look_) return recorded_;
  review();
  const auto start_over = [&] {
    recorded_ = reported_;
    for (const auto& [path, workspace] : workspaces_) workspace->seeder.forget_recorded();
  };
  const auto afresh = [&] {
    auditor_.forget_logs();
    start_over();
  };
  const auto judge = [&](const pools::Event& event) { return auditor_.holds_in_log(event); };
  std::vector<std::string> problems = store_.read_logs(recorded_, afresh, judge);
  if (auditor_.supersede()) {
    store_.rewind();
    problems = store_.read_logs(recorded_, start_over, judge);
  }
  for (const std::string& problem : problems) warnings_.push_back(printable(problem));
  if (withholds_secrets_) screen_->apply(recorded_);
  logs_look_ = look_;
  return recorded_;
}

secrets::Screen& Analysis::screen() {
  if (!screen_) screen_ = std::make_unique<secrets::Screen>(*this);
  return *screen_;
}

void Analysis::withhold_secrets() {
  screen().apply(recorded_);
  withholds_secrets_ = true;
}

pools::LogReport Analysis::report(std::string_view records, std::string_view start) {
  review();
  const auto judge = [&](const pools::Event& event) { return auditor_.holds_as_reported(event); };
  if (!store_.folder().empty()) pools::read_log(records, reported_, start, judge);
  const pools::LogReport result = pools::read_log(records, recorded_, start, judge);
  if (withholds_secrets_) screen_->apply_to_generated(recorded_, records);
  return result;
}

const SourceTree::Scan& Analysis::scanned() {
  if (!scan_) scan_ = tree_.scan();
  return *scan_;
}

std::vector<const Index::Entry*> Analysis::entries_of(std::string_view file,
                                                      const Progress& progress) {
  return index_.of(file.empty() ? scanned().files : std::vector{tree_.named(file)}, progress);
}

std::vector<FileProblem> Analysis::problems(std::string_view file) {
  std::vector<FileProblem> result;
  if (file.empty()) {
    for (const auto& [folder, error] : scanned().unreadable) {
      result.push_back({tree_.relative(folder + '/'), 0, "It cannot be read: " + error + '.'});
      if (result.back().file.empty()) result.back().file = "./";
    }
  }
  for (const Index::Entry* entry : entries_of(file)) {
    for (const ir::Problem& problem : entry->summary.problems) {
      result.push_back({tree_.relative(entry->file), problem.line, printable(problem.message)});
    }
  }
  return result;
}

SearchPath Analysis::search_path_of(const std::string& file) {
  return search_path(file, import_hints(*contents_.parsed(file).module), tree_.folder());
}

Workspace& Analysis::workspace_for(const std::string& file) {
  if (const auto known = workspace_by_file_.find(file); known != workspace_by_file_.end()) {
    return *known->second;
  }
  const SearchPath path = search_path_of(file);
  std::unique_ptr<Workspace>& workspace = workspaces_[path];
  if (!workspace || (workspace->look != look_ && !workspace->project.is_current())) {
    workspace = std::make_unique<Workspace>(tree_, contents_, path, recorded_);
  }
  workspace->look = look_;
  workspace_by_file_[file] = workspace.get();
  return *workspace;
}

std::string Analysis::file_named(const TargetName& name) {
  if (name.id.empty()) return tree_.named(name.file);
  if (std::optional<std::string> file = index_.file_with(name.id)) return std::move(*file);
  throw UsageError("No branch has the id " + name.id +
                   "; an edit to a condition changes its id, so list the branches again.");
}

const Aim& Analysis::aim(std::string_view target) {
  if (const auto known = aims_.find(target); known != aims_.end()) return known->second;
  const TargetName name = parse_target(target);
  const std::string file = file_named(name);
  Workspace& workspace = workspace_for(file);
  const Target found = find_target(workspace.project.open(file), name);
  return aims_.emplace(target, Aim{file, &workspace, found}).first->second;
}

pools::Event Analysis::event_at(std::string_view target, bool outcome) {
  const Aim& found = aim(target);
  const cfg::Outcome taken = single_outcome(found.towards(outcome));
  const SourceFile& file = *found.target.file;
  const cfg::Branch& branch = file.graphs.branches[taken.branch];
  review();
  const std::uint32_t line = file.source.module->position(branch.span.begin).line;
  return {.branch = branch.id, .outcome = taken.value, .stamp = stamps_.of(found.file).at(line)};
}

BranchInfo Analysis::describe(const Index::Entry& entry, const BranchSummary& branch) const {
  const auto is_stale = [&](bool outcome) {
    return !recorded_.taken(branch.id, outcome) &&
           !recorded_.stale_contexts(branch.id, outcome).empty();
  };
  return {.id = branch.id,
          .file = tree_.relative(entry.file),
          .function = branch.function,
          .line = branch.begin.line,
          .column = branch.begin.column,
          .kind = branch.kind,
          .text = branch.text,
          .pool = std::string(name(branch.choice.pool)),
          .observed = recorded_.distinct_operands(branch.id),
          .reason = branch.choice.reason,
          .end_line = branch.end.line,
          .end_column = branch.end.column,
          .taken_true = recorded_.taken(branch.id, true),
          .taken_false = recorded_.taken(branch.id, false),
          .goal_true = branch.is_goal(true),
          .goal_false = branch.is_goal(false),
          .stale_true = is_stale(true),
          .stale_false = is_stale(false)};
}

// A generator reports no outcome that is not a goal, so the way leads on through those.
bool Analysis::within_reach(const FileSummary& summary, const BranchSummary& branch) const {
  std::set<cfg::BranchIndex> passed;
  for (std::vector pending{&branch}; !pending.empty();) {
    const cfg::Gate& gate = pending.back()->gate;
    pending.pop_back();
    if (gate.open || gate.any_of.empty()) return true;
    for (const cfg::Outcome way : gate.any_of) {
      const BranchSummary& control = summary.branches[way.branch];
      if (recorded_.taken(control.id, way.value)) return true;
      const bool is_passable = !control.is_goal(way.value) &&
                               control.exemptions[way.value] != pools::Exemption::kImpossible;
      if (is_passable && passed.insert(way.branch).second) pending.push_back(&control);
    }
  }
  return false;
}

}  // namespace branchseed
