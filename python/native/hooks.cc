// Two ways into Python's loading of code. Written in Python, each would leave a frame of its own in
// the program's tracebacks, and shift the place that a warning's `stacklevel` names.
// Also the room that compiling takes, which Python can only give to all threads at once.
#include <csignal>
#include <string_view>

#include "python/native/bindings.h"

namespace branchseed::python {
namespace {

PyObject* call_both(PyObject* pair, PyObject* arguments, PyObject* keywords) {
  const nb::object result =
      nb::steal(PyObject_Call(PyTuple_GET_ITEM(pair, 0), arguments, keywords));
  if (!result.is_valid()) return nullptr;
  return PyObject_CallFunctionObjArgs(PyTuple_GET_ITEM(pair, 1), result.ptr(), arguments, nullptr);
}

// A function or method that returns then(first(*arguments), arguments).
nb::object followed_by(nb::handle first, nb::handle then) {
  static PyMethodDef definition{
      "followed_by", reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(call_both)),
      METH_VARARGS | METH_KEYWORDS};
  const nb::object function =
      nb::steal(PyCFunction_New(&definition, nb::make_tuple(first, then).ptr()));
  PyObject* method = function.is_valid() ? PyInstanceMethod_New(function.ptr()) : nullptr;
  if (!method) throw nb::python_error();
  return nb::steal(method);
}

// Python ends so after a KeyboardInterrupt that nothing caught, for its parent to see.
void die_of_interrupt() {
  std::signal(SIGINT, SIG_DFL);
  std::raise(SIGINT);
}

// `python script.py` imports nothing, but it announces the script to audit hooks, and treats an
// exception from one as the script's own. So the hook runs the script, and then raises SystemExit.
int run_script(const char* event, PyObject* arguments, void* prepare) {
  if (std::string_view(event) != "cpython.run_file") return 0;
  const nb::object code =
      nb::steal(PyObject_CallObject(static_cast<PyObject*>(prepare), arguments));
  if (!code.is_valid()) return -1;
  if (code.is_none()) return 0;

  PyObject* globals = PyModule_GetDict(PyImport_AddModule("__main__"));
  const nb::object result = nb::steal(PyEval_EvalCode(code.ptr(), globals, globals));
  if (result.is_valid()) PyErr_SetNone(PyExc_SystemExit);
  if (PyErr_Occurred() == PyExc_KeyboardInterrupt) Py_AtExit(die_of_interrupt);

  // As Python does, so that a traceback comes after what the script has printed.
  const nb::error_scope keep_exception;
  for (const char* name : {"stderr", "stdout"}) {
    if (PyObject* stream = PySys_GetObject(name)) {
      Py_XDECREF(PyObject_CallMethod(stream, "flush", nullptr));
    }
    PyErr_Clear();
  }
  return -1;
}

// `prepare` takes the script's path, and returns the code to run in its place or None.
void intercept_script(nb::handle prepare) {
  if (PySys_AddAuditHook(run_script, prepare.inc_ref().ptr()) < 0) throw nb::python_error();
}

// Python's check of recursion counts a thread's levels, so to leave some in advance makes room.
class Headroom {
 public:
  explicit Headroom(int levels) : levels_(levels) {
    for (int level = 0; level < levels_; ++level) Py_LeaveRecursiveCall();
  }
  Headroom(const Headroom&) = delete;
  Headroom& operator=(const Headroom&) = delete;
  ~Headroom() {
    for (int level = 0; level < levels_; ++level) {
      if (Py_EnterRecursiveCall("") != 0) PyErr_Clear();  // The limit was lowered meanwhile.
    }
  }

 private:
  int levels_;
};

nb::object with_headroom(int levels, nb::handle work) {
  const Headroom room(levels);
  return work();
}

}  // namespace

void bind_hooks(nb::module_& module) {
  module.def("followed_by", followed_by);
  module.def("intercept_script", intercept_script);
  module.def("with_headroom", with_headroom);
}

}  // namespace branchseed::python
