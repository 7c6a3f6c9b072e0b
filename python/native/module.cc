#include "python/native/bindings.h"
#include "value/usage_error.h"

NB_MODULE(_native, module) {
  using namespace branchseed::python;
  // Probes live in the program's code objects, which may outlast the interpreter's clean-up.
  nb::set_leak_warnings(false);
  module.attr("__version__") = BRANCHSEED_VERSION;
  const nb::exception<branchseed::UsageError> error(module, "UsageError", PyExc_ValueError);
  error.attr("__module__") = "branchseed";
  error.attr("__doc__") = "A mistake in what was asked for. The message says what to do.";
  bind_engine(module);
  bind_blanks(module);
  bind_contexts(module);
  bind_gaps(module);
  bind_gates(module);
  bind_generation(module);
  bind_labels(module);
  bind_hooks(module);
  bind_results(module);
  bind_secrets(module);
  bind_store(module);
  bind_strings(module);
  bind_taps(module);
  bind_log_session(module);
  bind_watch_session(module);
  bind_web(module);
}
