#include "python/native/gate.h"

#include <utility>

#include "python/native/bindings.h"

namespace branchseed::python {
namespace {

// An open gate's constant. It hashes as None does, so that a code object's hash never changes.
PyObject* mark = nullptr;

Py_hash_t hash_as_none(PyObject* /*self*/) { return PyObject_Hash(Py_None); }

// A function that is pickled by value arrives with its gates closed.
PyObject* reduce(PyObject* /*self*/, PyObject* /*unused*/) {
  return Py_BuildValue("O()", Py_TYPE(Py_None));
}

// Null once the object is gone.
nb::object referent(PyObject* reference) {
#if PY_VERSION_HEX >= 0x030D0000
  PyObject* object = nullptr;
  PyWeakref_GetRef(reference, &object);
  return nb::steal(object);
#else
  PyObject* object = PyWeakref_GetObject(reference);
  return Py_IsNone(object) ? nb::object() : nb::borrow(object);
#endif
}

}  // namespace

Gate::Gate(PyObject* code, Py_ssize_t index)
    : code_(PyWeakref_NewRef(code, nullptr)), index_(index) {
  if (code_ == nullptr) throw nb::python_error();
}

Gate::~Gate() { Py_DECREF(code_); }

PyObject* Gate::open_mark() { return mark; }

void Gate::count(int claims) {
  claims_ += claims;
  const nb::object code = referent(code_);
  if (!code.is_valid()) return;
  PyObject* constants = reinterpret_cast<PyCodeObject*>(code.ptr())->co_consts;
  PyObject* before = PyTuple_GET_ITEM(constants, index_);
  PyTuple_SET_ITEM(constants, index_, Py_NewRef(claims_ > 0 ? mark : Py_None));
  Py_DECREF(before);
}

void Claim::attach(std::shared_ptr<Gate> gate) {
  gate->count(held_ ? 1 : 0);
  gates_.push_back(std::move(gate));
}

void Claim::hold(bool held) {
  if (std::exchange(held_, held) == held) return;
  for (const std::shared_ptr<Gate>& gate : gates_) gate->count(held ? 1 : -1);
}

void bind_gates(nb::module_& module) {
  static PyMethodDef methods[] = {{"__reduce__", reduce, METH_NOARGS}, {}};
  PyType_Slot slots[] = {
      {Py_tp_hash, reinterpret_cast<void*>(hash_as_none)}, {Py_tp_methods, methods}, {}};
  PyType_Spec spec{"branchseed._native.OpenGate", sizeof(PyObject), 0,
                   Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
  PyObject* type = PyType_FromSpec(&spec);
  if (type != nullptr) mark = PyObject_New(PyObject, reinterpret_cast<PyTypeObject*>(type));
  if (mark == nullptr) throw nb::python_error();
#if PY_VERSION_HEX >= 0x030C0000
  // Python 3.14 specialises an instruction by whether its constant is immortal, as None is.
  Py_SET_REFCNT(mark, Py_REFCNT(Py_None));
#endif
  module.attr("open_gate") = nb::handle(mark);
}

}  // namespace branchseed::python
