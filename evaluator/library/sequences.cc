// The methods of list, tuple, range and slice, and those that a bytearray shares with a list.
#include <algorithm>

#include "evaluator/library/arguments.h"
#include "evaluator/library/comparison.h"
#include "evaluator/library/objects.h"
#include "evaluator/library/operators.h"
#include "evaluator/library/registry.h"
#include "value/equality.h"

namespace branchseed::library {
namespace {

std::int64_t clamped(std::int64_t at, const Value& self) {
  const auto size = static_cast<std::int64_t>(length_of(self));
  return std::clamp<std::int64_t>(at < 0 ? at + size : at, 0, size);
}

void insert_at(const Value& self, std::int64_t at, const Value& item) {
  check_length(length_of(self) + 1);
  if (self.is_text()) {
    self.mutable_text().insert(static_cast<std::size_t>(at), 1, byte_argument(item));
  } else {
    self.items().insert(self.items().begin() + at, item);
  }
}

Value take_at(const Value& self, std::size_t at) {
  Value item = get_item(self, size_value(at));
  if (self.is_text()) {
    self.mutable_text().erase(at, 1);
  } else {
    self.items().erase(self.items().begin() + static_cast<std::ptrdiff_t>(at));
  }
  return item;
}

std::size_t position(const std::vector<Value>& items, const Value& item, std::int64_t from,
                     std::int64_t to) {
  Walk walk;
  for (auto at = static_cast<std::size_t>(from); at < static_cast<std::size_t>(to); ++at) {
    if (equal_elements(items[at], item, walk)) return at;
  }
  fail("ValueError", "no such item");
}

Value append(const Value& self, const Value& item) {
  insert_at(self, static_cast<std::int64_t>(length_of(self)), item);
  return Value::none();
}

Value insert(const Arguments& arguments) {
  const auto [self, at, item] = positional<3>(arguments);
  insert_at(self, clamped(size_argument(at), self), item);
  return Value::none();
}

Value extend_method(const Value& self, const Value& iterable) {
  extend(self, iterable);
  return Value::none();
}

Value pop(const Arguments& arguments) {
  const auto [self, at] = positional<1, 2>(arguments);
  const Value index = Value::integer(at.known() ? size_argument(at) : -1);
  return take_at(self, index_argument(index, length_of(self)));
}

Value remove(const Value& self, const Value& item) {
  if (self.is_text()) byte_argument(item);
  const std::vector<Value> items = elements(self);
  take_at(self, position(items, item, 0, std::ssize(items)));
  return Value::none();
}

Value clear(const Value& self) {
  self.is_text() ? self.mutable_text().clear() : self.items().clear();
  return Value::none();
}

Value reverse(const Value& self) {
  if (self.is_text()) {
    std::ranges::reverse(self.mutable_text());
  } else {
    std::ranges::reverse(self.items());
  }
  return Value::none();
}

Value sort(const Arguments& arguments) {
  const auto [self, key, backwards] = parameters<1>(arguments, {"", "*key", "*reverse"});
  if (given(key)) unsupported("a key function");
  try {
    self.items() = sorted(self.items(), flag_argument(backwards));
  } catch (const Raised&) {
    if (self.items().size() > 2) unsupported("the order that a failed sort leaves");
    throw;
  }
  return Value::none();
}

Value index(const Arguments& arguments) {
  const auto [self, item, from, to] = positional<2, 4>(arguments);
  if (from.is(Kind::kNone) || to.is(Kind::kNone)) fail("TypeError", "a bound is None");
  const std::int64_t first = clamped(bound_argument(from, 0), self);
  const std::int64_t last = clamped(bound_argument(to, std::ssize(self.items())), self);
  return size_value(position(self.items(), item, first, last));
}

Value count(const Value& self, const Value& item) {
  Walk walk;
  return Value::integer(std::ranges::count_if(
      self.items(), [&](const Value& held) { return equal_elements(held, item, walk); }));
}

template <const Int Range::* Part>
Value range_part(const Value& self) {
  return Value::integer(receiver<Range>(self).*Part);
}

Value range_count(const Value& self, const Value& item) {
  receiver<Range>(self);
  return Value::integer(contains(self, item) ? 1 : 0);
}

Value range_index(const Value& self, const Value& item) {
  const Range& range = receiver<Range>(self);
  if (!contains(self, item)) fail("ValueError", "no such item");
  if (!item.is_integral()) unsupported("the index of a float");
  return Value::integer((item.as_int() - range.start).floor_div(range.step));
}

template <const Value Slice::* Part>
Value slice_part(const Value& self) {
  return receiver<Slice>(self).*Part;
}

Value slice_indices(const Value& self, const Value& size) {
  const Slice& slice = receiver<Slice>(self);
  if (int_argument(size) < 0) fail("ValueError", "the length is negative");
  if (size.as_int().bit_length() > 62) unsupported("a length that large");
  const Slice::Indices indices = slice.indices(static_cast<std::size_t>(size_argument(size)));
  return Value::tuple({Value::integer(indices.start), Value::integer(indices.stop),
                       Value::integer(given(slice.step) ? slice.step.as_int() : 1)});
}

constexpr Primitive kPrimitives[] = {
    {"list.append", method<Kind::kList, binary<append>>, Use::kMutator},
    {"list.insert", method<Kind::kList, insert>, Use::kMutator},
    {"list.extend", method<Kind::kList, binary<extend_method>>, Use::kMutator},
    {"list.pop", method<Kind::kList, pop>, Use::kMutator},
    {"list.remove", method<Kind::kList, binary<remove>>, Use::kMutator},
    {"list.clear", method<Kind::kList, unary<clear>>, Use::kMutator},
    {"list.reverse", method<Kind::kList, unary<reverse>>, Use::kMutator},
    {"list.sort", method<Kind::kList, sort>, Use::kMutator},
    {"list.copy", method<Kind::kList, unary<shallow_copy>>},
    {"list.index", method<Kind::kList, index>},
    {"list.count", method<Kind::kList, binary<count>>},
    {"tuple.index", method<Kind::kTuple, index>},
    {"tuple.count", method<Kind::kTuple, binary<count>>},
    {"bytearray.append", method<Kind::kByteArray, binary<append>>, Use::kMutator},
    {"bytearray.insert", method<Kind::kByteArray, insert>, Use::kMutator},
    {"bytearray.extend", method<Kind::kByteArray, binary<extend_method>>, Use::kMutator},
    {"bytearray.pop", method<Kind::kByteArray, pop>, Use::kMutator},
    {"bytearray.remove", method<Kind::kByteArray, binary<remove>>, Use::kMutator},
    {"bytearray.clear", method<Kind::kByteArray, unary<clear>>, Use::kMutator},
    {"bytearray.reverse", method<Kind::kByteArray, unary<reverse>>, Use::kMutator},
    {"bytearray.copy", method<Kind::kByteArray, unary<shallow_copy>>},
    {"range.start", unary<range_part<&Range::start>>, Use::kProperty},
    {"range.stop", unary<range_part<&Range::stop>>, Use::kProperty},
    {"range.step", unary<range_part<&Range::step>>, Use::kProperty},
    {"range.count", binary<range_count>},
    {"range.index", binary<range_index>},
    {"slice.start", unary<slice_part<&Slice::start>>, Use::kProperty},
    {"slice.stop", unary<slice_part<&Slice::stop>>, Use::kProperty},
    {"slice.step", unary<slice_part<&Slice::step>>, Use::kProperty},
    {"slice.indices", binary<slice_indices>},
};

}  // namespace

Primitives sequence_primitives() { return kPrimitives; }

Text to_bytes(const Value& source) {
  if (source.is(Kind::kStr) && source.text().empty()) unsupported("bytes from an empty str");
  if (source.is_text()) return bytes_argument(source);
  if (is_unordered(source)) unsupported("the order of a set");
  if (!is_builtin(source)) unsupported("bytes from " + type_name(source));
  Text bytes;
  for (const Value& item : consume(source)) bytes += byte_argument(item);
  return bytes;
}

void extend(const Value& list, const Value& iterable) {
  if (list.is_text()) {
    const Text bytes = to_bytes(iterable);
    check_length(length_of(list) + bytes.size());
    list.mutable_text() += bytes;
    return;
  }
  const std::vector<Value> items = consume(iterable);
  check_length(length_of(list) + items.size());
  const bool unordered = is_unordered(iterable);
  for (const Value& item : items) list.items().push_back(guessed(item, unordered));
}

}  // namespace branchseed::library
