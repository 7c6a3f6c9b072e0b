// What the parts of the extension share.
#pragma once

#include <nanobind/nanobind.h>

#include <string>

// In place of nanobind's own, which is strict: a file's name need not be UTF-8.
template <>
struct nanobind::detail::type_caster<std::string> {
  NB_TYPE_CASTER(std::string, const_name("str"))

  bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    if (!PyUnicode_Check(source.ptr())) return false;
    const object utf8 = steal(PyUnicode_AsEncodedString(source.ptr(), "utf-8", "surrogateescape"));
    if (!utf8.is_valid()) {
      PyErr_Clear();
      return false;
    }
    value.assign(PyBytes_AS_STRING(utf8.ptr()), PyBytes_GET_SIZE(utf8.ptr()));
    return true;
  }

  static handle from_cpp(const std::string& text, rv_policy /*policy*/,
                         cleanup_list* /*cleanup*/) noexcept {
    return PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()),
                                "surrogateescape");
  }
};

namespace branchseed::python {

namespace nb = nanobind;

void bind_engine(nb::module_& module);
void bind_blanks(nb::module_& module);
void bind_contexts(nb::module_& module);
void bind_gaps(nb::module_& module);
void bind_gates(nb::module_& module);
void bind_generation(nb::module_& module);
void bind_labels(nb::module_& module);
void bind_hooks(nb::module_& module);
void bind_results(nb::module_& module);
void bind_secrets(nb::module_& module);
void bind_store(nb::module_& module);
void bind_strings(nb::module_& module);
void bind_taps(nb::module_& module);
void bind_log_session(nb::module_& module);
void bind_watch_session(nb::module_& module);
void bind_web(nb::module_& module);

}  // namespace branchseed::python
