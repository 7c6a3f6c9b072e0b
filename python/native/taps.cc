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

// What `tap[value]` does. A subscript costs the interpreter less than a method's call.
enum class Role : std::uint8_t { kPass, kOperand, kReceiver, kNote, kBox, kUnbox, kSecret };

struct Probes {
  Role role = Role::kPass;
  std::size_t position = 0;
  std::shared_ptr<BranchProbe> branch;
  std::shared_ptr<FunctionProbe> function;
  std::shared_ptr<ConstructorProbe> constructor;
  std::shared_ptr<LineProbe> line;
  std::shared_ptr<SecretProbe> secret;
};

// An idle tap has no probe, and only hands values on.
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

Objects objects(PyObject* const* arguments, Py_ssize_t count) {
  return {arguments, static_cast<std::size_t>(count)};
}

void conclude(PyObject* tap, bool outcome, Objects passed = {}) {
  tell(probes_of(tap).branch, [&](BranchProbe& probe) { probe.conclude(outcome, passed); });
}

void see(PyObject* tap, PyObject* operand) {
  const Probes& probes = probes_of(tap);
  tell(probes.branch, [&](BranchProbe& probe) { probe.see(probes.position, operand); });
}

PyObject* reach(PyObject* self) {
  tell(probes_of(self).line, [](LineProbe& probe) { probe.reach(); });
  return PyErr_Occurred() ? nullptr : Py_NewRef(Py_None);
}

PyObject* enter(PyObject* self, PyObject* const* arguments, Py_ssize_t count) {
  tell(probes_of(self).function,
       [&](FunctionProbe& probe) { probe.enter(objects(arguments, count)); });
  tell(probes_of(self).constructor,
       [&](ConstructorProbe& probe) { probe.enter(objects(arguments, count)); });
  Py_RETURN_NONE;
}

PyObject* yes(PyObject* self, PyObject* const* arguments, Py_ssize_t count) {
  conclude(self, true, objects(arguments, count));
  Py_RETURN_TRUE;
}

