// Reading the traced program's objects. Nothing here runs Python code, starts the garbage
// collector, changes a value or keeps a reference to one.
#pragma once

#include <Python.h>

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pools/log.h"
#include "value/capacity.h"

namespace branchseed::python {

enum class Effort : bool {
  kGlance,  // A container of more than a few values is unknown.
  kFull,    // Such a container is copied as far as the bounds allow.
};

// Writes values in the log's format: a subclass as its base value, an instance as unknown.
class Copier {
 public:
  Copier(Effort effort, std::size_t values, std::size_t depth, std::string& out)
      : writer_(out), left_(values), depth_(depth), effort_(effort) {}
  Copier(const Copier&) = delete;
  Copier& operator=(const Copier&) = delete;
  virtual ~Copier() = default;

  void copy(PyObject* object, std::size_t depth);
  bool complete() const { return complete_; }

 protected:
  // What a container holds.
  virtual void part(PyObject* object, std::size_t depth) { copy(object, depth); }
  void unknown() { writer_.open(pools::Tag::kUnknown, 0); }
  void give_up();

  pools::ValueWriter writer_;
  std::size_t left_;
  std::size_t depth_;

 private:
  void text(PyObject* object);
  void bytes(std::string_view data, bool is_array);
  void integer(PyObject* object);
  void members(pools::Tag tag, PyObject* object, std::initializer_list<const char*> names);
  std::size_t open(pools::Tag tag, PyObject* object, std::size_t width, std::size_t depth);
  void sequence(pools::Tag tag, PyObject* object, std::size_t depth);
  void tuple(PyObject* object, std::size_t depth);
  void dict(PyObject* object, std::size_t depth);
  void set(PyObject* object, std::size_t depth);

  Effort effort_;
  bool complete_ = true;
};

// Values that were copied for one frame.
struct Copies {
  void clear();
  void add(PyObject* object, Effort effort);
  std::string_view operator[](std::size_t i) const;

  pools::Packed packed;
  std::vector<std::size_t> ends;
  bool complete = true;  // No glance left out something that a full copy would hold.
};

inline constexpr std::size_t kOpaque = 1;

// Most likely differs if a glance would, or a large container's size or identity does. It is
// kOpaque for what is recorded as unknown.
std::size_t fingerprint(PyObject* object);

// None, a bool, a float, an int, or a short str or bytes, and of no subclass.
inline bool is_small_scalar(PyObject* object) {
  constexpr auto kLongest = static_cast<Py_ssize_t>(capacity::kRecordedLength);
  if (PyUnicode_CheckExact(object)) return PyUnicode_GET_LENGTH(object) <= kLongest;
  if (PyBytes_CheckExact(object)) return PyBytes_GET_SIZE(object) <= kLongest;
  return PyLong_CheckExact(object) || Py_IsNone(object) || PyBool_Check(object) ||
         PyFloat_CheckExact(object);
}

// The bytes of a str or bytes that is short enough to be recorded.
std::optional<std::string> text_of(PyObject* object);

// What a dict holds under that text, or null. A look-up by hash could call a key's `__eq__`.
PyObject* item_in(PyObject* dict, const char* key);

// Whether a call may have changed it since it was passed.
bool is_mutable(PyObject* object);

// How many items a built-in container holds; 0 for anything else.
std::size_t container_size(PyObject* object);

// The object's truth, unless a method of its own decides it.
std::optional<bool> plain_truth(PyObject* object);

}  // namespace branchseed::python
