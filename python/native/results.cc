// Copies of results, so that a remembered answer can be served again whatever its last receiver did
// to it. In Python, the copy would take ten times as long as the rest of such a request.
#include "python/native/bindings.h"
// Python.h must come first.
#include <structmember.h>

namespace branchseed::python {
namespace {

PyObject* made(PyObject* object) {
  if (object == nullptr) throw nb::python_error();
  return object;
}

nb::object blank_like(nb::handle model) {
  PyTypeObject* type = Py_TYPE(model.ptr());
  return nb::steal(made(type->tp_alloc(type, 0)));
}

PyObject*& slot(nb::handle object, const PyMemberDef& member) {
  return *reinterpret_cast<PyObject**>(reinterpret_cast<char*>(object.ptr()) + member.offset);
}

PyObject* copy_field(PyObject* field) {
  if (PyDict_CheckExact(field)) return made(PyDict_Copy(field));
  if (PyList_CheckExact(field)) return made(PyList_GetSlice(field, 0, PY_SSIZE_T_MAX));
  return Py_NewRef(field);
}

// A Seed keeps its fields in slots, and nothing in its lists and its dict can change.
nb::object copy_seed(nb::handle seed) {
  nb::object copy = blank_like(seed);
  for (const PyMemberDef* member = Py_TYPE(seed.ptr())->tp_members; member->name; ++member) {
    slot(copy, *member) = copy_field(slot(seed, *member));
  }
  return copy;
}

nb::object copy_seeds(const nb::list& seeds) {
  auto copy = nb::borrow<nb::list>(blank_like(seeds));
  for (const nb::handle seed : seeds) copy.append(copy_seed(seed));
  if (seeds.empty()) copy.attr("reason") = seeds.attr("reason");
  return copy;
}

}  // namespace

void bind_results(nb::module_& module) { module.def("copy_seeds", copy_seeds); }

}  // namespace branchseed::python
