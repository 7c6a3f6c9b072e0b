// Any bytes as a log, and as the payload of a sound record, since no mutation finds a checksum.
#include "pools/log.h"

#include <xxhash.h>

#include "tests/fuzz/target.h"

namespace {

using namespace branchseed;

std::string framed(std::string_view payload) {
  std::string record = "\x94\xa3\x62sl\x01";
  const auto append = [&](char marker, std::size_t number) {
    record += marker;
    for (const int shift : {24, 16, 8, 0}) record += static_cast<char>(number >> shift);
  };
  append('\xce', XXH32(payload.data(), payload.size(), 1));
  append('\xc6', payload.size());
  return record.append(payload);
}

pools::DynamicPools read(std::string_view log) {
  pools::DynamicPools recorded;
  fuzz::require(pools::read_log(log, recorded).consumed <= log.size(), "the end is in the log");
  pools::scan_log(log, [](const pools::Record&) {});
  for (const std::string& key : recorded.keys()) {
    for (const pools::Observation& seen : recorded.of(key)) {
      for (const Value& operand : seen.operands) to_source(operand);
    }
  }
  return recorded;
}

}  // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  read(fuzz::as_text(data, size));
  std::string log = framed(fuzz::as_text(data, size));
  pools::append_outcome(log, {.branch = "next", .outcome = true});
  fuzz::require(read(log).taken("next", true), "a payload does not spoil the next record");
  return 0;
}
