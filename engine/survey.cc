#include "engine/survey.h"

#include <msgpack.hpp>

#include "cfg/identity.h"
#include "engine/analysis.h"
#include "engine/index/sealed.h"

MSGPACK_ADD_ENUM(branchseed::secrets::Suspicion);

namespace branchseed::secrets {
namespace {

// What a file's syntax tells, as plain data.
using Flat = std::pair<Suspicion, std::string>;  // A Reason.
using FlatMap = std::map<std::string, Flat>;
using Read = std::tuple<std::string, std::uint32_t, std::uint32_t, std::uint32_t, std::uint32_t>;
using Told = std::tuple<std::map<std::string, std::pair<Flat, FlatMap>>, FlatMap,
                        std::vector<std::string>, std::vector<Read>>;

Read read_at(const ir::Module& module, ir::Span span) {
  const std::uint32_t first = module.position(span.begin).line;
  const std::uint32_t last = module.position(span.end).line;
  return {cfg::one_line(module.source(span)), first, span.begin - module.line_starts[first - 1],
          last, span.end - module.line_starts[last - 1]};
}

FlatMap flat(const std::map<std::string, Reason, std::less<>>& reasons) {
  FlatMap result;
  for (const auto& [key, reason] : reasons) result[key] = {reason.suspicion, reason.name};
  return result;
}

std::map<std::string, Reason, std::less<>> reasons_of(const FlatMap& map) {
  std::map<std::string, Reason, std::less<>> result;
  for (const auto& [key, reason] : map) result[key] = {reason.first, reason.second};
  return result;
}

Told told_by(const ir::Module& module, const std::string& id_path, const Names& names,
             Moment moment) {
  const Exposures found = find_exposures(module, cfg::build(module, id_path), names, moment);
  Told told({}, flat(found.globals), found.public_globals, {});
  for (const auto& [id, each] : found.branches) {
    std::get<0>(told)[id] = {{each.operands.suspicion, each.operands.name}, flat(each.parameters)};
  }
  for (const ir::Span span : found.reads) std::get<3>(told).push_back(read_at(module, span));
  return told;
}

// It is sealed, since a store from elsewhere must not decide what is secret.
Told kept_or_told(Analysis& analysis, const Index::Entry& entry, const std::string& source,
                  const Names& names, Moment moment, const Store& store) {
  const std::string subject = "secrets " + std::to_string(static_cast<int>(moment)) + entry.file;
  const std::string key = entry.id_path + '\n' + names.spelled() + '\n' + source;
  if (const std::optional<std::string> kept = read_sealed(store, subject, key)) {
    return msgpack::unpack(kept->data(), kept->size())->as<Told>();
  }
  Told told;
  if (!mentions_secret(source, names, moment)) return told;
  with_deep_stack(
      [&] { told = told_by(*analysis.parsed(entry.file).module, entry.id_path, names, moment); });
  msgpack::sbuffer packed;
  msgpack::pack(packed, told);
  write_sealed(store, subject, key, {packed.data(), packed.size()});
  return told;
}

}  // namespace

Survey survey(Analysis& analysis, const std::string& file, const Names& names, Moment moment,
              const Store& store) {
  Survey result;
  if (names.empty()) return result;
  const Index::Entry& entry = analysis.entry(file);
  const auto source = std::make_shared<const std::string>(disk::read(file).bytes);
  const auto [branches, globals, public_globals, reads] =
      kept_or_told(analysis, entry, *source, names, moment, store);
  Exposures found{.globals = reasons_of(globals), .public_globals = public_globals};
  for (const auto& [id, each] : branches) {
    found.branches[id] = {{each.first.first, each.first.second}, reasons_of(each.second)};
  }
  for (const auto& [text, line, column, end_line, end_column] : reads) {
    result.reads.push_back({text, "", "secret", line, column, end_line, end_column});
  }
  for (const BranchSummary& branch : entry.summary.branches) {
    result.pools[branch.id] = std::move(found.branches[branch.id]);
  }
  for (const GlobalSummary& global : entry.summary.globals) {
    const std::string dotted = global.id.substr(global.id.find(':') + 1);
    result.pools[global.id].operands = global_reason(dotted, found, names);
  }
  for (auto& [id, exposure] : result.pools) exposure.source = source;
  return result;
}

}  // namespace branchseed::secrets
