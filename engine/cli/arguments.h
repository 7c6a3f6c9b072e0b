// The command line, read and checked.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/seed.h"

namespace branchseed::cli {

enum class Command : std::uint8_t { kPrint, kIndex, kBranches, kSeeds, kTrace, kExplore };

struct Arguments {
  Command command = Command::kPrint;
  std::string text;  // For kPrint: the help or the version.
  std::string source = ".";
  std::string store = ".branchseed";
  bool json = false;
  std::string subject;  // The file of `branches`, the target of `seeds`.
  bool outcome = true;
  SeedQuery query;
  std::string context;
  std::vector<std::string> rest;  // What `trace` and `explore` pass on untouched.
};

// `words` are those after the program's name. Throws UsageError.
Arguments parse_arguments(std::vector<std::string> words);

}  // namespace branchseed::cli
