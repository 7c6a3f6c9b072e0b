// The frame around each record of a log, as log.h describes it, for readers that take a log a part
// at a time or must deal with its damage. Nothing here verifies a checksum.
#pragma once

#include <cstddef>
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

// Where to cut the start of a longer log so that no record is split. 0 if more must be read first.
std::size_t clean_cut(std::string_view start);

// Whether the bytes are less than one record, such as a writer may yet complete.
bool is_unfinished(std::string_view bytes);

// False only if no record has a newer version. Much quicker than reading them.
bool may_be_newer(std::string_view log);

// Cuts before every mark. In damaged bytes, each part is what is left of one record or more.
std::vector<std::string_view> split_at_marks(std::string_view bytes);

}  // namespace branchseed::pools
