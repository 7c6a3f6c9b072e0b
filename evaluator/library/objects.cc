#include "evaluator/library/objects.h"

#include <algorithm>
#include <limits>

#include "evaluator/library/arguments.h"

namespace branchseed::library {
namespace {

// Whether `other` is a T. An object of the user's may claim to equal anything.
template <class T>
const T* peer(const Value& other) {
  if (!is_builtin(other)) unsupported("== on " + type_name(other));
  return other.as<T>();
}

// What a range's equality rests on.
Value signature(const Range& range) {
  const Int length = range.length();
  return Value::tuple({Value::integer(length), Value::integer(length > 0 ? range.start : 0),
                       Value::integer(length > 1 ? range.step : 0)});
}

// Nothing if a part is a container or an object, which could hold the slice itself.
std::optional<Value> scalar_parts(const Slice& slice) {
  Value parts = Value::tuple({slice.start, slice.stop, slice.step});
  const bool scalar = std::ranges::all_of(parts.items(), [](const Value& part) {
    return part.is(Kind::kNone) || part.is_number() || part.is_text();
  });
  return scalar ? std::optional(parts) : std::nullopt;
}

Value range_parts(const Range& range) {
  Value parts = Value::tuple({Value::integer(range.start), Value::integer(range.stop)});
  if (range.step != 1) parts.items().push_back(Value::integer(range.step));
  return parts;
}

bool untouched(const Value& a, const Value& b) {
  return a.identity() != nullptr && !a.is_integral() ? a.identity() == b.identity() : same(a, b);
}

bool untouched_at(const Value& a, const Value& b, std::size_t at) {
  if (a.is_text()) return a.text()[at] == b.text()[at];
  if (a.is_sequence()) return untouched(a.items()[at], b.items()[at]);
  const auto& ours = a.table().entries()[at];
  const auto& theirs = b.table().entries()[at];
  return untouched(ours.first, theirs.first) && untouched(ours.second, theirs.second);
}

}  // namespace

bool Builtin::equals(const Value& other) const { return peer<Builtin>(other) == this; }
std::size_t Builtin::hash() const { return std::hash<const void*>()(this); }
std::vector<Value> Builtin::elements() const {
  fail("TypeError", type_name() + " is not iterable");
}

Int Range::length() const {
  const Int count = -(start - stop).floor_div(step);
  return count.sign() < 0 ? 0 : count;
}

bool Range::contains(const Int& value) const {
  const bool inside = step > 0 ? start <= value && value < stop : stop < value && value <= start;
  return inside && (value - start).mod(step) == 0;
}

bool Range::equals(const Value& other) const {
  const auto* range = peer<Range>(other);
  return range != nullptr && branchseed::equals(signature(*this), signature(*range));
}

std::size_t Range::hash() const { return branchseed::hash(signature(*this)); }
Text Range::repr() const { return U"range" + branchseed::repr(range_parts(*this)); }
std::optional<Object::Construction> Range::construction() const {
  return Construction{"range", range_parts(*this).items()};
}

std::vector<Value> Range::elements() const {
  const auto count = static_cast<std::size_t>(length().small().value_or(-1));
  check_length(count);
  std::vector<Value> items;
  items.reserve(count);
  for (Int at = start; items.size() < count; at = at + step) items.push_back(Value::integer(at));
  return items;
}

Slice::Indices Slice::indices(std::size_t length) const {
  if (!start.known() || !stop.known() || !step.known()) unsupported("a slice of unknown bounds");
  constexpr std::int64_t kMax = std::numeric_limits<std::int64_t>::max();
  const std::int64_t stride = std::max(bound_argument(step, 1), -kMax);
  if (stride == 0) fail("ValueError", "the slice's step is zero");
  const auto size = static_cast<std::int64_t>(length);
  const std::int64_t back = stride < 0 ? 1 : 0;
  const auto place = [&](const Value& bound, std::int64_t fallback) {
    const std::int64_t at = bound_argument(bound, fallback);
    return std::clamp(at < 0 ? at + size : at, -back, size - back);
  };
  const std::int64_t from = place(start, stride < 0 ? kMax : 0);
  const std::int64_t to = place(stop, stride < 0 ? -kMax - 1 : kMax);
  const std::int64_t span = stride < 0 ? from - to : to - from;
  return {from, to, stride, span > 0 ? (span - 1) / std::abs(stride) + 1 : 0};
}

bool Slice::equals(const Value& other) const {
  const auto* slice = peer<Slice>(other);
  if (slice == nullptr) return false;
  const auto ours = scalar_parts(*this);
  const auto theirs = scalar_parts(*slice);
  if (!ours || !theirs) unsupported("== on such slices");
  return branchseed::equals(*ours, *theirs);
}

std::size_t Slice::hash() const { unsupported("hashing a slice, which Python 3.12 allows"); }

Text Slice::repr() const {
  const auto parts = scalar_parts(*this);
  if (!parts) unsupported("the text of such a slice");
  return U"slice" + branchseed::repr(*parts);
}

std::optional<Object::Construction> Slice::construction() const {
  const auto parts = scalar_parts(*this);
  if (!parts) return std::nullopt;
  return Construction{"slice", parts->items()};
}

std::string DictView::type_name() const {
  return part == Part::kKeys ? "dict_keys" : part == Part::kValues ? "dict_values" : "dict_items";
}

bool DictView::equals(const Value& other) const {
  const auto* view = peer<DictView>(other);
  if (part == Part::kValues) return view == this;
  if (view == nullptr ? !other.is_set() : view->part == Part::kValues) return false;
  if (part == Part::kItems || (view != nullptr && view->part == Part::kItems)) {
    unsupported("== on a dict's items");
  }
  const Table& theirs = view == nullptr ? other.table() : view->dict.table();
  return dict.table().size() == theirs.size() &&
         std::ranges::all_of(theirs.entries(), [&](const Table::Entry& entry) {
           return dict.table().find(entry.first) != nullptr;
         });
}

std::size_t DictView::hash() const {
  if (part != Part::kValues) fail("TypeError", type_name() + " is not hashable");
  return Builtin::hash();
}

std::vector<Value> DictView::elements() const {
  std::vector<Value> items;
  items.reserve(dict.table().size());
  for (const auto& [key, value] : dict.table().entries()) {
    items.push_back(part == Part::kKeys     ? key
                    : part == Part::kValues ? value
                                            : Value::tuple({key, value}));
  }
  return items;
}

void Lazy::depend_on(const Value& iterable) {
  if (const auto* lazy = iterable.as<Lazy>()) {
    dependencies_.insert(dependencies_.end(), lazy->dependencies_.begin(),
                         lazy->dependencies_.end());
    return;
  }
  const auto* view = iterable.as<DictView>();
  const Value& live = view != nullptr ? view->dict : iterable;
  Value snapshot = shallow_copy(live);
  if (snapshot.identity() != live.identity()) dependencies_.push_back({live, std::move(snapshot)});
}

// Looks at the dependencies' sizes, and at their elements from `from` to `to`, counted from both
// ends since the items may run backwards.
void Lazy::check_fresh(std::size_t from, std::size_t to) const {
  if (abandoned_) unsupported("an iterator that was already used");
  for (const auto& [live, snapshot] : dependencies_) {
    const std::size_t size = length_of(snapshot);
    bool fresh = length_of(live) == size;
    for (std::size_t i = from; fresh && i < std::min(to, size); ++i) {
      fresh = untouched_at(live, snapshot, i) && untouched_at(live, snapshot, size - 1 - i);
    }
    if (!fresh) unsupported("a container that changed under its iterator");
  }
}

std::vector<Value> Lazy::elements() const {
  check_fresh(position_, std::numeric_limits<std::size_t>::max());
  return {items_.begin() + static_cast<std::ptrdiff_t>(position_), items_.end()};
}

std::optional<Value> Lazy::next() {
  check_fresh(position_, position_ + 1);
  if (position_ == items_.size()) return std::nullopt;
  return items_[position_++];
}

std::string Stream::type_name() const { return kind == Kind::kStr ? "io.StringIO" : "io.BytesIO"; }

void Stream::check_open() const {
  if (closed) fail("ValueError", "the stream is closed");
}

std::size_t Stream::tell() const {
  check_open();
  if (!position) unsupported("the position of a stream that was iterated over");
  return *position;
}

std::vector<Value> Stream::elements() const {
  Stream rest = *this;
  std::vector<Value> lines;
  while (auto line = rest.next()) lines.push_back(std::move(*line));
  return lines;
}

std::optional<Object::Construction> Stream::construction() const {
  if (closed || position != 0) return std::nullopt;
  return Construction{type_name(), {Value::text(kind, content)}};
}

std::optional<Value> Stream::next() {
  const std::size_t from = tell();
  if (from >= content.size()) return std::nullopt;
  position = std::min(content.find('\n', from), content.size() - 1) + 1;
  return Value::text(kind, content.substr(from, *position - from));
}

}  // namespace branchseed::library
