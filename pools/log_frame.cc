#include "pools/log_frame.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "pools/log.h"

namespace branchseed::pools {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool may_start_record(std::string_view bytes) {
  return kMark.starts_with(bytes.substr(0, kMark.size()));
}

// The size that a record claims, or the least that it can have if its header is cut short.
std::optional<std::size_t> claimed_size(std::string_view record) {
  if (!may_start_record(record)) return std::nullopt;
  if (record.size() < kPayloadAt) return kPayloadAt;
  if (record[kChecksumAt] != kUint32 || record[kLengthAt] != kBin32) return std::nullopt;
  std::size_t length = 0;
  for (const char byte : record.substr(kLengthAt + 1, sizeof(std::uint32_t))) {
    length = length << 8 | static_cast<unsigned char>(byte);
  }
  return length > kLongestRecord ? std::nullopt : std::optional(kPayloadAt + length);
}

}  // namespace

std::size_t clean_cut(std::string_view start) {
  for (std::size_t at = start.find(kMark); at != kNowhere; at = start.find(kMark, at)) {
    const std::optional<std::size_t> size = claimed_size(start.substr(at));
    if (size && at + *size + kMark.size() > start.size()) return at;
    // A length is believed only if it leads to another record.
    at += size && start.substr(at + *size).starts_with(kMark) ? *size : 1;
  }
  return start.size() - std::min(start.size(), kMark.size());
}

bool is_unfinished(std::string_view bytes) {
  return claimed_size(bytes).value_or(0) > bytes.size();
}

bool may_be_newer(std::string_view log) {
  for (std::size_t at = log.find(kMark); at != kNowhere; at = log.find(kMark, at + 1)) {
    if (at + kVersionAt >= log.size()) break;
    if (static_cast<std::uint8_t>(log[at + kVersionAt]) > kLogVersion) return true;
  }
  return false;
}

std::vector<std::string_view> split_at_marks(std::string_view bytes) {
  std::vector<std::string_view> parts;
  while (!bytes.empty()) {
    parts.push_back(bytes.substr(0, bytes.find(kMark, 1)));
    bytes.remove_prefix(parts.back().size());
  }
  return parts;
}

}  // namespace branchseed::pools
