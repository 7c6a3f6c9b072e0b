// Reading the traced program's objects. Nothing here runs Python code, starts the garbage
// collector, changes an object or keeps a reference to one.
#pragma once

#include <Python.h>

#include <cstddef>
#include <optional>
#include <string>

namespace branchseed::python {

enum class Effort : bool {
  kGlance,  // A container of more than a few values is unknown.
  kFull,    // Such a container is copied as far as the bounds allow.
};

// Appends the object in the log's format: a subclass as its base value, an instance as unknown.
// Returns false if a glance left out something that a full copy would hold.
bool copy_value(PyObject* object, Effort effort, std::string& out);

// How many items a built-in container holds; 0 for anything else.
std::size_t container_size(PyObject* object);

// The object's truth, unless a method of its own decides it.
std::optional<bool> plain_truth(PyObject* object);

}  // namespace branchseed::python
