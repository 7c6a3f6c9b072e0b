// The lines that contexts executed, in the source as it is now.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.h"
#include "pools/line_keys.h"

namespace branchseed {

// How the log names a file and its lines.
struct FileKeys {
  std::string id_path;
  std::vector<pools::KeyedLine> lines;
};

// These two take an absolute path, and the caller holds the state's mutex.
FileKeys file_keys(Engine::State& state, const std::string& file);
// Ascending: the first line of each statement or clause. Call State::read_logs() first.
std::vector<std::uint32_t> executed_lines(Engine::State& state, const FileKeys& file,
                                          std::string_view context);

}  // namespace branchseed
