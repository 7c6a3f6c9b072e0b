// Runs of the same tests write the same records again and again, but for their times. Logs are read
// newest first, so most records cannot change a pool, and can be passed over without decoding.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>

#include "pools/log.h"

namespace branchseed::store {

class RepeatFilter {
 public:
  RepeatFilter(pools::DynamicPools& pools, const pools::Judge& judge)
      : pools_(pools), judge_(judge) {}

  // As pools::read_log().
  pools::LogReport read(std::string_view log);

 private:
  pools::DynamicPools& pools_;
  const pools::Judge& judge_;
  std::unordered_map<std::uint64_t, std::uint64_t> newest_;  // The time, by a hash of the rest.
};

}  // namespace branchseed::store
