// Python's text codecs, by any of their names, through iconv.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace branchseed::syntax {

bool names_utf8(std::string_view codec);

// UTF-8 with the byte 0xFF wherever decoding failed, or nothing if the codec is unknown.
std::optional<std::string> transcode(std::string_view bytes, std::string_view codec);

}  // namespace branchseed::syntax
