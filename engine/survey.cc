#include "engine/survey.h"

#include "cfg/identity.h"
#include "engine/analysis.h"

namespace branchseed::secrets {
namespace {

Probe read_at(const ir::Module& module, ir::Span span) {
  const std::uint32_t first = module.position(span.begin).line;
  const std::uint32_t last = module.position(span.end).line;
  return {.id = cfg::one_line(module.source(span)),
          .site = "secret",
          .line = first,
          .column = span.begin - module.line_starts[first - 1],
          .end_line = last,
          .end_column = span.end - module.line_starts[last - 1]};
}

}  // namespace

Survey survey(Analysis& analysis, const std::string& file, const Names& names, Moment moment) {
  Survey result;
  if (names.empty()) return result;
  const Index::Entry& entry = analysis.entry(file);
  const auto source = std::make_shared<const std::string>(disk::read(file).bytes);
  Exposures found;
  if (mentions_secret(*source, names, moment)) {
    with_deep_stack([&] {
      const Parsed parsed = analysis.parsed(file);
      const ir::Module& module = *parsed.module;
      found = find_exposures(module, cfg::build(module, entry.id_path), names, moment);
      for (const ir::Span span : found.reads) result.reads.push_back(read_at(module, span));
    });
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
