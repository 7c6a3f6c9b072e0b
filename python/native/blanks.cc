// What the sandbox's blanks need: texts for a pattern, and a way to hear of its methods' calls.
#include "python/native/fields.h"
#include "value/regex/generator.h"

namespace branchseed::python {
namespace {

nb::list fitting_texts(const std::string& pattern, std::uint32_t flags, const std::string& like) {
  nb::list texts;
  try {
    const auto compiled = regex::Regex::compile(from_utf8(pattern), false, flags);
    regex::Request request{.mode = regex::Mode::kMatch, .like = from_utf8(like)};
    for (const Text& text : regex::fitting(*compiled, request)) {
      texts.append(with_surrogates(to_utf8(text)));
    }
  } catch (const Unsupported&) {
    return texts;
  } catch (const Raised&) {
    return texts;
  }
  return texts;
}

// Python forbids this for its built-in types, and caches what their methods are.
void set_on_type(const nb::type_object& type, const nb::str& name, nb::handle value) {
  auto* own = reinterpret_cast<PyTypeObject*>(type.ptr());
#if PY_VERSION_HEX >= 0x030C0000
  const nb::object members = nb::steal(PyType_GetDict(own));
#else
  const nb::object members = nb::borrow(own->tp_dict);
#endif
  members[name] = value;
  PyType_Modified(own);
}

}  // namespace

void bind_blanks(nb::module_& module) {
  module.def("fitting_texts", fitting_texts);
  module.def("set_on_type", set_on_type);
}

}  // namespace branchseed::python
