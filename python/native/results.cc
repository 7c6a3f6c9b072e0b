// Copies of results, so that a remembered answer can be served again whatever its last receiver did
// to it. In Python, the copy would take ten times as long as the rest of such a request.
#include "python/native/bindings.h"
// Python.h must come first.
#include <structmember.h>

#include <array>

#include "engine/engine.h"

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

bool is_spare_copy(PyObject* copy, PyObject* model);

// Only what cannot change is shared, and most parts are such.
bool is_spare(PyObject* copy, PyObject* model) {
  return copy == model || is_spare_copy(copy, model);
}

bool has_spare_items(PyObject* copy, PyObject* model) {
  if (PyList_GET_SIZE(copy) != PyList_GET_SIZE(model)) return false;
  for (Py_ssize_t at = 0; at < PyList_GET_SIZE(model); ++at) {
    if (!is_spare(PyList_GET_ITEM(copy, at), PyList_GET_ITEM(model, at))) return false;
  }
  return true;
}

bool has_same_entries(PyObject* copy, PyObject* model) {
  if (PyDict_GET_SIZE(copy) != PyDict_GET_SIZE(model)) return false;
  std::array<PyObject*, 2> ours{};
  std::array<PyObject*, 2> theirs{};
  for (Py_ssize_t at = 0, other = 0; PyDict_Next(model, &at, &ours[0], &ours[1]) != 0;) {
    if (PyDict_Next(copy, &other, &theirs[0], &theirs[1]) == 0 || ours != theirs) return false;
  }
  return true;
}

// Whether the copy is as it was made, and only its owner refers to it or to any part of it.
[[gnu::noinline]] bool is_spare_copy(PyObject* copy, PyObject* model) {
  if (copy == nullptr || Py_TYPE(copy) != Py_TYPE(model) || Py_REFCNT(copy) != 1) return false;
  if (PyList_Check(model)) return has_spare_items(copy, model);
  if (PyDict_Check(model)) return has_same_entries(copy, model);
  const PyMemberDef* member = Py_TYPE(model)->tp_members;
  if (member == nullptr || !PyType_HasFeature(Py_TYPE(model), Py_TPFLAGS_HEAPTYPE)) return false;
  for (; member->name != nullptr; ++member) {
    if (!is_spare(slot(copy, *member), slot(model, *member))) return false;
  }
  return true;
}

// `kept` holds the answer, its last copy, which is served again once its receiver has let go, and
// the engine's generation. None if that has passed.
nb::object serve_again(Engine& engine, const nb::list& kept) {
  const std::uint64_t made_in = PyLong_AsUnsignedLongLong(PyList_GET_ITEM(kept.ptr(), 2));
  if (made_in == 0 || made_in != engine.generation()) return nb::none();
  PyObject* model = PyList_GET_ITEM(kept.ptr(), 0);
  PyObject* last = PyList_GET_ITEM(kept.ptr(), 1);
  if (PyList_GET_SIZE(model) != 0 && is_spare(last, model)) return nb::borrow(last);
  nb::object copy = copy_seeds(nb::borrow<nb::list>(model));
  PyList_SetItem(kept.ptr(), 1, Py_NewRef(copy.ptr()));
  return copy;
}

}  // namespace

void bind_results(nb::module_& module) {
  module.def("copy_seeds", copy_seeds);
  module.def("serve_again", serve_again);
}

}  // namespace branchseed::python
