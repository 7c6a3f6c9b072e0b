#include "engine/engine.h"

#include <mutex>
#include <utility>

#include "engine/analysis.h"
#include "engine/batch.h"
#include "pools/log.h"
#include "value/printable.h"

namespace branchseed {
namespace {

// Fewer requests are served sooner by a workspace that has its modules loaded already.
constexpr std::size_t kLargeBatch = 32;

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

struct Engine::State {
  State(const std::string& source, const std::string& store) : analysis(source, store) {}

  std::mutex mutex;
  Analysis analysis;
  std::uint64_t feedback = 0;  // Counts what callers have told that can change a seed.
};

Engine::Engine(const std::string& source, const std::string& store)
    : state_(std::make_unique<State>(source, store)) {
  if (disk::exists(store) && !disk::is_folder(store)) {
    throw UsageError("'" + printable(store) + "' is not a folder; give --store a folder's path.");
  }
}

Engine::Engine(Engine&&) noexcept = default;
Engine& Engine::operator=(Engine&&) noexcept = default;
Engine::~Engine() = default;

void Engine::read(Look look, const std::function<void(Analysis&)>& work) {
  const std::lock_guard lock(state_->mutex);
  Analysis& analysis = state_->analysis;
  if (look == Look::kNow || (look == Look::kIfDue && analysis.is_look_due())) analysis.look_again();
  with_deep_stack([&] { work(analysis); });
}

std::string Engine::source() const { return state_->analysis.tree().source(); }

std::string Engine::source_folder() const { return state_->analysis.tree().folder(); }

IndexReport Engine::index(const Progress& progress) {
  const std::lock_guard lock(state_->mutex);
  Analysis& analysis = state_->analysis;
  analysis.store_.refuse_if_newer();
  analysis.look_again();
  IndexReport report;
  for (const Index::Entry* entry : analysis.entries_of({}, progress)) {
    ++report.files;
    if (entry->reused) ++report.reused;
    count(entry->summary, report);
  }
  report.problems = analysis.problems({});
  return report;
}

std::vector<std::string> Engine::files() {
  const std::lock_guard lock(state_->mutex);
  Analysis& analysis = state_->analysis;
  analysis.look_again();
  std::vector<std::string> result = analysis.files();
  for (std::string& file : result) file = analysis.tree_.relative(file);
  return result;
}

std::vector<BranchInfo> Engine::branches(std::string_view file) {
  const std::lock_guard lock(state_->mutex);
  Analysis& analysis = state_->analysis;
  analysis.look_again();
  analysis.recorded();
  std::vector<BranchInfo> result;
  for (const Index::Entry* entry : analysis.entries_of(file)) {
    for (const BranchSummary& branch : entry->summary.branches) {
      result.push_back(analysis.describe(*entry, branch));
    }
  }
  return result;
}

std::vector<BranchInfo> Engine::branches_at(std::string_view target) {
  std::vector<BranchInfo> result;
  read(Look::kIfDue, [&](Analysis& analysis) {
    const Aim& aim = analysis.aim(target);
    analysis.recorded();
    const Index::Entry& entry = analysis.entry(aim.file);
    const Target& found = aim.target;
    for (const cfg::BranchIndex index : found.file->graphs.decisions[found.decision].branches) {
      if (found.branch.value_or(index) != index) continue;
      result.push_back(analysis.describe(entry, entry.summary.branches.at(index)));
    }
  });
  return result;
}

std::vector<FileProblem> Engine::problems(std::string_view file) {
  std::vector<FileProblem> result;
  read(Look::kIfDue, [&](Analysis& analysis) { result = analysis.problems(file); });
  return result;
}

SeedReply Engine::seeds(std::string_view target, bool outcome, const SeedQuery& query,
                        const std::string& entry) {
  SeedReply reply;
  read(Look::kIfDue, [&](Analysis& analysis) {
    const Aim& aim = analysis.aim(target);
    reply = serve(aim, analysis.recorded(), {std::string(target), outcome, query, entry});
  });
  return reply;
}

void Engine::seeds_batch(std::span<const SeedRequest> requests, const SeedSink& sink) {
  if (requests.size() < kLargeBatch) {
    for (std::size_t at = 0; at < requests.size(); ++at) {
      const SeedRequest& one = requests[at];
      sink(at, result_of([&] { return seeds(one.target, one.outcome, one.query, one.entry); }));
    }
    return;
  }
  std::unique_ptr<Batch> batch;
  read(Look::kIfDue,
       [&](Analysis& analysis) { batch = std::make_unique<Batch>(analysis, requests); });
  batch->run(sink);
}

std::uint64_t Engine::generation() {
  const std::unique_lock lock(state_->mutex, std::try_to_lock);
  if (!lock || state_->analysis.is_look_due()) return 0;
  return state_->analysis.look() + state_->feedback;
}

std::vector<std::string> Engine::entries(std::string_view target) {
  std::vector<std::string> result;
  read(Look::kIfDue, [&](Analysis& analysis) {
    const Aim& aim = analysis.aim(target);
    result = aim.workspace->seeder.entries(aim.target);
  });
  return result;
}

std::vector<Value> Engine::global_pool(std::string_view file) {
  if (file.empty() && source() == source_folder()) {
    throw UsageError("A global pool belongs to one module; name its file.");
  }
  std::vector<Value> result;
  read(Look::kIfDue, [&](Analysis& analysis) {
    const std::string path = file.empty() ? source() : analysis.tree_.named(file);
    analysis.recorded();
    Workspace& workspace = analysis.workspace_for(path);
    result = workspace.seeder.global_pool(workspace.project.open(path));
  });
  return result;
}

std::vector<Value> Engine::static_pool(std::string_view target) {
  std::vector<Value> result;
  read(Look::kIfDue, [&](Analysis& analysis) {
    const Aim& aim = analysis.aim(target);
    result = aim.workspace->seeder.static_pool(*aim.target.file, single_outcome(aim.target).branch);
    std::erase_if(result, [](const Value& value) { return holds_object(value); });
  });
  return result;
}

std::vector<Goal> Engine::goals(std::string_view file) {
  std::vector<Goal> result;
  read(Look::kIfDue, [&](Analysis& analysis) {
    analysis.recorded();
    for (const Index::Entry* entry : analysis.entries_of(file)) {
      for (const BranchSummary& branch : entry->summary.branches) {
        for (const bool outcome : {true, false}) {
          if (!branch.is_goal(outcome) || analysis.recorded_.taken(branch.id, outcome)) continue;
          // A branch that was evaluated is within reach, whatever was reported of its controls.
          if (analysis.recorded_.taken(branch.id, !outcome) ||
              analysis.within_reach(entry->summary, branch)) {
            result.push_back({analysis.describe(*entry, branch), outcome});
          }
        }
      }
    }
  });
  return result;
}

void Engine::covered(std::string_view target, bool outcome) {
  read(Look::kIfDue, [&](Analysis& analysis) {
    std::string record;
    pools::append_outcome(record, analysis.event_at(target, outcome));
    analysis.report(record, {});
  });
}

void Engine::tried(std::string_view target, bool outcome, const Seed& seed) {
  read(Look::kIfDue, [&](Analysis& analysis) {
    const Aim& aim = analysis.aim(target);
    ++state_->feedback;
    aim.workspace->seeder.tried(aim.towards(outcome), seed);
  });
}

void Engine::observe(std::string_view records, std::string_view start) {
  const std::lock_guard lock(state_->mutex);
  Analysis& analysis = state_->analysis;
  ++state_->feedback;
  if (analysis.report(records, start).newer_version != 0) {
    throw UsageError("These records are from a newer release; upgrade branchseed.");
  }
}

std::optional<std::vector<Probe>> Engine::probes(const std::string& path) {
  const std::lock_guard lock(state_->mutex);
  Analysis& analysis = state_->analysis;
  const std::optional<std::string> file = analysis.tree_.member(path);
  if (!file) return std::nullopt;
  analysis.look_again();
  std::vector<Probe> result;
  const FileSummary& summary = analysis.entry(*file).summary;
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
  Analysis& analysis = state_->analysis;
  analysis.tree_.forget();
  analysis.look_again();
  analysis.recorded();
}

void Engine::withhold_secrets() {
  read(Look::kIfDue, [](Analysis& analysis) { analysis.withhold_secrets(); });
}

std::vector<std::string> Engine::take_warnings() {
  const std::lock_guard lock(state_->mutex);
  Analysis& analysis = state_->analysis;
  return std::exchange(analysis.warnings_, {});
}

}  // namespace branchseed
