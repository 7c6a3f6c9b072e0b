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

nb::object copy_record(nb::handle record);

// A list holds either texts or records.
PyObject* copy_field(PyObject* field) {
  if (PyDict_CheckExact(field)) return made(PyDict_Copy(field));
  if (!PyList_CheckExact(field)) return Py_NewRef(field);
  if (PyList_GET_SIZE(field) == 0 || PyUnicode_CheckExact(PyList_GET_ITEM(field, 0))) {
    return made(PyList_GetSlice(field, 0, PY_SSIZE_T_MAX));
  }
  nb::list copy;
  for (const nb::handle record : nb::borrow<nb::list>(field)) copy.append(copy_record(record));
  return copy.release().ptr();
}

// A Seed or a Surrounding, which keep their fields in slots.
nb::object copy_record(nb::handle record) {
  nb::object copy = blank_like(record);
  for (const PyMemberDef* member = Py_TYPE(record.ptr())->tp_members; member->name; ++member) {
    slot(copy, *member) = copy_field(slot(record, *member));
  }
  return copy;
}

nb::object copy_seeds(const nb::list& seeds) {
  auto copy = nb::borrow<nb::list>(blank_like(seeds));
  for (const nb::handle seed : seeds) copy.append(copy_record(seed));
  if (seeds.empty()) copy.attr("reason") = seeds.attr("reason");
  return copy;
}

}  // namespace

void bind_results(nb::module_& module) { module.def("copy_seeds", copy_seeds); }

}  // namespace branchseed::python
