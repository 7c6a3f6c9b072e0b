// The code that comments exempt, with the meaning that coverage.py gives them by default.
#pragma once

#include <cstdint>
#include <vector>

#include "extractor/ir.h"

namespace branchseed::cfg {

class Pragmas {
 public:
  explicit Pragmas(const ir::Module& module);

  // `# pragma: no cover`: its statement, or the whole clause, function or class that it heads.
  bool excludes(std::uint32_t offset) const;
  // `# pragma: no branch`: its statement or header only.
  bool excuses(std::uint32_t offset) const;

 private:
  // Ascending, and apart.
  std::vector<ir::Span> excluded_;
  std::vector<ir::Span> excused_;
};

}  // namespace branchseed::cfg
