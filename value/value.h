// A Python value, as the evaluator, the pools and the log hold it.
#pragma once

#include <cassert>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeinfo>
#include <unordered_map>
#include <utility>
#include <vector>

#include "value/integer.h"

namespace branchseed {

// Code points, lone surrogates included; or bytes, one to an element.
using Text = std::u32string;
using TextView = std::u32string_view;

// Both pass surrogates through as three bytes. Invalid bytes become U+FFFD.
Text from_utf8(std::string_view bytes);
std::string to_utf8(TextView text);

// Python would raise this built-in or standard exception: "ValueError", "json.JSONDecodeError".
struct Raised {
  std::string type;
  std::string message;  // For people. It need not be CPython's wording.
};

// We do not know what Python would do. Throwing this is always right; a wrong answer never is.
struct Unsupported {
  std::string what;
};

// What `work` returns or, if it throws either of those, that type's default: unknown, false, empty.
template <class Work>
auto or_default(const Work& work) -> decltype(work()) {
  using Result = decltype(work());
  try {
    return work();
  } catch (const Raised&) {
    return Result();
  } catch (const Unsupported&) {
    return Result();
  }
}

enum class Kind : std::uint8_t {
  kUnknown,  // Some value that only a run can tell.
  kNone,
  kBool,
  kInt,
  kFloat,
  kStr,
  kBytes,
  kByteArray,
  kTuple,
  kList,
  kSet,
  kFrozenSet,
  kDict,
  kObject,
};

constexpr bool is_mutable(Kind kind) {
  return kind == Kind::kList || kind == Kind::kSet || kind == Kind::kDict ||
         kind == Kind::kByteArray;
}

class Object;
class Table;
struct Term;

// Copying a Value copies a reference, as assignment does in Python: lists, sets, dicts, byte
// arrays and objects stay shared, and can be changed through any copy.
class Value {
 public:
  Value() = default;  // Unknown.
  static Value none() { return {Kind::kNone, 0}; }
  static Value boolean(bool value) { return {Kind::kBool, value ? 1 : 0}; }
  static Value integer(Int value);
  static Value real(double value);
  static Value str(Text text);
  static Value str(std::string_view utf8);
  static Value bytes(Text bytes);
  static Value text(Kind kind, Text text);  // kStr, kBytes or kByteArray.
  static Value tuple(std::vector<Value> items);
  static Value list(std::vector<Value> items);
  // kTuple, kList, kSet or kFrozenSet. A set throws as Table::set does.
  static Value collection(Kind kind, std::vector<Value> items);
  static Value dict(const std::vector<std::pair<Value, Value>>& entries = {});
  static Value object(std::shared_ptr<Object> object);

  Kind kind() const { return kind_; }
  bool is(Kind kind) const { return kind_ == kind; }
  bool known() const { return kind_ != Kind::kUnknown; }
  bool is_integral() const { return is(Kind::kBool) || is(Kind::kInt); }
  bool is_number() const { return is_integral() || is(Kind::kFloat); }
  bool is_text() const { return is(Kind::kStr) || is(Kind::kBytes) || is(Kind::kByteArray); }
  bool is_sequence() const { return is(Kind::kTuple) || is(Kind::kList); }
  bool is_set() const { return is(Kind::kSet) || is(Kind::kFrozenSet); }
  bool is_table() const { return is_set() || is(Kind::kDict); }

  // Each asserts the kind that it needs.
  bool as_bool() const;               // kBool.
  Int as_int() const;                 // is_integral().
  double as_double() const;           // is_number().
  const Text& text() const;           // is_text().
  Text& mutable_text() const;         // kByteArray.
  std::vector<Value>& items() const;  // is_sequence().
  Table& table() const;               // is_table().
  Object& object() const;             // kObject.

  // The object as a T, or null if this is anything else.
  template <class T>
  T* as() const;

  // What `is` compares, for text, containers and objects. Null for other kinds.
  const void* identity() const { return heap_.get(); }

  // The evaluator's marks. They belong to this reference and not to the shared contents, and take
  // no part in any comparison.
  const Term* origin = nullptr;  // How the value was computed from the inputs, if it was.
  bool guess = false;            // A likely value that a real run need not share.

 private:
  template <class Contents>
  struct Container;

  Value(Kind kind, std::int64_t number) : kind_(kind), int_(number) {}

