// A file cut into the units that can change apart from each other, with the names that each gives
// a value and the names that it reads. It depends on the file's content alone.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/project/imports.h"
#include "extractor/ir.h"

namespace branchseed {

// A statement of the module or of a class, or one name of an import. A function is one unit with
// all that it holds, and a class is one without its body.
struct Unit {
  enum class Kind : std::uint8_t {
    kCode,
    kClass,
    kImport,
    kArgument,  // A global that the file passes to one of its own functions or classes.
  };
  static constexpr std::uint32_t kNoOwner = UINT32_MAX;
  // As a name, a starred import. As a use, whatever the file defines.
  static constexpr std::string_view kEverything = "*";

  Kind kind = Kind::kCode;
  std::uint64_t hash = 0;        // Of its syntax: not of its layout, comments or docstrings.
  std::uint32_t first_line = 0;  // 0 for an import or an argument.
  std::uint32_t last_line = 0;
  std::uint32_t owner = kNoOwner;       // The class in whose body it is.
  std::vector<std::string> names;       // The globals that it binds or changes.
  std::vector<std::string> attributes;  // Those that it defines or changes, of whatever object.
  std::vector<std::string> uses;        // "global", "global.dotted.name" or ".attribute".
  std::vector<std::uint32_t> needs;     // Units that count for it without being named.
  std::vector<std::string> bases;       // Of a class, dotted.
  std::uint32_t level = 0;              // Of an import: its leading dots,
  std::string target;                   // and "module" or "module:name".
  std::string arguments;  // Of a function or class: the name that its kArgument units have.
};

struct Outline {
  std::uint64_t hash = 0;  // Of the file's content.
  ImportHints hints;
  std::vector<Unit> units;  // In source order, a class before its body.
};

// Leaves the hash to the caller. It recurses; see with_deep_stack().
Outline outline_of(const ir::Module& module);

}  // namespace branchseed
