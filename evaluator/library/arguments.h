// What a primitive needs to read its arguments and to fail as CPython does.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "evaluator/library/library.h"

namespace branchseed::library {

using Function = Value (*)(const Arguments&);

[[noreturn]] void fail(std::string_view type, std::string message);  // Throws Raised.
[[noreturn]] void unsupported(std::string what);

// Whether the library knows all that the value's type can do: it is not an unknown, nor an object
// that may have special methods of its own.
bool is_builtin(const Value& value);

// Throws TypeError, or Unsupported if the value is not is_builtin().
[[noreturn]] void wrong_type(const Value& value, std::string_view expected);

void bind_into(const Arguments& arguments, std::size_t required,
               std::span<const std::string_view> names, std::span<Value> bound);

// Matches arguments to parameters, or throws TypeError. The name "" is positional-only, and
// "*name" keyword-only. An argument that was left out is an unknown:
//   const auto [self, sep, limit] = parameters<1>(arguments, {"", "sep", "maxsplit"});
template <std::size_t Required, std::size_t N>
std::array<Value, N> parameters(const Arguments& arguments, const std::string_view (&names)[N]) {
  std::array<Value, N> bound;
  bind_into(arguments, Required, names, bound);
  return bound;
}

// The same, where all are positional-only.
template <std::size_t Required, std::size_t N = Required>
std::array<Value, N> positional(const Arguments& arguments) {
  std::array<Value, N> bound;
  bind_into(arguments, Required, {}, bound);
  return bound;
}

// Any number of positional arguments, from `required` up, and no keyword.
std::span<const Value> variadic(const Arguments& arguments, std::size_t required);

// Whether an optional argument was passed, and is not None.
inline bool given(const Value& value) { return value.known() && !value.is(Kind::kNone); }

// Each throws as wrong_type() does.
Int int_argument(const Value& value);
std::int64_t size_argument(const Value& value);  // A Py_ssize_t: OverflowError past 64 bits.
int c_int_argument(const Value& value);          // OverflowError past 32 bits.
double float_argument(const Value& value);       // OverflowError for too large an int.
const Text& str_argument(const Value& value);
const Text& bytes_argument(const Value& value);  // Of bytes or a bytearray.
// A switch that was left out, or is a bool or a small int. Versions differ on anything else.
bool flag_argument(const Value& value, bool fallback = false);

char32_t byte_argument(const Value& value);  // An int: ValueError unless it is 0 to 255.

// A bound of a slice or a search, clamped to 64 bits. `fallback` stands for None or no argument.
std::int64_t bound_argument(const Value& value, std::int64_t fallback);

// The receiver of a method of the object class T.
template <class T>
T& receiver(const Value& self) {
  T* object = self.as<T>();
  if (object == nullptr) wrong_type(self, "the method's own type");
  return *object;
}

void check_receiver(const Arguments& arguments, Kind kind);

// F as a method of one built-in type, which `str.strip(5)` must refuse.
template <Kind K, Function F>
Value method(const Arguments& arguments) {
  check_receiver(arguments, K);
  return F(arguments);
}

// The table rows of a method that several types share.
// clang-format off
#define BRANCHSEED_BYTES_METHOD(name, ...)               \
  {"bytes." name, method<Kind::kBytes, __VA_ARGS__>},    \
  {"bytearray." name, method<Kind::kByteArray, __VA_ARGS__>}
#define BRANCHSEED_TEXT_METHOD(name, ...)                \
  {"str." name, method<Kind::kStr, __VA_ARGS__>},        \
  BRANCHSEED_BYTES_METHOD(name, __VA_ARGS__)
#define BRANCHSEED_SET_METHOD(name, ...)                 \
  {"set." name, method<Kind::kSet, __VA_ARGS__>},        \
  {"frozenset." name, method<Kind::kFrozenSet, __VA_ARGS__>}
// An operator, which the `operator` module offers under the same name.
#define BRANCHSEED_OPERATOR(name, ...) {name, __VA_ARGS__}, {"operator." name, __VA_ARGS__}
// clang-format on

// A function of one or two values as a primitive.
template <Value (*F)(const Value&)>
Value unary(const Arguments& arguments) {
  return F(positional<1>(arguments)[0]);
}

template <Value (*F)(const Value&, const Value&)>
Value binary(const Arguments& arguments) {
  const auto operands = positional<2>(arguments);
  return F(operands[0], operands[1]);
}

// Throws Unsupported if the product, a bound on a search's steps, passes capacity::kSearchSteps.
void check_work(std::size_t a, std::size_t b);

// Throws Unsupported if a result of this length would pass capacity::kSequenceLength.
void check_length(std::size_t length);

Value size_value(std::size_t size);
Value text_value(Kind kind, TextView text);  // Checks the length.

// The items of an iterable argument. An iterator cannot be used again afterwards.
std::vector<Value> consume(const Value& iterable);

// Whether consume() gives the items in an order that CPython need not share.
bool is_unordered(const Value& iterable);

// Whether the value's repr() lists a set in such an order.
bool holds_unordered(const Value& value);

}  // namespace branchseed::library
