#include "python/native/frames.h"

#if PY_MINOR_VERSION == 11
#include <internal/pycore_frame.h>
#endif

namespace branchseed::python {

PyObject* parameter_value(PyFrameObject* frame, [[maybe_unused]] int index,
                          [[maybe_unused]] PyObject* name) {
#if PY_MINOR_VERSION >= 12
  PyObject* value = borrowed(PyFrame_GetVar(frame, name));
  if (!value) PyErr_Clear();
  return value;
#else
#if PY_MINOR_VERSION == 11
  PyObject* value = frame->f_frame->localsplus[index];
#else
  const PyCodeObject* code = frame->f_code;
  PyObject* value = frame->f_localsplus[index];
  for (Py_ssize_t i = 0; code->co_cell2arg && i < PyTuple_GET_SIZE(code->co_cellvars); ++i) {
    if (code->co_cell2arg[i] == index) value = frame->f_localsplus[code->co_nlocals + i];
  }
#endif
  return value && PyCell_Check(value) ? PyCell_GET(value) : value;
#endif
}

}  // namespace branchseed::python
