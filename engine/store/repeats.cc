#include "engine/store/repeats.h"

#include <xxhash.h>

#include <string>

#include "pools/log_frame.h"

namespace branchseed::store {
namespace {

constexpr std::size_t kRememberedRecords = 200'000;  // About 8 MB.

std::uint64_t hash_without_time(const pools::Record& record) {
  std::string_view head = record.bytes.substr(pools::kPayloadAt);
  if (record.event.time == 0) return XXH3_64bits(head.data(), head.size());
  std::string_view tail;
  std::string fields;
  pools::ValueWriter(fields).str(record.event.context);
  const std::size_t context_size = fields.size();
  pools::ValueWriter(fields).integer(static_cast<std::int64_t>(record.event.time));
  if (const std::size_t at = head.find(fields); at != std::string_view::npos) {
    tail = head.substr(at + fields.size());
    head = head.substr(0, at + context_size);
  }
  return XXH3_64bits_withSeed(tail.data(), tail.size(), XXH3_64bits(head.data(), head.size()));
}

}  // namespace

pools::LogReport RepeatFilter::read(std::string_view log) {
  std::size_t senseless = 0;
  pools::LogReport report = pools::scan_log(log, [&](const pools::Record& record) {
    if (record.type == pools::RecordType::kOther) return;
    const std::uint64_t hash = hash_without_time(record);
    const auto known = newest_.find(hash);
    if (known != newest_.end() && record.event.time <= known->second) return;
    if (pools::read_log(record.bytes, pools_, {}, judge_).damaged > 0) {
      ++senseless;
      return;
    }
    if (newest_.size() >= kRememberedRecords) newest_.clear();
    newest_[hash] = record.event.time;
  });
  report.records -= senseless;
  report.damaged += senseless;
  return report;
}

}  // namespace branchseed::store
