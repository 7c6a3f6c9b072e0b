#include "engine/engine.h"

#include <utility>

#include "engine/analysis.h"
#include "engine/secrets/notice.h"
#include "pools/log.h"
#include "value/printable.h"

namespace branchseed {
namespace {

void count(const FileSummary& summary, IndexReport& report) {
  report.functions += summary.functions;
  report.decisions += summary.decisions;
  report.branches += summary.branches.size();
  for (const BranchSummary& branch : summary.branches) {
    switch (branch.choice.pool) {
      case pools::Pool::kNone:
        ++report.no_pools;
        break;
      case pools::Pool::kStatic:
        ++report.static_pools;
        break;
      case pools::Pool::kDynamic:
        ++report.dynamic_pools;
        break;
      case pools::Pool::kBoth:
        ++report.both_pools;
        break;
    }
  }
}

}  // namespace

Engine::Engine(const std::string& source, const std::string& store)
    : state_(std::make_unique<State>(source, store)) {
  if (disk::exists(store) && !disk::is_folder(store)) {
    throw UsageError("'" + printable(store) + "' is not a folder; give --store a folder's path.");
  }
}

Engine::Engine(Engine&&) noexcept = default;
Engine& Engine::operator=(Engine&&) noexcept = default;
Engine::~Engine() = default;

std::string Engine::source() const { return state_->tree.source(); }

std::string Engine::source_folder() const { return state_->tree.folder(); }

IndexReport Engine::index(const Progress& progress) {
  const std::lock_guard lock(state_->mutex);
  state_->store.refuse_if_newer();
  state_->look_again();
  IndexReport report;
  for (const Index::Entry* entry : state_->entries({}, progress)) {
    ++report.files;
    if (entry->reused) ++report.reused;
    count(entry->summary, report);
  }
  report.problems = state_->problems({});
  return report;
}

std::vector<std::string> Engine::files() {
  const std::lock_guard lock(state_->mutex);
  state_->look_again();
  std::vector<std::string> result = state_->scanned().files;
  for (std::string& file : result) file = state_->tree.relative(file);
  return result;
}

std::vector<BranchInfo> Engine::branches(std::string_view file) {
  const std::lock_guard lock(state_->mutex);
  state_->look_again();
  state_->read_logs();
  std::vector<BranchInfo> result;
  for (const Index::Entry* entry : state_->entries(file)) {
    for (const BranchSummary& branch : entry->summary.branches) {
      result.push_back(state_->describe(*entry, branch));
    }
  }
  return result;
}

std::vector<BranchInfo> Engine::branches_at(std::string_view target) {
  std::vector<BranchInfo> result;
  state_->in_loop([&] {
    const Aim& aim = state_->aim(target);
    state_->read_logs();
    const Index::Entry& entry = state_->index.of(aim.file);
    const Target& found = aim.target;
    for (const cfg::BranchIndex index : found.file->graphs.decisions[found.decision].branches) {
      if (found.branch.value_or(index) != index) continue;
      result.push_back(state_->describe(entry, entry.summary.branches.at(index)));
    }
  });
  return result;
}

std::vector<FileProblem> Engine::problems(std::string_view file) {
  std::vector<FileProblem> result;
  state_->in_loop([&] { result = state_->problems(file); });
  return result;
}

SeedReply Engine::seeds(std::string_view target, bool outcome, const SeedQuery& query) {
  SeedReply reply;
  state_->in_loop([&] {
    const Aim& aim = state_->aim(target);
    state_->read_logs();
    reply = aim.workspace->seeder.serve(aim.towards(outcome), query);
    secrets::mention_withheld(aim.target, state_->recorded, reply);
  });
  return reply;
}

std::uint64_t Engine::generation() {
  const std::unique_lock lock(state_->mutex, std::try_to_lock);
  if (!lock || State::Clock::now() - state_->looked > State::kLookInterval) return 0;
  return state_->look + state_->feedback;
}

std::vector<std::string> Engine::entries(std::string_view target) {
  std::vector<std::string> result;
  state_->in_loop([&] {
    const Aim& aim = state_->aim(target);
    result = aim.workspace->seeder.entries(aim.target);
  });
  return result;
}

std::vector<std::string> Engine::global_pool(std::string_view file) {
  if (file.empty() && source() == source_folder()) {
    throw UsageError("A global pool belongs to one module; name its file.");
  }
  std::vector<std::string> result;
  state_->in_loop([&] {
    const std::string path = file.empty() ? source() : state_->tree.named(file);
    state_->read_logs();
    Workspace& workspace = state_->workspace_for(path);
    result = workspace.seeder.global_pool(workspace.project.open(path));
  });
  return result;
}

std::vector<Goal> Engine::goals(std::string_view file) {
  std::vector<Goal> result;
  state_->in_loop([&] {
    state_->read_logs();
    for (const Index::Entry* entry : state_->entries(file)) {
      for (const BranchSummary& branch : entry->summary.branches) {
        for (const bool outcome : {true, false}) {
          if (!branch.is_goal(outcome) || state_->recorded.taken(branch.id, outcome)) continue;
          // A branch that was evaluated is within reach, whatever was reported of its controls.
          if (state_->recorded.taken(branch.id, !outcome) ||
              state_->within_reach(entry->summary, branch)) {
            result.push_back({state_->describe(*entry, branch), outcome});
          }
        }
      }
    }
  });
  return result;
}

void Engine::covered(std::string_view target, bool outcome) {
  state_->in_loop([&] {
    std::string record;
    pools::append_outcome(record, state_->event_at(target, outcome));
    state_->report(record, {});
  });
}

void Engine::tried(std::string_view target, bool outcome, const Seed& seed) {
  state_->in_loop([&] {
    const Aim& aim = state_->aim(target);
    ++state_->feedback;
    aim.workspace->seeder.tried(aim.towards(outcome), seed);
  });
}

void Engine::observe(std::string_view records, std::string_view start) {
  const std::lock_guard lock(state_->mutex);
  ++state_->feedback;
  if (state_->report(records, start).newer_version != 0) {
    throw UsageError("These records are from a newer release; upgrade branchseed.");
  }
}

std::optional<std::vector<Probe>> Engine::probes(const std::string& path) {
  const std::lock_guard lock(state_->mutex);
  const std::optional<std::string> file = state_->tree.member(path);
  if (!file) return std::nullopt;
  state_->look_again();
  std::vector<Probe> result;
  const FileSummary& summary = state_->index.of(*file).summary;
  result.reserve(summary.branches.size() + summary.globals.size());
  for (const BranchSummary& branch : summary.branches) {
    result.push_back({.id = branch.id,
                      .kind = branch.kind,
                      .site = branch.site,
                      .line = branch.begin.line,
                      .column = branch.begin.offset,
                      .end_line = branch.end.line,
                      .end_column = branch.end.offset,
                      .records_operands = records_operands(branch.choice.pool)});
  }
  for (const GlobalSummary& global : summary.globals) {
    result.push_back({global.id, "", "global", global.begin.line, global.begin.offset,
                      global.end.line, global.end.offset, true});
  }
  return result;
}

void Engine::refresh() {
  const std::lock_guard lock(state_->mutex);
  state_->tree.forget();
  state_->look_again();
  state_->read_logs();
}

std::vector<std::string> Engine::take_warnings() {
  const std::lock_guard lock(state_->mutex);
  return std::exchange(state_->warnings, {});
}

}  // namespace branchseed
