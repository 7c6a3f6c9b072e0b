// A byte of options, a pattern, and after a line break a subject: parsing, matching and generating.
#include <algorithm>

#include "tests/fuzz/target.h"
#include "value/regex/generator.h"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace branchseed;
  if (size == 0) return 0;
  // The low bit is free among Python's flags, and the others are IGNORECASE up to VERBOSE.
  const bool bytes = (data[0] & 1U) != 0;
  const std::uint32_t flags = data[0] & 0x7eU;
  const std::uint8_t* cut = std::find(data + 1, data + size, '\n');
  const regex::Request request{
      .mode = data[0] < 0x80 ? regex::Mode::kSearch : regex::Mode::kFullMatch,
      .like = Text(std::min(cut + 1, data + size), data + size),
      .limit = 2};
  std::shared_ptr<const regex::Regex> compiled;
  try {
    compiled = regex::Regex::compile(Text(data + 1, cut), bytes, flags);
  } catch (const Raised&) {
    return 0;
  } catch (const Unsupported&) {
    return 0;
  }
  const auto matches = [&](const Text& subject) {
    return regex::try_run(*compiled, subject, request.mode, 0).has_value();
  };
  matches(request.like);
  fuzz::require(std::ranges::all_of(regex::fitting(*compiled, request), matches), "a fit matches");
  fuzz::require(std::ranges::none_of(regex::near_misses(*compiled, request), matches),
                "a miss does not match");
  return 0;
}
