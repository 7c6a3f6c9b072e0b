// Source as coloured lines, and other small readings of Python text for people.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cfg/cfg.h"

namespace branchseed::inspection {

enum class Syntax : std::uint8_t { kPlain, kKeyword, kString, kNumber, kComment, kDefinition };

struct Piece {
  std::string text;  // Printable, with tabs expanded.
  Syntax syntax = Syntax::kPlain;
  std::optional<cfg::BranchIndex> branch;  // The innermost one that covers it.
};
using SourceLine = std::vector<Piece>;

std::vector<SourceLine> highlight(const ir::Module& module, std::span<const cfg::Branch> branches);

// At most `length` characters, ending in "..." if some were cut.
std::string clipped(const std::string& text, std::size_t length);

bool is_dotted_name(std::string_view text);

}  // namespace branchseed::inspection
