#include "engine/contexts/lines.h"

#include <algorithm>

#include "engine/state.h"
#include "extractor/syntax/encoding.h"

namespace branchseed {

FileKeys file_keys(Engine::State& state, const std::string& file) {
  ir::Module text;  // Decoding is all that keys need, and it costs far less than parsing.
  text.line_starts = {0};
  syntax::decode(disk::read(file).bytes, text);
  return {state.tree.id_path(file), pools::line_keys(text)};
}

std::vector<std::uint32_t> executed_lines(Engine::State& state, const FileKeys& file,
                                          std::string_view context) {
  const pools::LinesByFile& files = state.recorded.lines(context);
  const auto executed = files.find(file.id_path);
  std::vector<std::uint32_t> lines;
  if (executed == files.end()) return lines;
  for (const pools::KeyedLine& each : file.lines) {
    if (std::ranges::binary_search(executed->second, each.key)) lines.push_back(each.line);
  }
  return lines;
}

}  // namespace branchseed
