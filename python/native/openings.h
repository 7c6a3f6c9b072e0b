// Tells the filter for secrets of the files that the program opens, and of changes to its
// environment. The interpreter's lock guards all of this.
#pragma once

#include "engine/secrets/origins.h"

namespace branchseed::python {

class Openings {
 public:
  explicit Openings(secrets::Origins& origins);
  Openings(const Openings&) = delete;
  Openings& operator=(const Openings&) = delete;
  ~Openings();

 private:
  secrets::Origins& origins_;
};

}  // namespace branchseed::python