PyObject* no(PyObject* self, PyObject* const* arguments, Py_ssize_t count) {
  conclude(self, false, objects(arguments, count));
  Py_RETURN_FALSE;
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
  return broadcast(self, arguments, count, [&](PyObject* tap) { see(tap, arguments[0]); });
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

PyObject* pass_through(PyObject* self, PyObject* value) {
  switch (probes_of(self).role) {
    case Role::kOperand:
      see(self, value);
      break;
    case Role::kReceiver:
      see(self, PyModule_Check(value) ? nullptr : value);
      break;
    case Role::kNote:
      see(self, value);
      conclude(self, true);
      break;
    case Role::kBox:
      return box(self, value);
    case Role::kUnbox:
      return Py_NewRef(Py_IS_TYPE(value, box_type) ? reinterpret_cast<Box*>(value)->value : value);
    case Role::kSecret:
      tell(probes_of(self).secret, [&](const SecretProbe& probe) { probe.see(value); });
      break;
    case Role::kPass:
      break;
  }
  return Py_NewRef(value);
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
      variadic("yes", yes),
      variadic("no", no),
      {"guard_failed", guard_failed, METH_NOARGS},
      {"next_case", next_case, METH_NOARGS},
      {"__reduce__", reduce, METH_NOARGS},
      {},
  };
  tap_type = make_type("branchseed._native.Tap", sizeof(Tap),
                       {{Py_tp_methods, methods},
                        {Py_mp_subscript, reinterpret_cast<void*>(pass_through)},
                        {Py_nb_invert, reinterpret_cast<void*>(reach)},
                        {Py_tp_dealloc, reinterpret_cast<void*>(destroy_tap)}});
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

using SessionRef = const std::shared_ptr<Session>&;
using Strings = std::vector<std::string>;

const Probes& probes_in(nb::handle tap) {
  if (!Py_IS_TYPE(tap.ptr(), tap_type)) throw nb::type_error("a tap is needed");
  return probes_of(tap.ptr());
}

nb::object line_tap(SessionRef session, const std::string& file,
                    const std::vector<pools::LineKey>& keys) {
  return make_tap({.line = std::make_shared<LineProbe>(session, file, keys)});
}

nb::object function_tap(SessionRef session, const std::string& id, const Strings& parameters,
                        const std::vector<bool>& passed, bool nested) {
  if (passed.size() != parameters.size()) throw nb::value_error("each parameter needs a flag");
  FunctionProbe::Plan plan{id, parameters, passed, nested};
  return make_tap({.function = std::make_shared<FunctionProbe>(session, std::move(plan))});
}

nb::object constructor_tap(SessionRef session, const Strings& parameters) {
  return make_tap({.constructor = std::make_shared<ConstructorProbe>(session, parameters)});
}

nb::object branch_tap(SessionRef session, nb::handle function, const std::string& id,
                      const Strings& relations, bool records, const std::vector<bool>& watched) {
  BranchProbe::Plan plan{.id = id, .records = records, .watched = watched};
  for (const std::string& name : relations) plan.relations.push_back(pools::relation_named(name));
  const auto owner = function.is_none() ? nullptr : probes_in(function).function;
  return make_tap({.role = Role::kBox,
                   .branch = std::make_shared<BranchProbe>(session, owner, std::move(plan))});
}

nb::object operand_tap(nb::handle branch, std::size_t position, bool is_receiver) {
  return make_tap({.role = is_receiver ? Role::kReceiver : Role::kOperand,
                   .position = position,
                   .branch = probes_in(branch).branch});
}

nb::object global_tap(SessionRef session, const std::string& id) {
  BranchProbe::Plan plan{.id = id, .records = true, .watched = {true}, .is_branch = false};
  return make_tap({.role = Role::kNote,
                   .branch = std::make_shared<BranchProbe>(session, nullptr, std::move(plan))});
}

nb::object secret_tap(SessionRef session, const std::string& name) {
  return make_tap(
      {.role = Role::kSecret, .secret = std::make_shared<SecretProbe>(SecretProbe{session, name})});
}

// A claim is a tap's place with an outcome, or with None for whatever else it wants to be told.
void attach_gate(nb::handle code, std::size_t index, nb::handle claims, const nb::list& taps) {
  const auto gate = std::make_shared<Gate>(code.ptr(), static_cast<Py_ssize_t>(index));
  for (const nb::handle claim : claims) {
    const Probes& probes = probes_in(nb::object(taps[nb::cast<long>(claim[0])]));
    const nb::object outcome = claim[1];
    if (probes.line) probes.line->claim().attach(gate);
    if (probes.function) probes.function->claim().attach(gate);
    if (probes.constructor) probes.constructor->claim().attach(gate);
    if (!probes.branch) continue;
    BranchProbe& branch = *probes.branch;
    (outcome.is_none() ? branch.operands_claim() : branch.outcome_claim(Py_IsTrue(outcome.ptr())))
        .attach(gate);
  }
}

// A copy of a template's code, with taps and gates in the place of the constants that stand for
// them; see branchseed/recorder/templates.py. It recurses no deeper than Python's compiler has.
nb::object with_taps(nb::handle code, double mark, const nb::list& taps, nb::handle gates) {
  if (!PyCode_Check(code.ptr())) throw nb::type_error("a code object is needed");
  nb::list constants;
  std::vector<std::pair<std::size_t, nb::object>> gated;
  for (const nb::handle constant : nb::tuple(code.attr("co_consts"))) {
    PyObject* object = constant.ptr();
    if (PyCode_Check(object)) {
      constants.append(with_taps(constant, mark, taps, gates));
    } else if (!PyComplex_CheckExact(object) || PyComplex_RealAsDouble(object) != mark) {
      constants.append(constant);
    } else if (const auto place = static_cast<long>(PyComplex_ImagAsDouble(object)); place >= 0) {
      constants.append(taps[place]);
    } else {
      gated.emplace_back(constants.size(), gates[nb::int_(~place)]);
      constants.append(nb::handle(Gate::open_mark()));
    }
  }
  nb::object bound = code.attr("replace")(nb::arg("co_consts") = nb::tuple(constants));
  for (const auto& [index, claims] : gated) attach_gate(bound, index, claims, taps);
  return bound;
}

}  // namespace

void bind_taps(nb::module_& module) {
  make_types();
  nb::class_<Session>(module, "Session")
      .def("taps_every_operand", &Session::taps_every_operand)
      .def("stop", &Session::stop);
  module.def("line_tap", line_tap);
  module.def("function_tap", function_tap);
  module.def("constructor_tap", constructor_tap);
  module.def("branch_tap", branch_tap, nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg());
  module.def("operand_tap", operand_tap);
  module.def("global_tap", global_tap);
  module.def("secret_tap", secret_tap);
  module.def("unbox_tap", [] { return make_tap({.role = Role::kUnbox}); });
  module.def("idle_tap", [] { return make_tap({}); });
  module.def("bind_taps", with_taps);
}

}  // namespace branchseed::python
