// Values to propose: the plainest of a type, the neighbours of a value, a container with an edit.
#pragma once

#include <cstddef>
#include <optional>

#include "rules/attempt.h"

namespace branchseed::rules {

// Whether the value says nothing about the type that it should have.
inline bool is_vague(const Value& value) { return !value.known() || value.is(Kind::kNone); }
inline bool is_container(const Value& value) { return value.is_sequence() || value.is_table(); }
bool is_true(const Value& value);  // False where truth() throws.
bool asks_for_match(const Value& wanted);

// Whether the code built this container around inputs, as in `(a, b)`, so that its length is fixed.
bool is_display(const Value& value);

// Each is empty, or zero, for a value of another type.
const Text& text_of(const Value& value);
Values items_of(const Value& value);

std::optional<Int> whole(const Value& value);  // Of an int, or of a float such as 3.0.
// A whole number that is small enough to be a position in a seed, counted from either end.
std::optional<std::int64_t> offset(const Value& value);
std::optional<std::size_t> amount(const Value& value);  // The same, and not negative.

// The character or byte that the item would be in this text.
std::optional<char32_t> as_element(const Value& text, const Value& item);

inline Value integer(std::size_t n) { return Value::integer(static_cast<std::int64_t>(n)); }

Value blank_like(const Value& model);   // '', 0 or []; None for an object.
Value filled_like(const Value& model);  // 'a', 1 or [0]; True for an object or None.
Values blank_of_each_type();
Values filled_of_each_type();

// Values of the same type that differ from this one, the closest first.
Values neighbours(const Value& value);
// Values that are not among these, of their type if they have one.
Values outsiders(const Values& members, const Value& present = {});

// What to put in a new slot of a container that holds these.
Value filler_among(const Values& items);
Values values_of(const Value& dict);

// An iterable of the model's type that yields these items, as far as that type allows; else a list.
Value rebuilt(const Value& model, Values items);
Value with_entry(const Value& dict, const Value& key, Value value);  // Anything else counts as {}.
Value without(const Value& container, const Value& member);

// Ways to give a text or an iterable this length.
Values resized(const Value& value, std::size_t length);

}  // namespace branchseed::rules
