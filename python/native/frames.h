// Looking at the traced program's frames without a trace of it.
#pragma once

#include <Python.h>
#include <frameobject.h>

namespace branchseed::python {

// Building a frame object must not start a collection, whose finalisers could reach a tap.
class CollectorPause {
 public:
  CollectorPause() = default;
  CollectorPause(const CollectorPause&) = delete;
  CollectorPause& operator=(const CollectorPause&) = delete;
  ~CollectorPause() {
    if (was_enabled_) PyGC_Enable();
  }

 private:
  bool was_enabled_ = PyGC_Disable() != 0;
};

// A running frame keeps its code and its caller alive.
template <class T>
T* borrowed(T* object) {
  Py_XDECREF(object);
  return object;
}

// What the parameter with that index and name holds now, or null. It is borrowed. Reading
// `f_locals` would leave a copy in the frame, and so keep objects alive for longer.
PyObject* parameter_value(PyFrameObject* frame, int index, PyObject* name);

}  // namespace branchseed::python
