// What a sleeping probe still does at each evaluation: it checks, without copying them, that the
// operands which hold steady have no new value.
#pragma once

#include <Python.h>

#include <cstddef>
#include <utility>
#include <vector>

#include "python/native/session.h"

namespace branchseed::python {

class Lookout {
 public:
  Lookout() = default;
  Lookout(const Lookout&) = delete;
  Lookout& operator=(const Lookout&) = delete;
  ~Lookout() { drop(); }

  // Begins afresh. `watched` has a flag for each operand.
  void reset(const std::vector<bool>& watched);
  bool watches_any() const { return watched_ > 0; }
  // Changes are counted from here.
  void start_period();

  // The usual case of see(), which needs no frame: a later operand is the very object that it was.
  bool sees_again(std::size_t position, PyObject* operand) {
    if (position == 0 || position >= operands_.size()) return false;
    if (operands_[position].kept != operand || !operands_[position].is_known) return false;
    count_ = position + 1;
    return true;
  }

  // Returns whether the operand has a value that it never had. A null one is not recorded.
  bool see(const void* frame, std::size_t position, PyObject* operand) {
    if (position == 0) frame_ = frame;
    if (position >= operands_.size()) return false;
    Operand& slot = operands_[position];
    if (frame != frame_) {
      slot.is_known = false;
    } else {
      count_ = position + 1;
      if (operand == slot.kept && slot.is_known) return false;
      keep(slot, operand);
    }
    return slot.is_watched && is_new(slot, operand);
  }

  // Hands over the frame's operands before `end`, as far as they were numbers or short texts.
  // Returns false if this has not seen the frame's evaluation.
  bool recall(const void* frame, std::size_t end, Copies& into);
  void forget(const void* frame) {
    if (frame == frame_) frame_ = nullptr;
  }
  void drop();

 private:
  struct Operand {
    PyObject* kept = nullptr;  // Owned. It cannot change, has no finaliser, and is small.
    bool is_absent = false;
    bool is_watched = false;
    bool is_known = false;  // `kept` needs no further look.
    std::size_t latest = 0;
    std::size_t changes = 0;
    Seen values;
  };

  static void keep(Operand& slot, PyObject* operand) {
    slot.is_absent = operand == nullptr;
    slot.is_known = operand != nullptr && is_small_scalar(operand);
    Py_XDECREF(std::exchange(slot.kept, slot.is_known ? Py_NewRef(operand) : nullptr));
  }
  bool is_new(Operand& slot, PyObject* operand);

  std::vector<Operand> operands_;
  std::size_t watched_ = 0;
  const void* frame_ = nullptr;
  std::size_t count_ = 0;
};

}  // namespace branchseed::python
