// What a byte-level fuzzer can take from the pools: a dictionary, and a starting corpus.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "engine/engine.h"

namespace branchseed::fuzz {

enum class Fuzzer : std::uint8_t { kLibFuzzer, kAfl };

struct Request {
  Fuzzer fuzzer = Fuzzer::kLibFuzzer;
  std::string entry;  // Empty for the whole source.
  std::size_t most_tokens = std::numeric_limits<std::size_t>::max();
  bool wants_corpus = false;  // Needs an entry that takes bytes or text.
};

struct Export {
  std::string dictionary;  // The file's text, the best token first.
  std::size_t tokens = 0;
  std::vector<std::string> corpus;
  std::vector<FileProblem> problems;
};

// Throws UsageError for a wrong entry.
Export export_for(Engine& engine, const Request& request);

}  // namespace branchseed::fuzz
