#include "engine/recorded_calls.h"

#include <fcntl.h>

#include <map>
#include <set>
#include <tuple>

#include "engine/analysis.h"
#include "engine/screen.h"
#include "engine/store/logs.h"

namespace branchseed {
namespace {

void scan_store(const std::string& folder, const std::function<void(const pools::Record&)>& visit) {
  store::for_each_log(folder, [&](const std::string& path) {
    try {
      store::read_in_parts(store::File(path, O_RDONLY), 0,
                           [&](std::string_view part) { return pools::scan_log(part, visit); });
    } catch (const store::FileError& error) {
      if (error.is_missing()) throw;  // Reading the pools has warned of the others.
    }
  });
}

}  // namespace

std::vector<pools::Call> recorded_calls(Engine& engine, std::string_view file) {
  std::vector<pools::Call> calls;
  engine.read(Engine::Look::kIfDue, [&](Analysis& analysis) {
    if (analysis.store().folder().empty()) return;
    analysis.recorded();
    analysis.withhold_secrets();
    const Index::Entry& entry = *analysis.entries_of(file).front();
    std::map<std::string_view, std::size_t> positions;
    for (const BranchSummary& branch : entry.summary.branches) {
      positions.emplace(branch.id, positions.size());
    }
    std::map<std::tuple<std::size_t, std::size_t, std::string>, pools::Call> found;
    scan_store(analysis.store().folder(), [&](const pools::Record& record) {
      const auto position = positions.find(record.event.branch);
      if (record.type != pools::RecordType::kCall || position == positions.end()) return;
      if (const std::optional<pools::Call> call = pools::read_call(record)) {
        const std::string text = call->module + ' ' + call->function + ' ' + call->arguments.bytes;
        found.try_emplace({position->second, text.size(), text}, *call);
      }
    });
    std::set<std::pair<std::string_view, std::string_view>> seen;
    for (auto& [key, call] : found) {
      const auto& [position, size, text] = key;
      if (!seen.emplace(entry.summary.branches[position].function, text).second) continue;
      call.arguments =
          analysis.screen().redact(entry.file, call.branch, {}, call.arguments).arguments;
      calls.push_back(std::move(call));
    }
  });
  return calls;
}

}  // namespace branchseed
