// What a command declares about itself, and what it gets from the command line.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.h"
#include "engine/output/destination.h"

namespace branchseed::cli {

inline constexpr int kDone = 0;
inline constexpr int kFailed = 1;
inline constexpr int kWrongCall = 2;

struct Option {
  std::string names;  // "--outcome", "-o,--output", or "FILE" for a positional argument.
  std::string value;  // What it takes, as the help shows it. Empty for a flag or a positional.
  std::string help;
  bool repeats = false;  // Otherwise the last one given counts.
};

// Values are kept as text and checked here, where a mistake can be answered with what to do. An
// option goes by the last of its names.
struct Arguments {
  bool has(std::string_view option) const { return given.contains(option); }
  std::vector<std::string> all(std::string_view option) const;
  std::string text(std::string_view option, std::string_view otherwise = {}) const;
  // One of `choices`, given in any case; by default the first. Throws UsageError.
  std::string choice(std::string_view option,
                     std::initializer_list<std::string_view> choices) const;
  // A number from 1 up. `what` says of what, as in "seeds, such as 3". Throws UsageError.
  std::size_t count(std::string_view option, std::size_t otherwise, std::string_view what) const;

  // By default, those of the current folder's settings. Both throw UsageError.
  std::string source() const;
  std::string store() const;
  bool json() const { return has("--json"); }

  std::map<std::string, std::vector<std::string>, std::less<>> given;
  std::vector<std::string> rest;  // What the command passes on untouched.
  std::string program;            // argv[0].
};

// Which words a command passes on.
enum class Passes : std::uint8_t { kNone, kAfterOptions, kAll };

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::string footer;
  Passes passes = Passes::kNone;
  int (*run)(const Arguments&) = nullptr;  // Returns the exit status.
};

Option source_option();
Option store_option();
Option json_option();
Option force_option();

// `file` is a module that the command is about, spelt as a FILE is.
output::Options output_options(const Arguments& arguments, const std::string& file = {});

// "a, b or c".
std::string one_of(const std::vector<std::string>& words);

// Prints what `work` makes of an engine for --source and --store, after the engine's warnings.
// A command calls this once at most.
int answer(const Arguments& arguments, const std::function<std::string(Engine&)>& work);
// Brings the index up to date with progress shown, and warns if the source has no Python in it.
IndexReport index_all(Engine& engine);

}  // namespace branchseed::cli
