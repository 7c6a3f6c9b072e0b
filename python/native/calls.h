// The calls that have led to the running branch, with their arguments.
#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "pools/log.h"
#include "python/native/objects.h"

namespace branchseed::python {

class Calls {
 public:
  // Of the source. Tests are not recorded as calls.
  void add_file(const std::string& path, const std::string& source_folder);
  Constructions& constructions() { return constructions_; }

  // The innermost that a test could make, the outermost in the same file, and the outermost into
  // the source. A call that was given before is left out.
  std::vector<pools::Call> running();

 private:
  std::unordered_set<std::string> files_;
  std::unordered_set<std::size_t> given_;
  Constructions constructions_;
};

}  // namespace branchseed::python
