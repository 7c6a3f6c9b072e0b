#include "features/contexts/lines.h"

#include <xxhash.h>

#include <algorithm>

#include "engine/analysis.h"
#include "extractor/syntax/encoding.h"

namespace branchseed {

FileKeys file_keys(Analysis& analysis, const std::string& file) {
  ir::Module text;  // Decoding is all that keys need, and it costs far less than parsing.
  text.line_starts = {0};
  syntax::decode(disk::read(file).bytes, text);
  FileKeys keys{analysis.id_path(file), pools::line_keys(text)};
  const FileStamps& stamps = analysis.stamps(file);
  for (pools::KeyedLine& each : keys.lines) {
    keys.unstamped.push_back(each.key);
    const std::string code = std::to_string(stamps.at(each.line).code);
    each.key = XXH32(code.data(), code.size(), each.key);
  }
  return keys;
}

std::vector<std::uint32_t> executed_lines(Analysis& analysis, const FileKeys& file,
                                          std::string_view context) {
  const pools::LinesByFile& files = analysis.recorded().lines(context);
  const auto executed = files.find(file.id_path);
  std::vector<std::uint32_t> lines;
  if (executed == files.end()) return lines;
  const auto has = [&](pools::LineKey key) {
    return std::ranges::binary_search(executed->second, key);
  };
  const bool presumes = !analysis.auditor().has_stamped_logs(file.id_path);
  for (std::size_t i = 0; i < file.lines.size(); ++i) {
    if (has(file.lines[i].key) || (presumes && has(file.unstamped[i]))) {
      lines.push_back(file.lines[i].line);
    }
  }
  return lines;
}

BranchStamps branch_stamps(Engine& engine, const std::string& path, bool afresh) {
  BranchStamps result;
  engine.read(Engine::Look::kNever, [&](Analysis& analysis) {
    const std::string file = analysis.tree().member(path).value_or(path);
    if (afresh) analysis.refresh_stamps();
    const FileSummary& summary = analysis.entry(file).summary;
    const FileStamps& stamps = analysis.stamps(file);
    result = {stamps.id_path};
    for (const BranchSummary& branch : summary.branches) {
      result.codes.emplace(branch.id, stamps.at(branch.begin.line).code);
    }
    // A global has the stamp of its first use.
    for (const GlobalSummary& global : summary.globals) {
      result.codes.emplace(global.id, stamps.at(global.begin.line).code);
    }
  });
  return result;
}

}  // namespace branchseed