  Kind kind_ = Kind::kUnknown;
  union {
    std::int64_t int_ = 0;
    double float_;
  };
  std::shared_ptr<void> heap_;
};

// The entries of a dict, or of a set (whose values are None), in insertion order. Looking a key up
// throws Raised if it is unhashable, and Unsupported if it is or holds an unknown.
class Table {
 public:
  using Entry = std::pair<Value, Value>;

  const std::vector<Entry>& entries() const { return entries_; }
  std::size_t size() const { return entries_.size(); }
  const Value* find(const Value& key) const;
  Value* find(const Value& key);
  void set(const Value& key, Value value);
  bool erase(const Value& key);
  void clear();

 private:
  std::optional<std::size_t> position(const Value& key) const;

  std::vector<Entry> entries_;
  std::unordered_multimap<std::size_t, std::size_t> positions_;  // By hash; empty while small.
};

// Any other Python object. A hook that a subclass leaves alone throws Unsupported, but for truth().
class Object {
 public:
  virtual ~Object() = default;

  // "range", "re.Pattern". Its methods are the primitives named TYPE.METHOD.
  virtual std::string type_name() const = 0;
  virtual bool truth() const { return true; }
  virtual bool equals(const Value& other) const;
  virtual std::size_t hash() const;
  virtual Text repr() const;
  virtual Text str() const { return repr(); }
  virtual std::vector<Value> elements() const;  // What iteration yields.
  // A call that gives an equal object, if there is one.
  struct Construction {
    std::string callee;  // With its module: "io.StringIO".
    std::vector<Value> arguments;
  };
  virtual std::optional<Construction> construction() const { return std::nullopt; }
  std::optional<std::string> source() const;  // Of that call.
};

inline bool Value::as_bool() const {
  assert(is(Kind::kBool));
  return int_ != 0;
}

inline const Text& Value::text() const {
  assert(is_text());
  return *static_cast<const Text*>(heap_.get());
}

inline Text& Value::mutable_text() const {
  assert(is(Kind::kByteArray));
  return *static_cast<Text*>(heap_.get());
}

inline std::vector<Value>& Value::items() const {
  assert(is_sequence());
  return *static_cast<std::vector<Value>*>(heap_.get());
}

inline Table& Value::table() const {
  assert(is_table());
  return *static_cast<Table*>(heap_.get());
}

inline Object& Value::object() const {
  assert(is(Kind::kObject));
  return *static_cast<Object*>(heap_.get());
}

template <class T>
T* Value::as() const {
  if (!is(Kind::kObject)) return nullptr;
  Object& any = object();
  // A dynamic_cast that fails compares class names. In a static link, an address is enough.
  if constexpr (std::is_final_v<T>) {
    return &typeid(any) == &typeid(T) ? static_cast<T*>(&any) : nullptr;
  } else {
    return dynamic_cast<T*>(&any);
  }
}

// Of a text or a container, and 0 for anything else.
inline std::size_t length_of(const Value& value) {
  if (value.is_text()) return value.text().size();
  if (value.is_sequence()) return value.items().size();
  return value.is_table() ? value.table().size() : 0;
}

// The value, as a guess if `doubtful`.
inline Value guessed(Value value, bool doubtful = true) {
  value.guess |= doubtful;
  return value;
}

// Python's own answers. Each throws Raised where Python would, and Unsupported at an unknown.
bool truth(const Value& value);
bool equals(const Value& a, const Value& b);
std::size_t hash(const Value& value);  // Consistent with equals(), but not Python's number.
Text repr(const Value& value);
Text to_str(const Value& value);
std::vector<Value> elements(const Value& value);  // A set gives insertion order, unlike Python.

std::string type_name(const Value& value);  // "int", "NoneType", "re.Match"; "unknown".

// Whether these are the same seed: 1, 1.0 and True differ, NaN is itself, and so is an unknown.
// Objects are the same if they are one object, or have one source(). Never throws.
bool same(const Value& a, const Value& b);

// A Python expression for the value, in printable characters only; nothing if it holds an unknown
// or an object without source(). Uses literals, displays, float(), set(), frozenset(), bytearray().
std::optional<std::string> to_source(const Value& value);

// Whether it is an object, or a container with one at any depth.
bool holds_object(const Value& value);

// A new list, set, dict or byte array with the same elements. Any other value is itself.
Value shallow_copy(const Value& value);

}  // namespace branchseed
