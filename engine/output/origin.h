// How to tell from a file's bytes alone which command wrote it, so that this holds in any checkout.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace branchseed::output {

enum class Kind : std::uint8_t { kDump, kReport, kExport, kCorpus, kExplore, kPynguin, kExtend };

enum class Origin : std::uint8_t {
  kOwn,
  kEdited,  // It has this kind's seal, which no longer fits.
  kForeign,
};

// As in "dump".
std::string_view command_of(Kind kind);
bool is_test_file(Kind kind);

// Tests and dictionaries are files that people go on to edit, so they get a comment that holds the
// checksum of all their other lines. Other kinds stay as they are.
std::string sealed(Kind kind, std::string_view text);

// Line endings do not count. Nothing tells a corpus's inputs from other files.
Origin origin_of(Kind kind, std::string_view bytes);

}  // namespace branchseed::output
