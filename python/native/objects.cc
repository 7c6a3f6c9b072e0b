#include "python/native/objects.h"

#include <structmember.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "engine/system/disk.h"
#include "python/native/copy.h"
#include "python/native/frames.h"
#include "python/native/pacing.h"

namespace branchseed::python {
namespace {

using pools::Tag;

constexpr std::size_t kClassesNamed = 4;
constexpr std::size_t kConstructorDepth = 4;
constexpr std::size_t kValueBytes = 8;  // What a short value takes.

struct Name {
  std::string module;
  std::string path;
};

// Types whose state is in C. Their attributes and these methods run no Python code.
struct Native {
  std::string_view type;
  std::string_view attributes;
  const char* method = nullptr;  // It gives the built-in value.
};
constexpr auto kNatives = std::to_array<Native>({
    {"datetime.date", "year month day"},
    {"datetime.datetime", "year month day hour minute second microsecond tzinfo fold"},
    {"datetime.time", "hour minute second microsecond tzinfo"},
    {"datetime.timedelta", "days seconds microseconds"},
    {"zoneinfo.ZoneInfo", "key"},
    {"re.Match", "re string pos"},
    {"decimal.Decimal", "", "__str__"},
    {"_io.StringIO", "", "getvalue"},
    {"_io.BytesIO", "", "getvalue"},
});

bool is_written_in_python(PyTypeObject* type) {
  return PyType_HasFeature(type, Py_TPFLAGS_HEAPTYPE) &&
         !PyType_HasFeature(type, Py_TPFLAGS_IMMUTABLETYPE);
}

const Native* native_of(PyTypeObject* type) {
  const auto* found = std::ranges::find(kNatives, std::string_view(type->tp_name), &Native::type);
  return found != kNatives.end() && !is_written_in_python(type) ? found : nullptr;
}

bool is_plain(PyObject* object) {
  for (const PyTypeObject* type :
       {&PyUnicode_Type, &PyLong_Type, &PyBool_Type, &PyTuple_Type, &PyList_Type, &PyDict_Type,
        &PyFloat_Type, &PyBytes_Type, &PySet_Type, &PyFrozenSet_Type, &PyByteArray_Type,
        &PyRange_Type}) {
    if (Py_TYPE(object) == type) return true;
  }
  return Py_IsNone(object) || std::string_view(Py_TYPE(object)->tp_name) == "re.Pattern";
}

std::string text_or_empty(PyObject* object) { return object ? text_of(object).value_or("") : ""; }

Name name_of(PyTypeObject* type) {
  if (PyType_HasFeature(type, Py_TPFLAGS_HEAPTYPE)) {
    return {text_in(type->tp_dict, "__module__"),
            text_or_empty(reinterpret_cast<PyHeapTypeObject*>(type)->ht_qualname)};
  }
  const std::string full = type->tp_name;
  const std::size_t dot = full.rfind('.');
  if (dot == std::string::npos) return {"builtins", full};
  return {full.substr(0, dot), full.substr(dot + 1)};
}

PyObject* dict_of(PyObject* object) {
  PyObject** place = _PyObject_GetDictPtr(object);
  return place && *place && PyDict_Check(*place) ? *place : nullptr;
}

std::optional<Name> name_among(PyObject* globals, PyObject* object) {
  PyObject* key = nullptr;
  PyObject* value = nullptr;
  for (Py_ssize_t at = 0; globals && PyDict_Next(globals, &at, &key, &value) != 0;) {
    if (value == object) return Name{text_in(globals, "__name__"), text_or_empty(key)};
  }
  return std::nullopt;
}

// For what is known by its name: classes, functions, modules, enum members and global objects.
std::optional<Name> name_of(PyObject* object, PyObject* globals) {
  if (PyType_Check(object)) return name_of(reinterpret_cast<PyTypeObject*>(object));
  if (PyModule_Check(object)) return Name{text_in(PyModule_GetDict(object), "__name__"), ""};
  if (PyMethod_Check(object)) return Name{"", "<method>"};
  if (PyFunction_Check(object)) {
    const auto* function = reinterpret_cast<PyFunctionObject*>(object);
    return Name{text_or_empty(function->func_module), text_or_empty(function->func_qualname)};
  }
  if (PyCFunction_Check(object)) {
    const auto* function = reinterpret_cast<PyCFunctionObject*>(object);
    return Name{text_or_empty(function->m_module), function->m_ml->ml_name};
  }
  Name type = name_of(Py_TYPE(object));
  if (const std::string member = text_in(dict_of(object), "_name_"); !member.empty()) {
    return Name{type.module, type.path + '.' + member};
  }
  if (std::optional<Name> name = name_among(globals, object)) return name;
  PyObject* home = PyDict_GetItemString(PyImport_GetModuleDict(), type.module.c_str());
  return home && PyModule_Check(home) ? name_among(PyModule_GetDict(home), object) : std::nullopt;
}

using Fields = std::vector<std::pair<std::string, PyObject*>>;

Fields fields_of(PyObject* object) {
  Fields fields;
  PyObject* key = nullptr;
  PyObject* value = nullptr;
  PyObject* dict = dict_of(object);
  for (Py_ssize_t at = 0; dict && fields.size() < capacity::kRecordedItems &&
                          PyDict_Next(dict, &at, &key, &value) != 0;) {
    fields.emplace_back(text_or_empty(key), value);
  }
  for (PyTypeObject* type = Py_TYPE(object); is_written_in_python(type); type = type->tp_base) {
    for (const PyMemberDef* slot = type->tp_members; slot && slot->name; ++slot) {
      if (slot->type != T_OBJECT_EX) continue;
      value = *reinterpret_cast<PyObject**>(reinterpret_cast<char*>(object) + slot->offset);
      if (value) fields.emplace_back(slot->name, value);
    }
  }
  return fields;
}

// A part may take half of the room that is left, so that the first do not crowd out the others.
class ObjectCopier : public Copier {
 public:
  // Without `globals`, it copies a constructor's arguments, which need no state of their own.
  ObjectCopier(PyObject* globals, const Constructions& constructions, std::string& out)
      : Copier(Effort::kFull, 0, globals ? pacing::kCallDepth : kConstructorDepth, out),
        globals_(globals),
        constructions_(constructions),
        out_(out),
        end_(out.size() + pacing::kCallBytes) {}

