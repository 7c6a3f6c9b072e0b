// Summaries in the store, one cache file for each source file, so that a process reads only what it
// needs and processes that run at once never lose each other's work.
//
// A cache file is named for a hash of the file's id path. It holds eight bytes of checksum, then
// the FileSummary in msgpack. The checksum also covers the id path and the program's build, so the
// format needs no version: whatever was damaged, or written by another build, is simply not there.
#pragma once

#include <optional>
#include <string>

#include "engine/index/summary.h"
#include "engine/store.h"

namespace branchseed {

// It may be out of date; see is_current().
std::optional<FileSummary> read_summary(const Store& store, const std::string& id_path);
// Does nothing if the store cannot be written.
void write_summary(const Store& store, const std::string& id_path, const FileSummary& summary);

// Made by cmake/Fingerprint.cmake.
const char* build_fingerprint();

}  // namespace branchseed
