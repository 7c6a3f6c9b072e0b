// Reading, writing and deleting items and slices, and unpacking.
#include "evaluator/library/arguments.h"
#include "evaluator/library/objects.h"
#include "evaluator/library/operators.h"
#include "evaluator/library/registry.h"

namespace branchseed::library {
namespace {

std::size_t place(const Slice::Indices& indices, std::int64_t nth) {
  return static_cast<std::size_t>(indices.start + nth * indices.step);
}

template <class Sequence>
Sequence get_slice(const Sequence& sequence, const Slice& slice) {
  const Slice::Indices indices = slice.indices(sequence.size());
  Sequence result;
  result.reserve(static_cast<std::size_t>(indices.count));
  for (std::int64_t i = 0; i < indices.count; ++i) result.push_back(sequence[place(indices, i)]);
  return result;
}

template <class Sequence>
void set_slice(Sequence& sequence, const Slice::Indices& indices, const Sequence& items) {
  if (indices.step == 1) {
    check_length(sequence.size() - static_cast<std::size_t>(indices.count) + items.size());
    const auto from = sequence.begin() + indices.start;
    sequence.insert(sequence.erase(from, from + indices.count), items.begin(), items.end());
    return;
  }
  if (std::ssize(items) != indices.count) fail("ValueError", "the slice has another length");
  for (std::int64_t i = 0; i < indices.count; ++i) {
    sequence[place(indices, i)] = items[static_cast<std::size_t>(i)];
  }
}

template <class Sequence>
void delete_from(Sequence& sequence, const Value& key) {
  const auto* slice = key.as<Slice>();
  if (slice == nullptr) {
    const auto at = static_cast<std::ptrdiff_t>(index_argument(key, sequence.size()));
    sequence.erase(sequence.begin() + at);
    return;
  }
  const Slice::Indices indices = slice->indices(sequence.size());
  std::vector<bool> doomed(sequence.size());
  for (std::int64_t i = 0; i < indices.count; ++i) doomed[place(indices, i)] = true;
  Sequence kept;
  for (std::size_t i = 0; i < sequence.size(); ++i) {
    if (!doomed[i]) kept.push_back(sequence[i]);
  }
  sequence = std::move(kept);
}

Value range_item(const Range& range, const Value& key) {
  const Int length = range.length();
  const auto at = [&](const Int& index) { return range.start + index * range.step; };
  if (const auto* slice = key.as<Slice>()) {
    if (length.bit_length() > 62) unsupported("slicing a range that long");
    const Slice::Indices indices = slice->indices(static_cast<std::size_t>(*length.small()));
    const Int step = given(slice->step) ? slice->step.as_int() : 1;
    return make<Range>(at(indices.start), at(indices.stop), range.step * step);
  }
  const Int index = int_argument(key);
  if (index < -length || index >= length) fail("IndexError", "the index is out of range");
  return Value::integer(at(index.mod(length)));
}

// Objects that are not the library's own core types may well take subscripts.
[[noreturn]] void not_subscriptable(const Value& container) {
  if (container.is(Kind::kObject) && container.as<Iterator>() == nullptr &&
      container.as<DictView>() == nullptr && container.as<Slice>() == nullptr) {
    unsupported("a subscript of " + type_name(container));
  }
  wrong_type(container, "a container");
}

void set_bytes(const Value& array, const Value& key, const Value& value) {
  Text& bytes = array.mutable_text();
  const auto* slice = key.as<Slice>();
  if (slice == nullptr) {
    int_argument(key);
    if (!key.as_int().small()) unsupported("such an index");
    const char32_t byte = byte_argument(value);
    bytes[index_argument(key, bytes.size())] = byte;
    return;
  }
  const Slice::Indices indices = slice->indices(bytes.size());
  const Text items = to_bytes(value);
  if (items.empty()) return delete_from(bytes, key);
  set_slice(bytes, indices, items);
}

// For some types, CPython finds fault with an oversized index first.
[[noreturn]] void not_changeable(const Value& container, const Value& key) {
  if (key.is_integral() && !key.as_int().small()) unsupported("such an index");
  wrong_type(container, "a container that can change");
}

Value set_item(const Arguments& arguments) {
  const auto [container, key, value] = positional<3>(arguments);
  const auto* slice = key.as<Slice>();
  if (container.is(Kind::kDict)) {
    check_length(container.table().size());
    container.table().set(key, value);
  } else if (container.is(Kind::kByteArray)) {
    set_bytes(container, key, value);
  } else if (!container.is(Kind::kList)) {
    not_changeable(container, key);
  } else if (slice == nullptr) {
    container.items()[index_argument(key, container.items().size())] = value;
  } else {
    if (is_unordered(value)) unsupported("the order of a set");
    const Slice::Indices indices = slice->indices(container.items().size());
    set_slice(container.items(), indices, consume(value));
  }
  return Value::none();
}

Value delete_item(const Value& container, const Value& key) {
  if (container.is(Kind::kDict)) {
    if (!container.table().erase(key)) fail("KeyError", "no such key");
  } else if (container.is(Kind::kByteArray)) {
    delete_from(container.mutable_text(), key);
  } else if (container.is(Kind::kList)) {
    delete_from(container.items(), key);
  } else {
    not_changeable(container, key);
  }
  return Value::none();
}

Value make_slice(const Arguments& arguments) {
  auto parts = positional<1, 3>(arguments);
  if (!parts[1].known()) std::swap(parts[0], parts[1]);
  for (Value& part : parts) {
    if (!part.known()) part = Value::none();
  }
  return make<Slice>(parts[0], parts[1], parts[2]);
}

Value unpack(const Arguments& arguments) {
  const auto [iterable, targets, starred] = positional<3>(arguments);
  const std::int64_t count = size_argument(targets);
  const std::int64_t star = size_argument(starred);
  std::vector<Value> items = consume(iterable);
  if (star >= count) fail("ValueError", "the starred target is not among the targets");
  const std::int64_t spare = std::ssize(items) - count;
  if (star < 0 ? spare != 0 : spare < -1) fail("ValueError", "another number of values to unpack");
  if (star >= 0) {
    const auto from = items.begin() + star;
    const Value rest = Value::list({from, from + spare + 1});
    items.insert(items.erase(from, from + spare + 1), rest);
  }
  return guessed(Value::tuple(std::move(items)), is_unordered(iterable));
}

constexpr Primitive kPrimitives[] = {
    BRANCHSEED_OPERATOR("getitem", binary<get_item>),
    {"setitem", set_item, Use::kMutator},
    {"delitem", binary<delete_item>, Use::kMutator},
    {"slice", make_slice},
    {"unpack", unpack},
    BRANCHSEED_TEXT_METHOD("__getitem__", binary<get_item>),
    {"dict.__getitem__", method<Kind::kDict, binary<get_item>>},
    {"list.__getitem__", method<Kind::kList, binary<get_item>>},
    {"tuple.__getitem__", method<Kind::kTuple, binary<get_item>>},
    {"dict.__setitem__", method<Kind::kDict, set_item>, Use::kMutator},
    {"list.__setitem__", method<Kind::kList, set_item>, Use::kMutator},
    {"dict.__delitem__", method<Kind::kDict, binary<delete_item>>, Use::kMutator},
    {"list.__delitem__", method<Kind::kList, binary<delete_item>>, Use::kMutator},
};

}  // namespace

Primitives subscript_primitives() { return kPrimitives; }

std::size_t index_argument(const Value& index, std::size_t length) {
  const auto size = static_cast<std::int64_t>(length);
  const std::int64_t at = int_argument(index).small().value_or(size);
  if (at < -size || at >= size) fail("IndexError", "the index is out of range");
  return static_cast<std::size_t>(at < 0 ? at + size : at);
}

Value get_item(const Value& container, const Value& key) {
  if (container.is(Kind::kDict)) {
    const Value* value = container.table().find(key);
    if (value == nullptr) fail("KeyError", "no such key");
    return *value;
  }
  const auto* slice = key.as<Slice>();
  if (container.is_text()) {
    const Text& text = container.text();
    if (slice != nullptr) return Value::text(container.kind(), get_slice(text, *slice));
    const char32_t c = text[index_argument(key, text.size())];
    return container.is(Kind::kStr) ? Value::str(Text(1, c)) : Value::integer(c);
  }
  if (container.is_sequence()) {
    const auto& items = container.items();
    if (slice != nullptr) return Value::collection(container.kind(), get_slice(items, *slice));
    return items[index_argument(key, items.size())];
  }
  if (const auto* range = container.as<Range>()) return range_item(*range, key);
  if (container.as<Builtin>() != nullptr) {
    if (const Primitive* own = find(type_name(container) + ".__getitem__")) {
      return own->call({std::array{container, key}, {}});
    }
  }
  not_subscriptable(container);
}

}  // namespace branchseed::library