  std::size_t deepest() const { return deepest_; }

  void part(PyObject* object, std::size_t depth) override {
    deepest_ = std::max(deepest_, depth);
    if (is_small_scalar(object) && (room() > 0 || depth <= 1)) return copy(object, depth);
    if (room() == 0 || std::ranges::count(open_, object) != 0) return unknown();
    const std::size_t outer = std::exchange(end_, end_ - (depth > 0 ? room() / 2 : 0));
    open_.push_back(object);
    left_ = room() / kValueBytes;
    if (is_plain(object)) {
      copy(object, depth);
    } else if (const std::optional<Name> name = name_of(object, globals_)) {
      write(*name);
    } else {
      instance(object, depth);
    }
    open_.pop_back();
    end_ = outer;
  }

 private:
  std::size_t room() const { return end_ - std::min(end_, out_.size()); }

  void write(const Name& name) {
    writer_.open(Tag::kName, 2);
    writer_.str(name.module);
    writer_.str(name.path);
  }

  void instance(PyObject* object, std::size_t depth) {
    PyTypeObject* type = Py_TYPE(object);
    writer_.open(Tag::kObject, 2);
    writer_.str(name_of(type).path);
    writer_.open(Tag::kTuple, 4);
    // The bases stand in for a class that only a test has, so a nested object names just one.
    const std::span order(PySequence_Fast_ITEMS(type->tp_mro), PyTuple_GET_SIZE(type->tp_mro) - 1);
    const std::size_t named = std::min(order.size(), depth == 0 ? kClassesNamed : 2);
    writer_.open(Tag::kTuple, named);
    for (PyObject* base : order.first(named)) write(name_of(reinterpret_cast<PyTypeObject*>(base)));

    const Constructions::Entry* made = constructions_.find(object);
    const bool fits = made && depth + made->depth <= pacing::kCallDepth + 1 &&
                      (depth == 0 || made->arguments.size() <= 2 * room());
    if (fits) {
      deepest_ = std::max(deepest_, depth + made->depth);
      out_ += made->arguments;
      if (depth == 0) end_ += made->arguments.size();
    } else {
      unknown();
    }
    if (const Native* native = native_of(type)) return native_state(object, *native);
    const bool has_state = depth < depth_ && (!fits || (globals_ && depth < 2));
    has_state ? write(fields_of(object), depth + 1) : unknown();
    left_ = room() / kValueBytes;
    copy(object, depth);
  }

  void write(Fields fields, std::size_t depth) {
    fields.resize(std::min(fields.size(), room() / (2 * kValueBytes)));
    writer_.open(Tag::kDict, 2 * fields.size());
    for (const auto& [name, value] : fields) {
      writer_.str(name);
      part(value, depth);
    }
  }

  void native_state(PyObject* object, const Native& native) {
    std::vector<std::string_view> names = disk::split(native.attributes, ' ');
    std::erase(names, "");
    writer_.open(Tag::kDict, 2 * names.size());
    for (const std::string_view name : names) {
      writer_.str(name);
      take(PyObject_GetAttrString(object, std::string(name).c_str()));
    }
    native.method ? take(PyObject_CallMethod(object, native.method, nullptr)) : unknown();
  }

  void take(PyObject* owned) {
    if (!owned) return give_up();
    part(owned, depth_ - 1);
    Py_DECREF(owned);
  }

  PyObject* globals_;
  const Constructions& constructions_;
  std::string& out_;
  std::size_t end_;
  std::size_t deepest_ = 0;
  std::vector<PyObject*> open_;
};

}  // namespace

void Constructions::note(const void* constructor, const std::vector<std::string>& parameters,
                         Objects arguments) {
  const void* type = Py_TYPE(arguments.front());
  if (outermost_.try_emplace(type, constructor).first->second != constructor) return;
  const CollectorPause pause;
  Entry entry{type, constructor};
  pools::ValueWriter writer(entry.arguments);
  writer.open(Tag::kDict, 2 * parameters.size());
  ObjectCopier copier(nullptr, *this, entry.arguments);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    writer.str(parameters[i]);
    copier.part(arguments[i + 1], 1);
  }
  entry.depth = copier.deepest();
  if (by_address_.size() >= pacing::kConstructed) by_address_.clear();
  by_address_[arguments.front()] = std::move(entry);
}

void Constructions::forget(const void* constructor) {
  std::erase_if(by_address_, [&](const auto& at) { return at.second.constructor == constructor; });
}

const Constructions::Entry* Constructions::find(PyObject* object) const {
  const auto found = by_address_.find(object);
  const bool fits = found != by_address_.end() && found->second.type == Py_TYPE(object);
  return fits ? &found->second : nullptr;
}

void copy_with_objects(PyObject* object, PyObject* globals, const Constructions& constructions,
                       std::string& out) {
  ObjectCopier(globals, constructions, out).part(object, 0);
}

std::string text_in(PyObject* dict, const char* key) { return text_or_empty(item_in(dict, key)); }

}  // namespace branchseed::python
