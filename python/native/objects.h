// Copies the traced program's objects with what it takes to build them again. As in copy.h, nothing
// here runs Python code or keeps a reference.
#pragma once

#include <Python.h>

#include <cstddef>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace branchseed::python {

using Objects = std::span<PyObject* const>;

// What each object's constructor was given. Nothing says when an object ends, so its entry stays
// until another has the same address.
class Constructions {
 public:
  struct Entry {
    const void* type = nullptr;
    const void* constructor = nullptr;
    std::string arguments;  // A dict in the log's format.
    std::size_t depth = 0;  // Of the objects and containers in it.
  };

  // `arguments` begin with the object. Only the outermost constructor of a class counts.
  void note(const void* constructor, const std::vector<std::string>& parameters, Objects arguments);
  // Objects will be made unseen from now on.
  void forget(const void* constructor);
  const Entry* find(PyObject* object) const;

 private:
  std::unordered_map<const void*, Entry> by_address_;
  std::unordered_map<const void*, const void*> outermost_;  // By type.
};

// Appends the value, as deep as the bounds of a call allow. `globals` may have a name for a part.
void copy_with_objects(PyObject* object, PyObject* globals, const Constructions& constructions,
                       std::string& out);

// The text that a dict has under that key, or an empty one.
std::string text_in(PyObject* dict, const char* key);

}  // namespace branchseed::python
