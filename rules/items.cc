// Taking things out of containers: indexes, slices, keys and unpacking.
#include <algorithm>

#include "evaluator/library/objects.h"
#include "evaluator/library/regex_objects.h"
#include "rules/edits.h"
#include "rules/samples.h"
#include "rules/table.h"

namespace branchseed::rules {
namespace {

using library::Slice;

// The templates here take a Text or Values.
template <class Sequence>
Sequence part(const Sequence& all, std::size_t from, std::size_t to = Text::npos) {
  to = std::min(to, all.size());
  from = std::min(from, to);
  return Sequence(all.begin() + static_cast<std::ptrdiff_t>(from),
                  all.begin() + static_cast<std::ptrdiff_t>(to));
}

template <class Sequence>
Sequence chain(Sequence first, const Sequence& second, const Sequence& third = {}) {
  first.insert(first.end(), second.begin(), second.end());
  first.insert(first.end(), third.begin(), third.end());
  return first;
}

template <class Sequence>
Sequence at_least(Sequence items, std::size_t size, const typename Sequence::value_type& filler) {
  if (items.size() < size) items.resize(size, filler);
  return items;
}

// Ways to make items[start:stop] the wanted ones: over what is there, or in front of it.
template <class Sequence>
std::vector<Sequence> with_range(const Sequence& items, std::int64_t start,
                                 std::optional<std::int64_t> stop, const Sequence& wanted,
                                 const typename Sequence::value_type& filler) {
  const auto size = static_cast<std::int64_t>(items.size());
  const auto position = [&](std::int64_t n) {
    return n < 0 ? std::max<std::int64_t>(n + size, 0) : n;
  };
  const std::size_t from = position(start);
  const std::size_t to = std::max<std::size_t>(from, position(stop.value_or(size)));
  const Sequence before = at_least(part(items, 0, from), start < 0 ? 0 : from, filler);
  const Sequence after = at_least(part(items, to), stop && *stop < 0 ? -*stop : 0, filler);
  return {chain(before, wanted, after),
          start < 0 ? chain(part(items, 0, to), wanted, after)
                    : chain(before, wanted, part(items, from)),
          chain(before, wanted, items.size() <= from ? items : Sequence()), chain(before, wanted),
          chain(wanted, after)};
}

template <class Sequence>
std::vector<Sequence> with_slice(const Sequence& items, const Slice& slice, const Sequence& wanted,
                                 const typename Sequence::value_type& filler) {
  const std::int64_t stride = offset(slice.step).value_or(1);
  if (stride == 1) {
    return with_range(items, offset(slice.start).value_or(0), offset(slice.stop), wanted, filler);
  }
  // The length closest to the present one at which the slice selects enough.
  std::size_t size = items.size();
  const auto count = [&] { return static_cast<std::size_t>(slice.indices(size).count); };
  while (size > 0 && count() > wanted.size()) --size;
  while (size < capacity::kSeedLength && count() < wanted.size()) ++size;
  if (count() != wanted.size()) return {};
  Sequence changed = items;
  changed.resize(size, filler);
  const Slice::Indices indices = slice.indices(size);
  for (std::int64_t i = 0; i < indices.count; ++i) {
    changed[indices.start + i * indices.step] = wanted[i];
  }
  return {changed};
}

void slice_of(Attempt& a, const Slice& slice, const Value& wanted) {
  if (a.movable(0) && wanted.is_text()) {
    const Kind kind = a[0].is_text() && a[0].is(Kind::kStr) == wanted.is(Kind::kStr)
                          ? a[0].kind()
                          : wanted.kind();
    const Text text = a[0].is(kind) ? a[0].text() : Text();
    for (Text& each : with_slice(text, slice, wanted.text(), filler_for(text))) {
      a.offer(0, Value::text(kind, std::move(each)));
    }
  } else if (a.movable(0) && wanted.is_sequence()) {
    const Values items = a[0].is_sequence() ? a[0].items() : Values();
    const Value filler = filler_among(items.empty() ? wanted.items() : items);
    for (Values& each : with_slice(items, slice, wanted.items(), filler)) {
      a.offer(0, rebuilt(a[0].is_sequence() ? a[0] : wanted, std::move(each)));
    }
  }
  if (!a.movable(1)) return;
  const std::size_t size = length_of(wanted);
  const auto bounds = [&](std::size_t start) {
    const auto moved = [](const Value& old, std::size_t n) {
      return is_vague(old) ? old : integer(n);
    };
    a.offer(1, library::make<Slice>(moved(slice.start, start), moved(slice.stop, start + size),
                                    slice.step));
  };
  bounds(amount(slice.start).value_or(0));
  if (size <= length_of(a[0])) bounds(length_of(a[0]) - size);
  if (const std::size_t at = text_of(a[0]).find(text_of(wanted)); at != Text::npos) bounds(at);
}

void item_at(Attempt& a, std::int64_t index, Value wanted) {
  wanted.origin = nullptr;
  const std::optional<std::int64_t> stop = index == -1 ? std::nullopt : std::optional(index + 1);
  const bool open = !a[0].is_text() && !is_container(a[0]) && !a[0].is(Kind::kObject);
  const Value model = open && a.name() == "getitem" ? Value::str(Text()) : a[0];
  if (const auto c = as_element(model, wanted)) {
    const Text& text = text_of(model);
    Texts ways = with_range(text, index, stop, Text{*c}, filler_for(text));
    ways.resize(3);
    for (Text& each : ways) a.offer(0, Value::text(model.kind(), std::move(each)));
    if (!open) return;
  }
  if (length_of(a[0]) > 0 && a[0].is_text()) return;
  const Values items = items_of(a[0]);
  const Value filler = items.empty() ? blank_like(wanted) : filler_among(items);
  std::vector<Values> ways = with_range(items, index, stop, Values{wanted}, filler);
  ways.resize(is_display(a[0]) ? 1 : 2);
  for (const Values& each : ways) a.offer(0, rebuilt(a[0].is_sequence() ? a[0] : Value(), each));
  // A small number may as well be a byte.
  if (wanted.is(Kind::kInt) && !a[0].is_sequence() && a.name() == "getitem") {
    a.offer(0, rebuilt(Value::bytes({}), ways.front()));
  }
}

// The keys of a table, or the indexes of a sequence, that lead to the wanted value.
void key_for(Attempt& a, const Value& wanted) {
  const bool dict = a[0].is(Kind::kDict);
  if (!a.movable(1) || a[0].is_set()) return;
  const Values keys = dict ? items_of(a[0]) : Values();
  const Values values = dict ? values_of(a[0]) : items_of(a[0]);
  const auto key = [&](std::size_t i) { return dict ? keys[i] : integer(i); };
  a.set_room(capacity::kMembersPerRule);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (gives(values[i], wanted)) a.offer(1, key(i), "member");
  }
  if (!a.empty()) return;
  // The wanted value may stand for any that is true, or not None, or large enough.
  const bool numbers = wanted.is_number() && a.result().is_number();
  const bool rising = numbers && wanted.as_double() > a.result().as_double();
  for (std::size_t i = 0; i < values.size() && !a.full(); ++i) {
    if (same(values[i], a.result())) continue;
    if (numbers && values[i].is_number() &&
        (values[i].as_double() > wanted.as_double()) != rising) {
      continue;
    }
    a.approach(1, key(i));
  }
}

void subscript(Attempt& a, const Value& wanted) {
  if (a[0].as<regex::Match>() != nullptr) return;
  if (const auto* slice = a[1].as<Slice>()) return slice_of(a, *slice, wanted);
  if (a.movable(0) && a[1].known()) {
    const auto index = a[1].is_integral() ? offset(a[1]) : std::nullopt;
    if (index && !a[0].is(Kind::kDict)) item_at(a, *index, wanted);
    if (a[0].is(Kind::kDict) || (!is_true(a[0]) && !is_vague(a[1]) && (!index || is_vague(a[0])))) {
      a.offer(0, with_entry(a[0], a[1], wanted));
    }
  }
  key_for(a, wanted);
}

void lookup(Attempt& a, const Value& wanted) {
  const Value fallback = a.size() > 2 ? a[2] : Value::none();
  if (gives(fallback, wanted)) {
    if (a[1].known()) a.offer(0, without(a[0].is(Kind::kDict) ? a[0] : Value::dict(), a[1]));
    const Values strangers = a.movable(1) ? outsiders(items_of(a[0]), a[1]) : Values();
    for (std::size_t i = 0; i < strangers.size() && i < 3; ++i) a.offer(1, strangers[i], "other");
  }
  if (a.movable(0) && a[1].known()) a.offer(0, with_entry(a[0], a[1], wanted));
  a.offer(2, wanted);
  if (a[0].is(Kind::kDict)) key_for(a, wanted);
}

void pop(Attempt& a, const Value& wanted) {
  if (const auto index = a.size() > 1 ? offset(a[1]) : -1) item_at(a, *index, wanted);
  key_for(a, wanted);
}

void pop_any(Attempt& a, const Value& wanted) {
  if (a.name() == "set.pop") {
    a.offer(0, Value::collection(Kind::kSet, {wanted}));
  } else if (const Values pair = items_of(wanted); pair.size() == 2) {
    Values keys = items_of(without(a[0], pair[0]));
    if (!keys.empty() && keys.size() == length_of(a[0])) keys.pop_back();
    a.offer(0, with_entry(rebuilt(a[0], std::move(keys)), pair[0], pair[1]));
  }
}

void slice_bounds(Attempt& a, const Value& wanted) {
  const auto* slice = wanted.as<Slice>();
  if (slice == nullptr) return;
  const Values bounds = {slice->start, slice->stop, slice->step};
  Changes changes;
  for (std::size_t i = 0; i < bounds.size() && a.size() > 1; ++i) {
    if (a.movable(i) && !same(a[i], bounds[i])) changes.emplace_back(i, bounds[i]);
  }
  a.offer(std::move(changes));
}

void unpack(Attempt& a, const Value& wanted) {
  if (!wanted.is_sequence()) return;
  const auto star = amount(a[2]);
  Values items;
  for (std::size_t i = 0; i < wanted.items().size(); ++i) {
    const Value& target = wanted.items()[i];
    items = chain(std::move(items), i == star ? items_of(target) : Values{target});
  }
  a.offer(0, rebuilt(is_vague(a[0]) ? wanted : a[0], std::move(items)));
}

constexpr Rule kRules[] = {
    {"getitem", subscript},          {"dict.get dict.pop dict.setdefault", lookup},
    {"list.pop bytearray.pop", pop}, {"set.pop dict.popitem", pop_any},
    {"slice", slice_bounds},         {"unpack", unpack},
};

}  // namespace

Rules item_rules() { return kRules; }

}  // namespace branchseed::rules
