#include "value/value.h"

#include <algorithm>
#include <cassert>

namespace branchseed {
namespace {

using Items = std::vector<Value>;

[[noreturn]] void unknown() { throw Unsupported{"a value that only a run can tell"}; }

bool is_container(const Value& value) { return value.is_sequence() || value.is_table(); }

void take_containers(Items& from, Items& to) {
  for (Value& item : from) {
    if (is_container(item)) to.push_back(std::move(item));
  }
  from.clear();
}

void take_containers(Table& from, Items& to) {
  for (const auto& [key, value] : from.entries()) {
    if (is_container(key)) to.push_back(key);
    if (is_container(value)) to.push_back(value);
  }
  from.clear();
}

}  // namespace

// A loop can nest containers deeper than the stack is tall, so they are freed from a work list.
template <class Contents>
struct Value::Container {
  static std::shared_ptr<void> make(Contents contents) {
    auto made = std::make_shared<Container>();
    made->contents = std::move(contents);
    Contents* inside = &made->contents;
    return {std::move(made), inside};
  }

  ~Container() {
    Items pending;
    take_containers(contents, pending);
    while (!pending.empty()) {
      const Value last = std::move(pending.back());
      pending.pop_back();
      if (last.heap_.use_count() != 1) continue;
      last.is_table() ? take_containers(last.table(), pending)
                      : take_containers(last.items(), pending);
    }
  }

  Contents contents;
};

Value Value::integer(Int value) {
  Value result;
  result.kind_ = Kind::kInt;
  if (const auto small = value.small()) {
    result.int_ = *small;
  } else {
    result.heap_ = std::make_shared<Int>(std::move(value));
  }
  return result;
}

Value Value::real(double value) {
  Value result;
  result.kind_ = Kind::kFloat;
  result.float_ = value;
  return result;
}

Value Value::str(Text text) { return Value::text(Kind::kStr, std::move(text)); }
Value Value::str(std::string_view utf8) { return str(from_utf8(utf8)); }
Value Value::bytes(Text bytes) { return text(Kind::kBytes, std::move(bytes)); }

Value Value::text(Kind kind, Text text) {
  Value result;
  result.kind_ = kind;
  assert(result.is_text());
  result.heap_ = std::make_shared<Text>(std::move(text));
  return result;
}

Value Value::tuple(Items items) { return collection(Kind::kTuple, std::move(items)); }
Value Value::list(Items items) { return collection(Kind::kList, std::move(items)); }

Value Value::collection(Kind kind, Items items) {
  Value result;
  result.kind_ = kind;
  if (result.is_sequence()) {
    result.heap_ = Container<Items>::make(std::move(items));
    return result;
  }
  result.heap_ = Container<Table>::make({});
  for (const Value& item : items) result.table().set(item, none());
  return result;
}

Value Value::dict(const std::vector<std::pair<Value, Value>>& entries) {
  Value result = collection(Kind::kDict, {});
  for (const auto& [key, value] : entries) result.table().set(key, value);
  return result;
}

Value Value::object(std::shared_ptr<Object> object) {
  assert(object);
  Value result;
  result.kind_ = Kind::kObject;
  result.heap_ = std::move(object);
  return result;
}

Int Value::as_int() const {
  assert(is_integral());
  return heap_ ? *static_cast<const Int*>(heap_.get()) : Int(int_);
}

double Value::as_double() const { return is(Kind::kFloat) ? float_ : as_int().to_double(); }

bool Object::equals(const Value& /*other*/) const { throw Unsupported{"== on " + type_name()}; }
std::size_t Object::hash() const { throw Unsupported{"hashing " + type_name()}; }
Text Object::repr() const { throw Unsupported{"the text of " + type_name()}; }
Items Object::elements() const { throw Unsupported{"iterating over " + type_name()}; }

bool truth(const Value& value) {
  if (!value.known()) unknown();
  if (value.is_integral()) return value.as_int().sign() != 0;
  if (value.is(Kind::kFloat)) return value.as_double() != 0;
  if (value.is_text()) return !value.text().empty();
  if (value.is_sequence()) return !value.items().empty();
  if (value.is_table()) return value.table().size() != 0;
  return value.is(Kind::kObject) && value.object().truth();
}

Items elements(const Value& value) {
  if (!value.known()) unknown();
  if (value.is_sequence()) return value.items();
  if (value.is(Kind::kObject)) return value.object().elements();
  Items result;
  if (value.is_text()) {
    result.reserve(value.text().size());
    for (const char32_t c : value.text()) {
      result.push_back(value.is(Kind::kStr) ? Value::str(Text(1, c)) : Value::integer(c));
    }
  } else if (value.is_table()) {
    result.reserve(value.table().size());
    for (const auto& entry : value.table().entries()) result.push_back(entry.first);
  } else {
    throw Raised{"TypeError", type_name(value) + " is not iterable"};
  }
  return result;
}

std::string type_name(const Value& value) {
  static constexpr const char* kNames[] = {"unknown", "NoneType",  "bool",      "int",   "float",
                                           "str",     "bytes",     "bytearray", "tuple", "list",
                                           "set",     "frozenset", "dict"};
  static_assert(std::size(kNames) == static_cast<std::size_t>(Kind::kObject));
  if (value.is(Kind::kObject)) return value.object().type_name();
  return kNames[static_cast<std::size_t>(value.kind())];
}

bool holds_object(const Value& value) {
  if (value.is_sequence()) return std::ranges::any_of(value.items(), holds_object);
  if (!value.is_table()) return value.is(Kind::kObject);
  return std::ranges::any_of(value.table().entries(), [](const Table::Entry& entry) {
    return holds_object(entry.first) || holds_object(entry.second);
  });
}

Value shallow_copy(const Value& value) {
  if (value.is(Kind::kList)) return Value::list(value.items());
  if (value.is(Kind::kByteArray)) return Value::text(Kind::kByteArray, value.text());
  if (!value.is(Kind::kSet) && !value.is(Kind::kDict)) return value;
  Value copy = Value::collection(value.kind(), {});
  copy.table() = value.table();
  return copy;
}

}  // namespace branchseed
