// Parses one logical line by itself, by making up what Python needs around it.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "extractor/ir.h"
#include "extractor/syntax/token.h"

namespace branchseed::strings {

struct Alone {
  std::unique_ptr<const ir::Module> module;  // It has problems if the line is not Python.
  std::uint32_t begin = 0;                   // Where the line starts in the module's text.
};

// The tokens, of which there is at least one, point into `text`.
Alone parse_alone(std::string_view text, std::span<const syntax::Token> tokens);

}  // namespace branchseed::strings
