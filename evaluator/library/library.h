// Python's operators, built-ins and the pure parts of its standard library, as named primitives.
//
//   Operators   add sub mul truediv floordiv mod pow lshift rshift and or xor matmul
//               iadd isub imul ior iand ixor (in place; only for a mutable left operand)
//               neg pos invert truth  eq ne lt le gt ge  is  contains(container, item)
//               getitem(container, key) setitem(container, key, value) delitem(container, key)
//               slice(lower, upper, step)  concat(str...)  format(value, spec)
//               unpack(iterable, count, star): a tuple of `count` values; `star` is the position
//               of the starred target, which gets a list, or -1
//   Built-ins   By their name: len int float str bytes ord chr abs range sorted dict ...
//   Methods     TYPE.METHOD, with the receiver first: str.strip dict.get re.Pattern.match
//   Functions   By their dotted name: json.loads os.path.basename bytes.fromhex
//
// A primitive never sees an unknown argument, though a container may hold one. It never calls user
// code, and leaves the marks of the elements that it moves as they are. A lazy result (zip,
// dict.items, re.finditer) is an object whose elements() are its items.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "value/value.h"

namespace branchseed::library {

struct Keyword {
  std::string name;
  Value value;
};

struct Arguments {
  std::span<const Value> positional;
  std::span<const Keyword> keywords;
};

enum class Use : std::uint8_t {
  kFunction,  // Its first argument, if it is a method, is the receiver.
  kMutator,   // A method that changes its receiver.
  kProperty,  // An attribute, read by calling with the receiver: slice.start, re.Match.string.
  kStatic,    // Reached through a type but takes no receiver: int.from_bytes, dict.fromkeys.
};

struct Primitive {
  std::string_view name;
  Value (*call)(const Arguments& arguments);  // Throws Raised or Unsupported.
  Use use = Use::kFunction;
};

// Null if the library does not model it.
const Primitive* find(std::string_view name);

// Calls a primitive by name. Throws Unsupported if there is none.
Value call(std::string_view name, const std::vector<Value>& positional);

// A standard module's constant: string.digits, re.IGNORECASE, math.inf, sys.maxsize, os.sep.
std::optional<Value> constant(std::string_view dotted_name);

// Whether instances of a built-in type ("str", "NoneType") have the attribute in CPython, modelled
// or not. Nothing if the type is not known that well, or Python's versions differ.
std::optional<bool> has_attribute(std::string_view type, std::string_view attribute);

// The direct bases of a built-in or standard class, abstract ones included: "bool" gives int,
// "KeyError" LookupError, "dict" collections.abc.MutableMapping. Nothing if it is no known class.
std::optional<std::vector<std::string_view>> bases(std::string_view type);
bool is_subtype(std::string_view type, std::string_view base);

}  // namespace branchseed::library
