// The lines that contexts executed, in the source as it is now.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.h"
#include "pools/line_keys.h"

namespace branchseed {

// How the log names a file and its lines. Each key takes in the stamp of its line, so a line is
// executed only while the code that it depends on is the same.
struct FileKeys {
  std::string id_path;
  std::vector<pools::KeyedLine> lines;
  std::vector<pools::LineKey> unstamped;  // Beside `lines`: their keys in logs without stamps.
};

// The path is absolute.
FileKeys file_keys(Analysis& analysis, const std::string& file);
// Ascending: the first line of each statement or clause.
std::vector<std::uint32_t> executed_lines(Analysis& analysis, const FileKeys& file,
                                          std::string_view context);

// The stamps of a file's branches and globals by their ids, for a recorder. The path is one for
// which Engine::probes() has just answered. Unless `afresh`, other files count as they were when
// last read, which is how the program has them.
struct BranchStamps {
  std::string id_path;
  std::map<std::string, std::uint64_t> codes;
};
BranchStamps branch_stamps(Engine& engine, const std::string& path, bool afresh);

}  // namespace branchseed
