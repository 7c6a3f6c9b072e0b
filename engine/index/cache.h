// Summaries and outlines in the store, a cache file for each, so that a process reads only what it
// needs and processes that run at once never lose each other's work.
//
// A cache file is named for a hash of the file's id path. It holds eight bytes of checksum, then
// its contents in msgpack. The checksum also covers the id path and the program's build, so the
// format needs no version: whatever was damaged, or written by another build, is simply not there.
#pragma once

#include <optional>
#include <string>

#include "engine/index/outline.h"
#include "engine/index/summary.h"
#include "engine/store/store.h"

namespace branchseed {

// It may be out of date; see is_current().
std::optional<FileSummary> read_summary(const Store& store, const std::string& id_path);
// Does nothing if the store cannot be written.
void write_summary(const Store& store, const std::string& id_path, const FileSummary& summary);

// Likewise. An outline is current while its hash is that of the file.
std::optional<Outline> read_outline(const Store& store, const std::string& id_path);
void write_outline(const Store& store, const std::string& id_path, const Outline& outline);

// Made by cmake/Fingerprint.cmake.
const char* build_fingerprint();

}  // namespace branchseed
