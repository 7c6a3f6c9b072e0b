// Bounds one walk over a value, which may contain itself or share its parts a great many times.
#pragma once

#include <cstddef>

#include "value/capacity.h"
#include "value/value.h"

namespace branchseed {

class Walk {
 public:
  static constexpr std::size_t kWork = 40 * capacity::kSequenceLength;
  static constexpr std::size_t kWorkPerValue = 8;  // A character counts as one.

  // Holds one level of the walk while it lives. Throws Unsupported past either bound.
  class Step {
   public:
    Step(Walk& walk, const Value& value) : walk_(walk) {
      walk_.spend(kWorkPerValue + (value.is_text() ? value.text().size() : 0));
      if (walk_.depth_ > capacity::kValueDepth) throw Unsupported{"a value nested that deeply"};
      ++walk_.depth_;
    }
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    ~Step() { --walk_.depth_; }

   private:
    Walk& walk_;
  };

  void spend(std::size_t work) {
    work_ += work;
    if (work_ > kWork) throw Unsupported{"a value that large"};
  }

 private:
  std::size_t depth_ = 0;
  std::size_t work_ = 0;
};

}  // namespace branchseed
