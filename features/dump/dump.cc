#include "features/dump/dump.h"

#include <fmt/format.h>

#include <array>
#include <ctime>
#include <set>

#include "engine/analysis.h"
#include "engine/screen.h"
#include "engine/store/upkeep.h"
#include "pools/recorded_text.h"
#include "pools/static_pool.h"

namespace branchseed::dump {
namespace {

std::string iso_time(std::uint64_t nanoseconds) {
  constexpr std::uint64_t kBillion = 1'000'000'000;
  const auto seconds = static_cast<std::time_t>(nanoseconds / kBillion);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%T", ::gmtime_r(&seconds, &parts));
  return fmt::format("{}.{:06}Z", text.data(), nanoseconds % kBillion / 1000);
}

Observation spelled(const pools::Observation& seen, const std::string& context) {
  Observation result{.outcome = seen.outcome,
                     .context = context,
                     .time = iso_time(seen.time),
                     .stale = seen.stale};
  for (const Value& operand : seen.operands) {
    result.operands.push_back(pools::recorded_text(operand));
  }
  for (const auto& [name, value] : seen.arguments) {
    result.arguments.emplace_back(name, pools::recorded_text(value));
  }
  return result;
}

class Collector {
 public:
  Collector(Analysis& analysis, const std::optional<std::string>& context)
      : analysis_(analysis), context_(context), screen_(analysis), recorded_(analysis.recorded()) {
    screen_.apply(recorded_);
  }

  void add_file(const Index::Entry& entry);
  void add_unmatched();

  Dump dump;

 private:
  Pools with_recorded(BranchInfo branch) const;
  void add_if_recorded(const std::string& key, std::vector<Pools>& list);

  Analysis& analysis_;
  const std::optional<std::string>& context_;
  secrets::Screen screen_;
  pools::DynamicPools recorded_;  // A copy, so that the engine goes on to serve what it did.
  std::set<std::string> met_;
};

Pools Collector::with_recorded(BranchInfo branch) const {
  std::set<std::string> contexts;
  const auto note = [&](std::vector<std::string> took) {
    if (context_) std::erase_if(took, [&](const std::string& name) { return name != *context_; });
    contexts.insert(took.begin(), took.end());
    return !took.empty();
  };
  for (const bool outcome : {true, false}) {
    const bool taken = note(recorded_.contexts_that_took(branch.id, outcome));
    const bool stale = note(recorded_.stale_contexts(branch.id, outcome));
    (outcome ? branch.taken_true : branch.taken_false) = taken;
    (outcome ? branch.stale_true : branch.stale_false) = stale && !taken;
  }
  Pools result{.branch = std::move(branch)};
  result.withheld = recorded_.withheld(result.branch.id);
  for (const std::string& context : contexts) {
    const std::string& id = result.branch.id;
    const std::string name = screen_.masked(context);
    for (const auto pool : {recorded_.of(id, context), recorded_.stale_of(id, context)}) {
      for (const pools::Observation& seen : pool)
        result.observations.push_back(spelled(seen, name));
    }
  }
  return result;
}

void Collector::add_if_recorded(const std::string& key, std::vector<Pools>& list) {
  if (!met_.insert(key).second) return;
  Pools found = with_recorded({.id = key});
  if (!found.observations.empty()) list.push_back(std::move(found));
}

void Collector::add_file(const Index::Entry& entry) {
  for (const GlobalSummary& global : entry.summary.globals)
    add_if_recorded(global.id, dump.globals);

  // One program for each file, so that its pools do not depend on which others are dumped.
  std::optional<evaluator::Program> program;
  std::optional<pools::StaticPools> static_pools;
  for (std::size_t index = 0; index < entry.summary.branches.size(); ++index) {
    const BranchSummary& summary = entry.summary.branches[index];
    met_.insert(summary.id);
    Pools found = with_recorded(analysis_.describe(entry, summary));
    const BranchInfo& info = found.branch;
    if (context_ && !(info.taken_true || info.taken_false || info.stale_true || info.stale_false)) {
      continue;
    }

    Project& project = analysis_.workspace_for(entry.file).project;
    const SourceFile& file = project.open(entry.file);
    if (!program) static_pools.emplace(program.emplace(project), file);
    if (index < file.graphs.branches.size()) {  // Unless the file was edited just now.
      found.constants = static_pools->texts_of(file.graphs.branches[index]);
    }
    dump.branches.push_back(std::move(found));
  }
}

void Collector::add_unmatched() {
  for (const std::string& key : recorded_.keys()) add_if_recorded(key, dump.unmatched);
}

}  // namespace

Dump collect(Engine& engine, const std::string& file, const std::optional<std::string>& context) {
  Dump result;
  engine.read(Engine::Look::kNow, [&](Analysis& analysis) {
    if (context && !analysis.recorded().has_context(*context)) {
      throw UsageError(no_such_context(*context, analysis.recorded().contexts()));
    }
    Collector collector(analysis, context);
    for (const Index::Entry* entry : analysis.entries_of(file)) collector.add_file(*entry);
    if (file.empty()) collector.add_unmatched();
    result = std::move(collector.dump);
  });
  return result;
}

}  // namespace branchseed::dump
