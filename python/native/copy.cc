#include "python/native/copy.h"

#include <algorithm>
#include <bit>

#include "value/value.h"

namespace branchseed::python {
namespace {

using pools::Tag;

std::string_view view(const void* data, Py_ssize_t size) {
  return {static_cast<const char*>(data), static_cast<std::size_t>(size)};
}

bool is_pattern(PyObject* object) {
  return PyType_HasFeature(Py_TYPE(object), Py_TPFLAGS_IMMUTABLETYPE) &&
         std::string_view(Py_TYPE(object)->tp_name) == "re.Pattern";
}

// `key in table.keys()` says the same as `key in table`. The dict is all that a view refers to.
PyObject* behind_view(PyObject* object) {
  if (!Py_IS_TYPE(object, &PyDictKeys_Type)) return object;
  const visitproc take = [](PyObject* dict, void* result) {
    *static_cast<PyObject**>(result) = dict;
    return 0;
  };
  PyDictKeys_Type.tp_traverse(object, take, static_cast<void*>(&object));
  return object;
}

// Python's own encoder would leave a cached copy in the string, and refuses lone surrogates.
std::string utf8_of(PyObject* text) {
  const void* data = PyUnicode_DATA(text);
  if (PyUnicode_IS_ASCII(text)) return std::string(view(data, PyUnicode_GET_LENGTH(text)));
  Text points;
  for (Py_ssize_t i = 0; i < PyUnicode_GET_LENGTH(text); ++i) {
    points += static_cast<char32_t>(PyUnicode_READ(PyUnicode_KIND(text), data, i));
  }
  return to_utf8(points);
}

bool is_short(Py_ssize_t length) {
  return static_cast<std::size_t>(length) <= capacity::kRecordedLength;
}

std::size_t mixed(std::size_t print, std::size_t more) {
  return std::rotl(print * 0x9E3779B97F4A7C15U, 29) + more;
}

std::size_t address(const void* object) { return reinterpret_cast<std::size_t>(object); }

// The built-in types' own hashes are used, never a subclass's.
std::size_t fingerprint(PyObject* object, std::size_t& left) {
  const auto hashed = [&](PyTypeObject& type) {
    return mixed(address(&type), static_cast<std::size_t>(type.tp_hash(object)));
  };
  if (PyUnicode_Check(object)) {
    return is_short(PyUnicode_GetLength(object)) ? hashed(PyUnicode_Type) : kOpaque;
  }
  if (Py_IsNone(object) || PyBool_Check(object)) return address(object);
  if (PyLong_Check(object)) return hashed(PyLong_Type);
  if (PyBytes_Check(object)) {
    return is_short(PyBytes_GET_SIZE(object)) ? hashed(PyBytes_Type) : kOpaque;
  }
  if (PyFrozenSet_Check(object)) return hashed(PyFrozenSet_Type);  // It keeps its hash.
  const std::size_t size = container_size(object);
  if (size > left) return mixed(address(behind_view(object)), size);
  left -= size;
  std::size_t print = address(Py_TYPE(object));
  if (PyTuple_Check(object) || PyList_Check(object)) {
    for (PyObject* item : std::span(PySequence_Fast_ITEMS(object), size)) {
      print = mixed(print, fingerprint(item, left));
    }
  } else if (PyObject* table = behind_view(object); PyDict_Check(table)) {
    PyObject* key = nullptr;
    PyObject* value = nullptr;
    for (Py_ssize_t position = 0; PyDict_Next(table, &position, &key, &value) != 0;) {
      print = mixed(mixed(print, fingerprint(key, left)), fingerprint(value, left));
    }
  } else if (PyFloat_Check(object)) {
    print = mixed(print, std::bit_cast<std::uint64_t>(PyFloat_AS_DOUBLE(object)));
  } else if (PySet_Check(object)) {
    const PySetObject* set = reinterpret_cast<PySetObject*>(object);
    std::size_t unseen = size;
    for (const setentry* entry = set->table; unseen > 0; ++entry) {
      if (entry->key == nullptr || entry->hash == -1) continue;
      print = mixed(print, static_cast<std::size_t>(entry->hash));
      --unseen;
    }
  } else if (PyByteArray_Check(object) && is_short(PyByteArray_GET_SIZE(object))) {
    print = std::hash<std::string_view>()(
        view(PyByteArray_AS_STRING(object), PyByteArray_GET_SIZE(object)));
  } else {
    print = PyRange_Check(object) || is_pattern(object) ? address(object) : kOpaque;
  }
  return print;
}

}  // namespace

void Copier::copy(PyObject* object, std::size_t depth) {
  if (PyUnicode_Check(object)) return text(object);
  if (Py_IsNone(object)) return writer_.none();
  if (PyBool_Check(object)) return writer_.boolean(Py_IsTrue(object));
  if (PyLong_Check(object)) return integer(object);
  if (PyBytes_Check(object)) {
    return bytes(view(PyBytes_AS_STRING(object), PyBytes_GET_SIZE(object)), false);
  }
  if (PyTuple_Check(object)) return tuple(object, depth);
  if (PyList_Check(object)) return sequence(Tag::kList, object, depth);
  if (PyObject* table = behind_view(object); PyDict_Check(table)) return dict(table, depth);
  if (PyFloat_Check(object)) return writer_.real(PyFloat_AS_DOUBLE(object));
  if (PyAnySet_Check(object)) return set(object, depth);
  if (PyByteArray_Check(object)) {
    return bytes(view(PyByteArray_AS_STRING(object), PyByteArray_GET_SIZE(object)), true);
  }
  if (PyRange_Check(object)) return members(Tag::kRange, object, {"start", "stop", "step"});
  if (is_pattern(object)) return members(Tag::kPattern, object, {"pattern", "flags"});
  unknown();
}

void Copier::text(PyObject* object) {
  const Py_ssize_t length = PyUnicode_GetLength(object);
  if (!is_short(length)) return unknown();
  if (PyUnicode_IS_ASCII(object)) return writer_.str(view(PyUnicode_DATA(object), length));
  writer_.str(utf8_of(object));
}

void Copier::bytes(std::string_view data, bool is_array) {
  if (data.size() > capacity::kRecordedLength) return unknown();
  if (is_array) writer_.open(Tag::kByteArray, 1);
  writer_.bytes(data);
}

void Copier::integer(PyObject* object) {
  int overflow = 0;
  const long long small = PyLong_AsLongLongAndOverflow(object, &overflow);
  if (overflow == 0) return writer_.integer(small);
  if (static_cast<std::size_t>(_PyLong_NumBits(object)) > 4 * capacity::kRecordedLength) {
    return unknown();
  }
  PyObject* hex = PyNumber_ToBase(object, 16);
  if (!hex) return give_up();
  std::string digits(view(PyUnicode_DATA(hex), PyUnicode_GET_LENGTH(hex)));
  Py_DECREF(hex);
  writer_.open(Tag::kBigInt, 1);
  writer_.str(digits.erase(digits.find("0x"), 2));
}

// For built-in types that cannot be subclassed.
void Copier::members(Tag tag, PyObject* object, std::initializer_list<const char*> names) {
  writer_.open(tag, names.size());
  for (const char* name : names) {
    if (PyObject* member = PyObject_GetAttrString(object, name)) {
      copy(member, depth_);
      Py_DECREF(member);
    } else {
      give_up();
    }
  }
}

void Copier::give_up() {
  PyErr_Clear();
  unknown();
}

// Starts a container whose items have `width` values each. Returns how many items must follow.
std::size_t Copier::open(Tag tag, PyObject* object, std::size_t width, std::size_t depth) {
  const std::size_t size = container_size(object);
  const bool too_much = effort_ == Effort::kGlance && size * width > left_;
  if (too_much || depth >= depth_) {
    complete_ = complete_ && !too_much;
    unknown();
    return 0;
  }
  const std::size_t kept = std::min({size, capacity::kRecordedItems, left_ / width});
  left_ -= kept * width;
  if (kept < size) writer_.open(Tag::kPart, 1);
  writer_.open(tag, kept * (tag == Tag::kRecord ? 2 : width));
  return kept;
}

void Copier::sequence(Tag tag, PyObject* object, std::size_t depth) {
  const std::size_t kept = open(tag, object, 1, depth);
  for (std::size_t i = 0; i < kept; ++i) part(PySequence_Fast_ITEMS(object)[i], depth + 1);
}

// A named tuple has its names, for the secrets filter.
void Copier::tuple(PyObject* object, std::size_t depth) {
  PyObject* names = nullptr;
  for (PyTypeObject* type = Py_TYPE(object); !names && PyType_HasFeature(type, Py_TPFLAGS_HEAPTYPE);
       type = type->tp_base) {
    names = item_in(type->tp_dict, "_fields");
  }
  if (!names || !PyTuple_Check(names) || Py_SIZE(names) != Py_SIZE(object)) {
    return sequence(Tag::kTuple, object, depth);
  }
  const std::size_t kept = open(Tag::kRecord, object, 1, depth);
  for (std::size_t i = 0; i < kept; ++i) {
    writer_.str(text_of(PyTuple_GET_ITEM(names, i)).value_or(""));
    part(PyTuple_GET_ITEM(object, i), depth + 1);
  }
}

void Copier::dict(PyObject* object, std::size_t depth) {
  Py_ssize_t position = 0;
  PyObject* key = nullptr;
  PyObject* value = nullptr;
  for (std::size_t left = open(Tag::kDict, object, 2, depth); left > 0; --left) {
    PyDict_Next(object, &position, &key, &value);
    part(key, depth + 1);
    part(value, depth + 1);
  }
}

// Reads the table itself, since making an iterator can start a collection, and so a finaliser.
void Copier::set(PyObject* object, std::size_t depth) {
  std::size_t left =
      open(PyFrozenSet_Check(object) ? Tag::kFrozenSet : Tag::kSet, object, 1, depth);
  for (const setentry* entry = reinterpret_cast<PySetObject*>(object)->table; left > 0; ++entry) {
    const bool vacant = !entry->key || entry->hash == -1;
    if (vacant) continue;
    part(entry->key, depth + 1);
    --left;
  }
}

void Copies::clear() {
  packed.bytes.clear();
  packed.count = 0;
  ends.clear();
  complete = true;
}

void Copies::add(PyObject* object, Effort effort) {
  const bool is_full = effort == Effort::kFull;
  Copier copier(effort, is_full ? capacity::kRecordedValues : capacity::kGlancedValues,
                capacity::kRecordedDepth, packed.bytes);
  copier.copy(object, 0);
  complete = complete && copier.complete();
  ++packed.count;
  ends.push_back(packed.bytes.size());
}

std::string_view Copies::operator[](std::size_t i) const {
  const std::size_t begin = i == 0 ? 0 : ends[i - 1];
  return std::string_view(packed.bytes).substr(begin, ends[i] - begin);
}

std::size_t fingerprint(PyObject* object) {
  std::size_t left = capacity::kGlancedValues;
  return fingerprint(object, left);
}

std::optional<std::string> text_of(PyObject* object) {
  if (PyUnicode_Check(object) && is_short(PyUnicode_GetLength(object))) return utf8_of(object);
  if (!PyBytes_Check(object) || !is_short(PyBytes_GET_SIZE(object))) return std::nullopt;
  return std::string(view(PyBytes_AS_STRING(object), PyBytes_GET_SIZE(object)));
}

PyObject* item_in(PyObject* dict, const char* key) {
  PyObject* name = nullptr;
  PyObject* value = nullptr;
  for (Py_ssize_t at = 0; dict && PyDict_Next(dict, &at, &name, &value) != 0;) {
    if (PyUnicode_Check(name) && PyUnicode_CompareWithASCIIString(name, key) == 0) return value;
  }
  return nullptr;
}

bool is_mutable(PyObject* object) {
  if (!PyTuple_Check(object)) {
    return PyList_Check(object) || PyDict_Check(behind_view(object)) || PySet_Check(object) ||
           PyByteArray_Check(object);
  }
  const std::size_t size = std::min(container_size(object), capacity::kRecordedItems);
  return std::ranges::any_of(std::span(PySequence_Fast_ITEMS(object), size), [](PyObject* item) {
    return PyTuple_Check(item) || is_mutable(item);
  });
}

std::size_t container_size(PyObject* object) {
  if (PyUnicode_Check(object) || PyLong_Check(object)) return 0;
  object = behind_view(object);
  Py_ssize_t size = 0;
  if (PyTuple_Check(object) || PyList_Check(object)) {
    size = Py_SIZE(object);
  } else if (PyDict_Check(object)) {
    size = PyDict_GET_SIZE(object);
  } else if (PyAnySet_Check(object)) {
    size = PySet_GET_SIZE(object);
  }
  return static_cast<std::size_t>(size);
}

std::optional<bool> plain_truth(PyObject* object) {
  if (PyBool_Check(object) || Py_IsNone(object)) return Py_IsTrue(object);
  const PyTypeObject* type = Py_TYPE(object);
  for (const PyTypeObject* plain :
       {&PyUnicode_Type, &PyLong_Type, &PyList_Type, &PyTuple_Type, &PyDict_Type, &PyBytes_Type,
        &PyFloat_Type, &PySet_Type, &PyFrozenSet_Type, &PyByteArray_Type}) {
    if (type == plain) return PyObject_IsTrue(object) == 1;
  }
  const bool decides = (type->tp_as_number && type->tp_as_number->nb_bool) ||
                       (type->tp_as_mapping && type->tp_as_mapping->mp_length) ||
                       (type->tp_as_sequence && type->tp_as_sequence->sq_length);
  return decides ? std::nullopt : std::optional(true);
}

}  // namespace branchseed::python
