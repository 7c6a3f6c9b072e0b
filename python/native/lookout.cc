#include "python/native/lookout.h"

#include <algorithm>
#include <utility>

#include "python/native/pacing.h"

namespace branchseed::python {

void Lookout::reset(const std::vector<bool>& watched) {
  drop();
  operands_.assign(watched.size(), {});
  for (std::size_t i = 0; i < watched.size(); ++i) operands_[i].is_watched = watched[i];
  watched_ = static_cast<std::size_t>(std::ranges::count(watched, true));
}

void Lookout::start_period() {
  for (Operand& slot : operands_) slot.changes = 0;
}

// A counter or a scanner's character is no setting, and nor is what cannot be recorded.
bool Lookout::is_new(Operand& slot, PyObject* operand) {
  const std::size_t print = operand != nullptr ? fingerprint(operand) : kOpaque;
  if (std::exchange(slot.latest, print) == print && print != kOpaque) return false;
  if (print == kOpaque || PyLong_Check(operand) || PyFloat_Check(operand) ||
      (PyUnicode_Check(operand) && PyUnicode_GET_LENGTH(operand) <= 1)) {
    ++slot.changes;
  }
  if (slot.values.full() || slot.changes > pacing::kRestlessChanges) {
    slot.is_watched = false;
    --watched_;
    return false;
  }
  return slot.values.add(print);
}

bool Lookout::recall(const void* frame, std::size_t end, Copies& into) {
  if (frame != frame_) return false;
  into.clear();
  for (const Operand& slot : std::span(operands_).first(std::min(end, count_))) {
    if (!slot.is_absent) into.add(slot.kept != nullptr ? slot.kept : Py_Ellipsis, Effort::kFull);
  }
  frame_ = nullptr;
  return true;
}

void Lookout::drop() {
  for (Operand& slot : operands_) keep(slot, nullptr);
  frame_ = nullptr;
}

}  // namespace branchseed::python
