#include "pools/log_frame.h"

#include <xxhash.h>

#include <algorithm>

#include "pools/log.h"

namespace branchseed::pools {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
// How often one byte may be hashed in vain: within the allowance, and again beyond it.
constexpr std::size_t kAllowance = 4;
constexpr std::size_t kFewHeaders = 8;

std::uint32_t number_at(std::string_view record, std::size_t type_at) {
  std::uint32_t number = 0;
  for (const char byte : record.substr(type_at + 1, sizeof(number))) {
    number = number << 8 | static_cast<unsigned char>(byte);
  }
  return number;
}

bool may_start_record(std::string_view bytes) {
  return kMark.starts_with(bytes.substr(0, kMark.size()));
}

// The size that a record claims, or the least that it can have if its header is cut short.
std::optional<std::size_t> claimed_size(std::string_view record) {
  if (!may_start_record(record)) return std::nullopt;
  if (record.size() < kPayloadAt) return kPayloadAt;
  if (record[kChecksumAt] != kUint32 || record[kLengthAt] != kBin32) return std::nullopt;
  const std::size_t length = number_at(record, kLengthAt);
  return length > kLongestRecord ? std::nullopt : std::optional(kPayloadAt + length);
}

bool holds_many_headers(std::string_view record) {
  std::size_t count = 0;
  for (std::size_t at = record.find(kMark, 1); at != kNowhere; at = record.find(kMark, at + 1)) {
    if (claimed_size(record.substr(at)) && ++count > kFewHeaders) return true;
  }
  return false;
}

}  // namespace

std::optional<Frame> FrameFinder::next() {
  for (at_ = log_.find(kMark, at_); at_ != kNowhere; at_ = log_.find(kMark, at_ + 1)) {
    const std::string_view rest = log_.substr(at_);
    const std::optional<std::size_t> size = claimed_size(rest);
    if (!size || *size > rest.size() || !is_sound(rest.substr(0, *size))) continue;
    const Frame frame{at_, rest.substr(0, *size), static_cast<std::uint8_t>(rest[kVersionAt])};
    at_ += *size;
    return frame;
  }
  return std::nullopt;
}

bool FrameFinder::is_sound(std::string_view record) {
  std::size_t& wasted = wasted_.at(std::bit_width(record.size()));
  if (wasted > kAllowance * (at_ + record.size()) && holds_many_headers(record)) return false;
  const std::string_view payload = record.substr(kPayloadAt);
  const auto version = static_cast<std::uint8_t>(record[kVersionAt]);
  if (XXH32(payload.data(), payload.size(), version) == number_at(record, kChecksumAt)) return true;
  wasted += record.size();
  return false;
}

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
