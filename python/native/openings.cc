#include "python/native/openings.h"

#include <Python.h>
#include <fcntl.h>

#include <cerrno>
#include <string_view>
#include <utility>
#include <vector>

#include "python/native/copy.h"

namespace branchseed::python {
namespace {

// Sessions can outlive the destructors of statics.
std::vector<secrets::Origins*>& listeners() {
  static auto* const kept = new std::vector<secrets::Origins*>();
  return *kept;
}

// The arguments are a path or a descriptor, a mode and the flags.
void note_open(PyObject* arguments) {
  if (PyTuple_GET_SIZE(arguments) < 3) return;
  PyObject* flags = PyTuple_GET_ITEM(arguments, 2);
  if (!PyLong_CheckExact(flags) || (PyLong_AsUnsignedLongMask(flags) & O_ACCMODE) == O_WRONLY)
    return;
  if (const std::optional<std::string> path = text_of(PyTuple_GET_ITEM(arguments, 0))) {
    for (secrets::Origins* origins : listeners()) origins->read_opened(*path);
  }
}

int audit(const char* event, PyObject* arguments, void* interpreter) {
  if (event[0] != 'o' || PyInterpreterState_Get() != interpreter) return 0;
  const std::string_view name = event;
  const int error = errno;
  try {
    if (name == "open") {
      note_open(arguments);
    } else if (name == "os.putenv" || name == "os.unsetenv") {
      // Before the change, which may be the end of a value that the program has just read.
      for (secrets::Origins* origins : listeners()) origins->read_environment();
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the program must go on.
  }
  errno = error;
  return 0;
}

}  // namespace

Openings::Openings(secrets::Origins& origins) : origins_(origins) {
  static bool is_hooked = false;  // A hook cannot be removed.
  if (origins.names().empty()) return;
  if (!std::exchange(is_hooked, true) && PySys_AddAuditHook(audit, PyInterpreterState_Get()) != 0) {
    PyErr_Clear();
  }
  listeners().push_back(&origins);
}

Openings::~Openings() { std::erase(listeners(), &origins_); }

}  // namespace branchseed::python
