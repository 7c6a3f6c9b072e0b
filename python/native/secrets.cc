// The filter for secrets, for the code that writes tests.
#include "engine/engine.h"
#include "engine/secrets/pairs.h"
#include "python/native/bindings.h"

namespace branchseed::python {
namespace {

bool is_secret(const std::string& name, const std::string& text) {
  static const secrets::Names kNames;
  return secrets::is_secret(kNames, name, text);
}

}  // namespace

void bind_secrets(nb::module_& module) {
  module.def("is_secret", is_secret, nb::arg("name"), nb::arg("text"));
  module.def("withhold_secrets", &Engine::withhold_secrets,
             nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace branchseed::python
