// How a tap that has nothing left to report is taken out of running code.
//
// Instrumented code asks `GATE is not None` before it calls a tap, and GATE is a constant of the
// code object. Changing that constant in place reaches every closure and every running frame at
// once, needs no compiler, and leaves two of the interpreter's cheapest instructions behind.
#pragma once

#include <Python.h>

#include <memory>
#include <vector>

namespace branchseed::python {

// Open while any claim on it is held.
class Gate {
 public:
  Gate(PyObject* code, Py_ssize_t index);  // Of the constant.
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate();

  void count(int claims);
  // What its constant is while it is open.
  static PyObject* open_mark();

 private:
  PyObject* code_;  // A weak reference: the code owns the taps, and they own this.
  Py_ssize_t index_;
  int claims_ = 0;
};

// A probe's wish to be told something. It starts out held.
class Claim {
 public:
  void attach(std::shared_ptr<Gate> gate);
  void hold(bool held);

 private:
  std::vector<std::shared_ptr<Gate>> gates_;
  bool held_ = true;
};

}  // namespace branchseed::python
