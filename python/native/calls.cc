#include "python/native/calls.h"

#include <algorithm>
#include <boost/container_hash/hash.hpp>

#include "engine/project/tests.h"
#include "engine/system/disk.h"
#include "python/native/copy.h"
#include "python/native/frames.h"

namespace branchseed::python {
namespace {

constexpr std::size_t kFramesLookedAt = 300;

struct Frame {
  PyFrameObject* frame;
  PyCodeObject* code;
  std::size_t place = 0;  // Of all its callers: it stays the same for as long as the call lasts.

  std::string file() const { return text_of(code->co_filename).value_or(""); }
  std::string function() const {
#if PY_MINOR_VERSION >= 11
    return text_of(code->co_qualname).value_or("<");
#else
    return text_of(code->co_name).value_or("<");
#endif
  }
  // A line's number would take a search of the code's table.
  int instruction() const {
#if PY_MINOR_VERSION >= 11
    return PyFrame_GetLasti(frame);
#else
    return frame->f_lasti;
#endif
  }
};

std::vector<Frame> stack() {
  std::vector<Frame> frames;
  PyFrameObject* frame = PyEval_GetFrame();
  for (; frame && frames.size() < kFramesLookedAt; frame = borrowed(PyFrame_GetBack(frame))) {
    frames.push_back({frame, borrowed(PyFrame_GetCode(frame))});
  }
  for (std::size_t i = frames.size(); i-- > 1;) {
    frames[i - 1].place = frames[i].place;
    boost::hash_combine(frames[i - 1].place, frames[i - 1].code);
    boost::hash_combine(frames[i - 1].place, frames[i].instruction());
  }
  return frames;
}

std::vector<std::pair<std::string, PyObject*>> arguments_of(const Frame& frame) {
  const PyCodeObject& code = *frame.code;
  const int count = code.co_argcount + code.co_kwonlyargcount +
                    ((code.co_flags & CO_VARARGS) != 0) + ((code.co_flags & CO_VARKEYWORDS) != 0);
  std::vector<std::pair<std::string, PyObject*>> arguments;
  PyObject* names = PyObject_GetAttrString(reinterpret_cast<PyObject*>(frame.code), "co_varnames");
  if (!names) PyErr_Clear();
  for (int i = 0; names && i < count; ++i) {
    PyObject* name = PyTuple_GET_ITEM(names, i);
    if (PyObject* value = parameter_value(frame.frame, i, name)) {
      arguments.emplace_back(text_of(name).value_or(""), value);
    }
  }
  Py_XDECREF(names);
  return arguments;
}

PyObject* globals_of(PyFrameObject* frame) {
#if PY_MINOR_VERSION >= 11
  return borrowed(PyFrame_GetGlobals(frame));
#else
  return frame->f_globals;
#endif
}

}  // namespace

void Calls::add_file(const std::string& path, const std::string& source_folder) {
  if (is_test_path(std::string_view(path).substr(source_folder.size()))) return;
  files_.insert(path);
  files_.insert(disk::real(path).value_or(path));
}

std::vector<pools::Call> Calls::running() {
  const CollectorPause pause;
  const std::vector<Frame> frames = stack();
  if (frames.empty()) return {};
  const std::string file = frames.front().file();
  if (!files_.contains(file)) return {};
  const Frame* innermost = nullptr;
  const Frame* in_file = nullptr;
  const Frame* outermost = nullptr;
  for (const Frame& frame : frames) {
    const std::string function = frame.function();
    const std::string home = frame.file();
    if (function == "<module>" || is_test_path(disk::name(home))) break;
    const bool is_function = (frame.code->co_flags & CO_OPTIMIZED) != 0;
    const bool has_name = function.find('<') == std::string::npos;
    if (!is_function || !has_name || !files_.contains(home)) continue;
    if (!innermost) innermost = &frame;
    if (home == file) in_file = &frame;
    outermost = &frame;
  }

  std::vector<pools::Call> calls;
  for (const Frame* frame : {outermost, in_file, innermost}) {
    if (!frame) continue;
    const auto arguments = arguments_of(*frame);
    std::size_t print = frame->place;
    boost::hash_combine(print, file);
    for (const auto& [name, value] : arguments) {
      boost::hash_combine(print, is_small_scalar(value) ? fingerprint(value) : 0);
      boost::hash_combine(print, value);
    }
    if (!given_.insert(print).second) continue;
    PyObject* globals = globals_of(frame->frame);
    pools::Call& call = calls.emplace_back();
    call.module = text_in(globals, "__name__");
    call.function = frame->function();
    for (const auto& [name, value] : arguments) {
      pools::ValueWriter(call.arguments.bytes).str(name);
      copy_with_objects(value, globals, constructions_, call.arguments.bytes);
      ++call.arguments.count;
    }
  }
  return calls;
}

}  // namespace branchseed::python
