// The objects that instrumented code calls; branchseed/recorder/rewrite.py shows where. They are
// written against Python's C API, whose calls the interpreter specialises, since they run at every
// branch of the traced program.
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/vector.h>

#include <new>

#include "python/native/bindings.h"
#include "python/native/probe.h"

namespace branchseed::python {
namespace {

struct Probes {
  std::shared_ptr<BranchProbe> branch;
  std::shared_ptr<FunctionProbe> function;
};

// An idle tap has neither probe, and only hands values on.
struct Tap {
  PyObject base;
  Probes probes;
};

// Stands in for an operand of `and` or `or` whose class decides its truth. Python then asks for
// that truth exactly as often as it would have, and the tap overhears the first answer.
struct Box {
  PyObject base;
  PyObject* value;
  PyObject* tap;  // Null once it has been told.
};

PyTypeObject* tap_type = nullptr;
PyTypeObject* box_type = nullptr;

Probes& probes_of(PyObject* tap) { return reinterpret_cast<Tap*>(tap)->probes; }

// Running out of memory costs an observation, and must not unwind through the interpreter.
template <class Probe, class Action>
void tell(const std::shared_ptr<Probe>& probe, Action action) noexcept {
  try {
    if (probe) action(*probe);
  } catch (const std::bad_alloc&) {
    return;
  }
}

void conclude(PyObject* tap, bool outcome) {
  tell(probes_of(tap).branch, [&](BranchProbe& probe) { probe.conclude(outcome); });
}

PyObject* enter(PyObject* self, PyObject* const* arguments, Py_ssize_t count) {
  tell(probes_of(self).function,
       [&](FunctionProbe& probe) { probe.enter({arguments, static_cast<std::size_t>(count)}); });
  Py_RETURN_NONE;
}

PyObject* first(PyObject* self, PyObject* operand) {
  tell(probes_of(self).branch, [&](BranchProbe& probe) { probe.begin(operand); });
  return Py_NewRef(operand);
}

PyObject* receiver(PyObject* self, PyObject* operand) {
  tell(probes_of(self).branch,
       [&](BranchProbe& probe) { probe.begin(PyModule_Check(operand) ? nullptr : operand); });
  return Py_NewRef(operand);
}

PyObject* next(PyObject* self, PyObject* operand) {
  tell(probes_of(self).branch, [&](BranchProbe& probe) { probe.add(operand); });
  return Py_NewRef(operand);
}

PyObject* yes(PyObject* self, PyObject* /*unused*/) {
  conclude(self, true);
  Py_RETURN_TRUE;
}

PyObject* no(PyObject* self, PyObject* /*unused*/) {
  conclude(self, false);
  Py_RETURN_FALSE;
}

PyObject* note(PyObject* self, PyObject* value) {
  PyObject* same = first(self, value);
  conclude(self, true);
  return same;
}

PyObject* guard_failed(PyObject* self, PyObject* /*unused*/) {
  tell(probes_of(self).branch, [](BranchProbe& probe) { probe.guard_failed(); });
  Py_RETURN_FALSE;
}

PyObject* next_case(PyObject* self, PyObject* /*unused*/) {
  tell(probes_of(self).branch, [](BranchProbe& probe) { probe.next_case(); });
  Py_RETURN_FALSE;
}

// Calls `action` on this tap and on those that follow the first argument, and returns that.
template <class Action>
PyObject* broadcast(PyObject* self, PyObject* const* arguments, Py_ssize_t count, Action action) {
  if (count == 0) return PyErr_Format(PyExc_TypeError, "a value is needed");
  action(self);
  for (PyObject* tap : std::span(arguments + 1, arguments + count)) {
    if (Py_IS_TYPE(tap, tap_type)) action(tap);
  }
  return Py_NewRef(arguments[0]);
}

PyObject* subject(PyObject* self, PyObject* const* arguments, Py_ssize_t count) {
  return broadcast(self, arguments, count,
                   [&](PyObject* tap) { Py_DECREF(first(tap, arguments[0])); });
}

PyObject* unraised(PyObject* self, PyObject* const* arguments, Py_ssize_t count) {
  return broadcast(self, arguments, count, [](PyObject* tap) { conclude(tap, false); });
}

PyObject* box(PyObject* self, PyObject* value) {
  if (const std::optional<bool> outcome = plain_truth(value)) {
    conclude(self, *outcome);
    return Py_NewRef(value);
  }
  Box* boxed = PyObject_New(Box, box_type);
  if (!boxed) return nullptr;
  boxed->value = Py_NewRef(value);
  boxed->tap = Py_NewRef(self);
  return &boxed->base;
}

PyObject* unbox(PyObject* /*self*/, PyObject* value) {
  return Py_NewRef(Py_IS_TYPE(value, box_type) ? reinterpret_cast<Box*>(value)->value : value);
}

int box_truth(PyObject* self) {
  Box* boxed = reinterpret_cast<Box*>(self);
  const int truth = PyObject_IsTrue(boxed->value);
  if (truth >= 0 && boxed->tap) {
    conclude(boxed->tap, truth == 1);
    Py_CLEAR(boxed->tap);
  }
  return truth;
}

// A function that is pickled by value, as cloudpickle does, arrives with idle taps.
PyObject* reduce(PyObject* /*self*/, PyObject* /*unused*/) {
  const nb::object module = nb::steal(PyImport_ImportModule("branchseed.recorder.rewrite"));
  if (!module.is_valid()) return nullptr;
  return Py_BuildValue("N()", PyObject_GetAttrString(module.ptr(), "idle_tap"));
}

void release(PyObject* self) {
  PyTypeObject* type = Py_TYPE(self);
  PyObject_Free(self);
  Py_DECREF(type);
}

void destroy_tap(PyObject* self) {
  std::destroy_at(&probes_of(self));
  release(self);
}

void destroy_box(PyObject* self) {
  Py_XDECREF(reinterpret_cast<Box*>(self)->tap);
  Py_DECREF(reinterpret_cast<Box*>(self)->value);
  release(self);
}

PyMethodDef variadic(const char* name, PyObject* (*call)(PyObject*, PyObject* const*, Py_ssize_t)) {
  return {name, reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(call)), METH_FASTCALL};
}

PyTypeObject* make_type(const char* name, int size, std::vector<PyType_Slot> slots) {
  slots.push_back({});
  PyType_Spec spec{
      name, size, 0,
      Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION,
      slots.data()};
  PyObject* type = PyType_FromSpec(&spec);
  if (!type) throw nb::python_error();
  return reinterpret_cast<PyTypeObject*>(type);
}

void make_types() {
  static PyMethodDef methods[] = {
      variadic("enter", enter),
      variadic("subject", subject),
      variadic("unraised", unraised),
      {"first", first, METH_O},
      {"receiver", receiver, METH_O},
      {"next", next, METH_O},
      {"note", note, METH_O},
      {"box", box, METH_O},
      {"unbox", unbox, METH_O},
      {"yes", yes, METH_NOARGS},
      {"no", no, METH_NOARGS},
      {"guard_failed", guard_failed, METH_NOARGS},
      {"next_case", next_case, METH_NOARGS},
      {"__reduce__", reduce, METH_NOARGS},
      {},
  };
  tap_type =
      make_type("branchseed._native.Tap", sizeof(Tap),
                {{Py_tp_methods, methods}, {Py_tp_dealloc, reinterpret_cast<void*>(destroy_tap)}});
  box_type = make_type("branchseed._native.Box", sizeof(Box),
                       {{Py_nb_bool, reinterpret_cast<void*>(box_truth)},
                        {Py_tp_dealloc, reinterpret_cast<void*>(destroy_box)}});
}

nb::object make_tap(Probes probes) {
  Tap* tap = PyObject_New(Tap, tap_type);
  if (!tap) throw nb::python_error();
  std::construct_at(&tap->probes, std::move(probes));
  return nb::steal(&tap->base);
}

nb::object function_tap(const std::shared_ptr<Session>& session,
                        const std::vector<std::string>& parameters, bool nested) {
  return make_tap({.function = std::make_shared<FunctionProbe>(session, parameters, nested)});
}

nb::object branch_tap(const std::shared_ptr<Session>& session, nb::handle function,
                      const std::string& id, const std::vector<std::string>& relations,
                      bool records, bool has_operands) {
  BranchProbe::Plan plan{.id = id, .records = records, .has_operands = has_operands};
  for (const std::string& name : relations) plan.relations.push_back(pools::relation_named(name));
  const bool in_function = Py_IS_TYPE(function.ptr(), tap_type);
  return make_tap(
      {.branch = std::make_shared<BranchProbe>(
           session, in_function ? probes_of(function.ptr()).function : nullptr, std::move(plan))});
}

nb::object global_tap(const std::shared_ptr<Session>& session, const std::string& id) {
  BranchProbe::Plan plan{.id = id, .records = true, .has_operands = true, .is_branch = false};
  return make_tap({.branch = std::make_shared<BranchProbe>(session, nullptr, std::move(plan))});
}

}  // namespace

void bind_taps(nb::module_& module) {
  make_types();
  nb::class_<Session>(module, "Session")
      .def("taps_every_operand", &Session::taps_every_operand)
      .def("stop", &Session::stop);
  module.def("function_tap", function_tap);
  module.def("branch_tap", branch_tap, nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg());
  module.def("global_tap", global_tap);
  module.def("idle_tap", [] { return make_tap({}); });
}

}  // namespace branchseed::python
