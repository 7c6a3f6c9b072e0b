// Text from files and arguments, made safe to print.
#pragma once

#include <string>
#include <string_view>

namespace branchseed {

// Control characters, marks that reorder or break a line, and bytes that are not UTF-8 become
// backslash escapes. Backslashes stay as they are, so applying this twice changes nothing more.
std::string printable(std::string_view text);

}  // namespace branchseed
