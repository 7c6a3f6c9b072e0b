#include "python/native/labels.h"

#include <unistd.h>

#include <unordered_map>
#include <utility>

#include "python/native/bindings.h"
#include "python/native/session.h"

namespace branchseed::python {
namespace {

struct Registry {
  std::unordered_map<std::string, std::size_t> living;  // Labels by name, but for the empty one.
  std::uint64_t serials = 0;
};

// Labels can outlive the destructors of statics.
Registry& registry() {
  static auto* const kept = new Registry();
  return *kept;
}

PyObject* variable = nullptr;
PyTypeObject* label_type = nullptr;
PyObject* default_object = nullptr;
const Label* default_label = nullptr;

void set_default(nb::handle label) {
  default_label = &nb::cast<const Label&>(label);
  Py_XDECREF(std::exchange(default_object, label.inc_ref().ptr()));
  Session::context_changed();
}

}  // namespace

Label::Label(std::string name, bool scoped)
    : name_(std::move(name)), serial_(++registry().serials), scoped_in_(scoped ? ::getpid() : 0) {
  if (!name_.empty()) ++registry().living[name_];
  Session::context_changed();
}

Label::~Label() { end(); }

bool Label::lines_may_wait() const { return scoped_in_ != 0 && scoped_in_ == ::getpid(); }

void Label::end() {
  if (std::exchange(ended_, true)) return;
  if (!name_.empty() && --registry().living[name_] == 0) registry().living.erase(name_);
  Session::context_changed();
}

const Label& current_label() {
  PyObject* value = nullptr;
  PyContextVar_Get(variable, nullptr, &value);
  if (value == nullptr) return *default_label;
  Py_DECREF(value);  // The running context keeps it.
  const Label* label = Py_IS_TYPE(value, label_type) ? nb::inst_ptr<Label>(value) : nullptr;
  return label != nullptr && !label->ended() ? *label : *default_label;
}

bool current_label_is_alone() {
  return registry().living.size() == (current_label().name().empty() ? 0 : 1);
}

void bind_labels(nb::module_& module) {
  const auto type = nb::class_<Label>(module, "Label")
                        .def(nb::init<std::string, bool>())
                        .def("leave", &Label::leave)
                        .def("end", &Label::end);
  label_type = reinterpret_cast<PyTypeObject*>(type.ptr());
  variable = PyContextVar_New("branchseed.context", nullptr);
  if (variable == nullptr) throw nb::python_error();
  set_default(type("", false));
  module.attr("label_variable") = nb::handle(variable);
  module.def("set_default_label", set_default);
  module.def("current_context", [] { return current_label().name(); });
  module.def("context_changed", Session::context_changed);
  module.def("flush_recorders", Session::flush_all);
}

}  // namespace branchseed::python
