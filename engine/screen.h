// The filter between what was recorded and a file that is made for sharing. A log may be from an
// earlier release, from another machine or from a run with the filter off, so none is trusted. The
// logs themselves stay as they are.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "engine/engine.h"
#include "engine/secrets/redactor.h"
#include "pools/dynamic_pool.h"

namespace branchseed::secrets {

class Screen {
 public:
  // Throws UsageError if the configured list of names is wrong.
  explicit Screen(Analysis& analysis);

  // The rest of the source is not read then, and its pools are judged by their values alone.
  void keep_to(std::string file) { file_ = std::move(file); }

  // Makes the secrets unknown, in the observations that have not passed yet.
  void apply(pools::DynamicPools& recorded);
  // The same for a generator's records, which have just been added; see Judge::mark_generated().
  void apply_to_generated(pools::DynamicPools& recorded, std::string_view records);
  // For values that another program has seen at a branch of the file.
  Redacted redact(const std::string& file, const std::string& branch, const pools::Packed& operands,
                  const pools::Packed& arguments);

  std::string masked(std::string_view context) const { return judge_.masked(context); }

 private:
  enum class Pass : std::uint8_t { kFirst, kAgain, kGenerated };
  struct Surveyed {
    std::uint64_t hash = 0;
    std::map<std::string, Exposure> pools;
  };

  const Exposure& exposure_in(const std::string& file, const std::string& key);
  Exposure exposure_of(const std::string& key);
  // Returns whether there was anything to judge.
  bool screen(pools::DynamicPools& recorded, const std::string& key, Pass pass);

  Analysis& analysis_;
  Judge judge_;
  std::string file_;
  std::unordered_map<std::string, std::string> files_;  // By a pool's key, for one look.
  std::uint64_t look_ = 0;
  std::map<std::string, Surveyed> surveys_;  // By file.
};

}  // namespace branchseed::secrets
