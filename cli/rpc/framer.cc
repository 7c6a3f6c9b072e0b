#include "cli/rpc/framer.h"

#include <algorithm>
#include <utility>

#include "cli/rpc/protocol.h"

namespace branchseed::rpc {
namespace {

constexpr unsigned kNeverUsed = 0xc1;
constexpr std::size_t kIdleBufferBytes = std::size_t{1} << 18;

// What follows a value's first byte.
struct Layout {
  unsigned length_bytes = 0;
  unsigned length = 0;       // If the first byte holds it.
  unsigned values_each = 0;  // For each unit of length. With none, the length counts bytes.
  unsigned fixed_bytes = 0;
};

Layout layout_of(unsigned first) {
  const auto among = [&](unsigned low, unsigned high) { return low <= first && first <= high; };
  const auto doubling = [&](unsigned low) { return 1U << (first - low); };
  if (among(0x80, 0x8f)) return {.length = first - 0x80, .values_each = 2};              // fixmap
  if (among(0x90, 0x9f)) return {.length = first - 0x90, .values_each = 1};              // fixarray
  if (among(0xa0, 0xbf)) return {.length = first - 0xa0};                                // fixstr
  if (among(0xc4, 0xc6)) return {.length_bytes = doubling(0xc4)};                        // bin
  if (among(0xc7, 0xc9)) return {.length_bytes = doubling(0xc7), .fixed_bytes = 1};      // ext
  if (among(0xca, 0xcb)) return {.fixed_bytes = 4 * doubling(0xca)};                     // float
  if (among(0xcc, 0xcf)) return {.fixed_bytes = doubling(0xcc)};                         // uint
  if (among(0xd0, 0xd3)) return {.fixed_bytes = doubling(0xd0)};                         // int
  if (among(0xd4, 0xd8)) return {.fixed_bytes = 1 + doubling(0xd4)};                     // fixext
  if (among(0xd9, 0xdb)) return {.length_bytes = doubling(0xd9)};                        // str
  if (among(0xdc, 0xdd)) return {.length_bytes = 2 * doubling(0xdc), .values_each = 1};  // array
  if (among(0xde, 0xdf)) return {.length_bytes = 2 * doubling(0xde), .values_each = 2};  // map
  return {};
}

}  // namespace

void Framer::append(std::string_view bytes) {
  const std::size_t done = value_.skipped ? at_ : begin_;
  buffer_.erase(0, done);
  at_ -= done;
  begin_ = 0;
  if (done > kIdleBufferBytes) buffer_.shrink_to_fit();
  buffer_ += bytes;
}

std::string_view Framer::start() const {
  return value_.skipped ? std::string_view() : std::string_view(buffer_).substr(begin_);
}

Frame Framer::next() {
  using enum Frame::Status;
  while (true) {
    const std::size_t passed = std::min<std::uint64_t>(value_.payload, buffer_.size() - at_);
    at_ += passed;
    value_.payload -= passed;
    if (value_.payload > 0) return {};
    if (value_.owed == 0) {
      const Frame whole{kWhole, start().substr(0, at_ - begin_)};
      begin_ = at_;
      if (!std::exchange(value_, {}).skipped) return whole;
    }

    const std::string_view rest = std::string_view(buffer_).substr(at_);
    if (rest.empty()) return {};
    const auto first = static_cast<unsigned char>(rest.front());
    if (first == kNeverUsed) return {kInvalid, start()};
    const Layout layout = layout_of(first);
    if (rest.size() <= layout.length_bytes) return {};
    std::uint64_t length = layout.length;
    for (const char byte : rest.substr(1, layout.length_bytes)) {
      length = length << 8 | static_cast<unsigned char>(byte);
    }

    at_ += 1 + layout.length_bytes;
    value_.payload = layout.fixed_bytes + (layout.values_each == 0 ? length : 0);
    value_.size += 1 + layout.length_bytes + value_.payload;
    value_.values += length * layout.values_each;
    value_.owed = value_.owed - 1 + length * layout.values_each;
    const std::uint64_t least_size = value_.size + value_.owed;
    if (least_size > kSkippableBytes) return {kEndless, start()};
    if (!value_.skipped && (least_size > kMessageBytes || value_.values > kMessageValues)) {
      const Frame skipped{kSkipped, start()};
      value_.skipped = true;
      return skipped;
    }
  }
}

}  // namespace branchseed::rpc
