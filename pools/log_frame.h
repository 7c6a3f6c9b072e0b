// The frame around each record of a log, as log.h describes it: finding the sound ones, taking a
// log a part at a time, and dealing with its damage. Only FrameFinder verifies checksums.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace branchseed::pools {

inline constexpr std::string_view kMark =
    "\x94\xa3"
    "bsl";
inline constexpr char kUint32 = '\xce';
inline constexpr char kBin32 = '\xc6';
inline constexpr std::size_t kVersionAt = 5;
inline constexpr std::size_t kChecksumAt = 6;
inline constexpr std::size_t kLengthAt = 11;
inline constexpr std::size_t kPayloadAt = 16;

// A longer length is taken for damage, so that a flipped bit cannot make a reader hold a whole log.
inline constexpr std::size_t kLongestRecord = std::size_t{64} << 20;

struct Frame {
  std::size_t at = 0;
  std::string_view bytes;  // With the header.
  std::uint8_t version = 0;
};

// The whole and sound records of a log, in time linear in its size however it is damaged.
//
// Broken headers can each claim the same megabytes, so checksums that fail have an allowance. Once
// it is spent on one size, a record of about that size is passed over if it holds many headers.
class FrameFinder {
 public:
  explicit FrameFinder(std::string_view log) : log_(log) {}

  std::optional<Frame> next();

 private:
  bool is_sound(std::string_view record);

  std::string_view log_;
  std::size_t at_ = 0;
  // Bytes hashed in vain, by the bit width of the record's size.
  std::array<std::size_t, std::bit_width(kLongestRecord) + 1> wasted_{};
};

// Where to cut the start of a longer log so that no record is split. 0 if more must be read first.
std::size_t clean_cut(std::string_view start);

// Whether the bytes are less than one record, such as a writer may yet complete.
bool is_unfinished(std::string_view bytes);

// False only if no record has a newer version. Much quicker than reading them.
bool may_be_newer(std::string_view log);

// Cuts before every mark. In damaged bytes, each part is what is left of one record or more.
std::vector<std::string_view> split_at_marks(std::string_view bytes);

}  // namespace branchseed::pools
