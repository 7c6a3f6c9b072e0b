// Steps that make one collection from others, or one value from a collection.
#include <algorithm>

#include "evaluator/library/objects.h"
#include "rules/edits.h"
#include "rules/samples.h"
#include "rules/splits.h"
#include "rules/table.h"

namespace branchseed::rules {
namespace {

bool is_collection(const Value& wanted) { return is_container(wanted) || wanted.is(Kind::kObject); }

// The argument with these items. A str stays one where the items are only filler of another type.
void offer_items(Attempt& a, std::size_t i, Values items) {
  if (const auto* stream = a[i].as<library::Stream>()) {
    const Text lines = as_lines(parts_of(Value::list(std::move(items))));
    a.approach(i, library::make<library::Stream>(stream->kind, lines));
    return;
  }
  if (a[i].is(Kind::kStr)) {
    Values letters = items;
    char32_t next = kFiller;
    for (Value& item : letters) {
      if (item.is_number()) item = Value::str(Text{next++});
    }
    if (const Value text = rebuilt(a[i], letters); text.is_text()) a.approach(i, text);
  }
  a.approach(i, rebuilt(a[i], std::move(items)));
}

void convert(Attempt& a, const Value& wanted) {
  if (is_collection(wanted)) offer_items(a, 0, items_of(wanted));
}

void to_set(Attempt& a, const Value& wanted) {
  if (!is_collection(wanted)) return;
  // What stays keeps its place and its repeats.
  const Value goal = Value::collection(Kind::kSet, items_of(wanted));
  Values items = items_of(a[0]);
  std::erase_if(items, [&](const Value& item) { return goal.table().find(item) == nullptr; });
  const Value kept = Value::collection(Kind::kSet, items);
  for (const Value& member : items_of(goal)) {
    if (kept.table().find(member) == nullptr) items.push_back(member);
  }
  // `len(set(x)) != len(x)` needs a smaller set of as many items.
  if (!items.empty() && items.size() < length_of(a[0]) && !a[0].is_table()) {
    Values repeated = items;
    repeated.resize(length_of(a[0]), items.back());
    offer_items(a, 0, std::move(repeated));
  }
  offer_items(a, 0, items);
  if (items.empty() || a[0].is_table()) return;
  items.push_back(items.back());
  offer_items(a, 0, std::move(items));
}

void sort(Attempt& a, const Value& wanted) {
  if (!is_collection(wanted)) return;
  Values items = items_of(wanted);
  offer_items(a, 0, items);
  std::ranges::reverse(items);
  a.offer(0, rebuilt(a[0], std::move(items)));
}

void reverse(Attempt& a, const Value& wanted) {
  if (!is_collection(wanted)) return;
  Values items = items_of(wanted);
  std::ranges::reverse(items);
  offer_items(a, 0, std::move(items));
}

// The item's part at this index, if it is a tuple of that width; else it is filler, and stays.
Value column(const Value& item, std::size_t index, std::size_t width) {
  return item.is_sequence() && item.items().size() == width ? item.items()[index] : item;
}

void enumerate(Attempt& a, const Value& wanted) {
  if (!is_collection(wanted)) return;
  const Values pairs = items_of(wanted);
  Values items;
  for (const Value& pair : pairs) items.push_back(column(pair, 1, 2));
  // A count that is wanted ahead of its place needs that many items.
  const std::size_t start = amount(a.option(1, "start")).value_or(0);
  for (const Value& pair : pairs) {
    const auto count = pair.is_sequence() ? amount(column(pair, 0, 2)) : std::nullopt;
    if (count && *count >= start + items.size()) {
      items.resize(*count - start + 1, filler_among(items));
    }
  }
  offer_items(a, 0, std::move(items));
}

void zip(Attempt& a, const Value& wanted) {
  if (!is_collection(wanted)) return;
  const Values rows = items_of(wanted);
  const bool shorter = rows.size() < items_of(a.result()).size();
  for (const bool keep_surplus : {!shorter, false}) {
    Changes changes;
    for (std::size_t i = 0; i < a.size(); ++i) {
      const Values old = items_of(a[i]);
      Values items;
      for (const Value& row : rows) {
        const bool filler = !row.is_sequence();
        const Value stand_in = a[i].is(Kind::kStr) ? Value::str(Text{kFiller}) : row;
        const Value kept = items.size() < old.size() ? old[items.size()] : stand_in;
        items.push_back(filler ? kept : column(row, i, a.size()));
      }
      while (keep_surplus && items.size() < old.size()) items.push_back(old[items.size()]);
      const Value changed = rebuilt(a[i], std::move(items));
      if (a.movable(i) && !same(changed, a[i])) changes.emplace_back(i, changed);
    }
    if (!a.solved()) a.approach(std::move(changes));
  }
}

void range(Attempt& a, const Value& wanted) {
  if (const auto* model = wanted.as<library::Range>()) {
    const std::vector<Int> bounds = a.size() == 1
                                        ? std::vector{model->stop}
                                        : std::vector{model->start, model->stop, model->step};
    for (std::size_t i = 0; i < bounds.size(); ++i) a.offer(i, Value::integer(bounds[i]));
    if (a.solved()) return;
  }
  if (!is_collection(wanted)) return;
  const Values items = items_of(wanted);
  const std::size_t limit = a.size() == 1 ? 0 : 1;
  if (limit == 1 && is_vague(a[0])) a.assume(0, Value::integer(0));
  const Int start = limit == 0 ? 0 : whole(a[0]).value_or(0);
  const Int step = whole(a[2]).value_or(1);
  const Int sign = step.sign() < 0 ? -1 : 1;
  const Int span = items.empty() ? 0 : step * static_cast<std::int64_t>(items.size() - 1) + sign;
  const Value stop = Value::integer(start + span);
  if (a.offer(limit, stop)) return;
  if (const auto first = items.empty() ? std::nullopt : whole(items.front()); first && limit == 1) {
    a.offer(0, Value::integer(*first));
    a.offer({{0, Value::integer(*first)}, {1, Value::integer(*first + span)}});
  }
  // Otherwise only the count is wanted, or that some value occurs.
  Int reach = start + span;
  for (const Value& item : items) {
    const Int past = whole(item).value_or(start) + sign;
    if (past * sign > reach * sign) reach = past;
  }
  a.approach(limit, Value::integer(reach));
  a.approach(limit, stop);
  if (const auto end = whole(a[1]); end && limit == 1) a.approach(0, Value::integer(*end - span));
}

Value dict_of_pairs(const Value& model, const Values& pairs) {
  Value dict = Value::dict();
  for (const Value& pair : pairs) {
    if (pair.is_sequence() && pair.items().size() == 2) {
      dict.table().set(pair.items()[0], pair.items()[1]);
    }
  }
  // Filler and repeats stand for further entries.
  if (dict.table().size() == pairs.size()) return dict;
  return resized(dict.table().size() == 0 && model.is(Kind::kDict) ? model : dict, pairs.size())
      .front();
}

void dict_view(Attempt& a, const Value& wanted) {
  if (!is_collection(wanted)) return;
  const Values items = items_of(wanted);
  const Value dict = a[0].is(Kind::kDict) ? a[0] : Value::dict();
  if (a.method() == "items") {
    a.approach(0, dict_of_pairs(dict, items));
    return;
  }
  const Value sized = resized(dict, items.size()).front();
  if (a.method() == "keys") {
    const Value keyed = rebuilt(dict, items);
    if (length_of(keyed) == items.size()) a.offer(0, keyed);
    a.approach(0, sized);
    return;
  }
  const Values keys = items_of(sized);
  for (std::size_t i = 0; i < keys.size(); ++i) sized.table().set(keys[i], items[i]);
  a.offer(0, sized);
}

void to_dict(Attempt& a, const Value& wanted) {
  if (!wanted.is(Kind::kDict)) return;
  Values pairs;
  for (const auto& [key, value] : wanted.table().entries()) {
    pairs.push_back(Value::tuple({key, value}));
  }
  const bool paired = a[0].is_sequence() || a[0].is(Kind::kObject);
  a.approach(0, paired ? rebuilt(a[0], std::move(pairs)) : wanted);
}

void from_keys(Attempt& a, const Value& wanted) {
  if (wanted.is(Kind::kDict)) offer_items(a, 0, items_of(wanted));
}

void extend(Attempt& a, const Value& wanted) {
  if (!wanted.is_sequence()) return;
  const Values& items = wanted.items();
  each_side(a, [&](std::size_t side, std::size_t other) {
    const auto taken = static_cast<std::ptrdiff_t>(length_of(a[other]));
    if (!a[other].is_sequence() || length_of(a[other]) > items.size()) return;
    const Values rest = side == 0 ? Values(items.begin(), items.end() - taken)
                                  : Values(items.begin() + taken, items.end());
    a.approach(side, rebuilt(a[other], rest));
  });
}

void repeat(Attempt& a, const Value& wanted) {
  if (!wanted.is_text() && !wanted.is_sequence()) return;
  const std::size_t size = length_of(wanted);
  each_side(a, [&](std::size_t side, std::size_t other) {
    if (const std::size_t unit = length_of(a[other]); unit > 0) {
      a.approach(side, integer((size + unit - 1) / unit));
    } else if (const auto times = amount(a[other]); times && *times > 0) {
      Values items = items_of(wanted);
      items.resize((size + *times - 1) / *times);
      a.approach(side, rebuilt(wanted, std::move(items)));
    }
  });
  if (a.empty()) {
    const std::size_t count = a[0].is_integral() ? 0 : 1;
    a.offer({{1 - count, wanted}, {count, Value::integer(1)}});
  }
}

// Ways for `wanted` to be the extreme: it replaces all that are beyond it, or else any one.
std::vector<Values> with_extreme(const Attempt& a, Values items, const Value& wanted) {
  bool any = false;
  for (Value& item : items) {
    const Value beyond = compute(a.name() == "max" ? "gt" : "lt", {item, wanted});
    if (beyond.known() && !is_true(beyond)) continue;
    item = wanted;
    any = true;
  }
  if (any) return {items};
  std::vector<Values> ways;
  for (std::size_t i = 0; i < items.size() && i < capacity::kRewritesPerRule; ++i) {
    ways.push_back(items);
    ways.back()[i] = wanted;
  }
  return ways;
}

void extreme(Attempt& a, const Value& wanted) {
  if (a.size() == 1) {
    Values items = items_of(a[0]);
    for (Values& way : with_extreme(a, items, wanted)) a.offer(0, rebuilt(a[0], std::move(way)));
    items.push_back(wanted);
    a.offer(0, rebuilt(a[0], std::move(items)));
    return;
  }
  for (const Values& way : with_extreme(a, a.arguments(), wanted)) {
    Changes changes;
    for (std::size_t i = 0; i < way.size(); ++i) {
      if (!same(way[i], a[i])) changes.emplace_back(i, way[i]);
    }
    a.offer(std::move(changes));
  }
}

void total(Attempt& a, const Value& wanted) {
  if (!wanted.is_number()) return;
  const Values items = items_of(a[0]);
  const Value present = a.run({{0, Value::list(items)}}).result;
  const Value lacking = compute("sub", {wanted, present});
  if (!lacking.known()) {
    a.offer(0, Value::list({wanted}));
    return;
  }
  // Bools are being counted, so each can add or take away one.
  if (auto left = offset(lacking); left && !items.empty() && items.front().is(Kind::kBool)) {
    Values flags = items;
    for (Value& flag : flags) {
      if (*left == 0 || is_true(flag) == (*left > 0)) continue;
      flag = Value::boolean(*left > 0);
      *left += *left > 0 ? -1 : 1;
    }
    flags.insert(flags.end(), std::max<std::int64_t>(*left, 0), Value::boolean(true));
    a.offer(0, rebuilt(a[0], std::move(flags)));
    return;
  }
  for (std::size_t back = 1; back <= std::min<std::size_t>(items.size(), 4); ++back) {
    const std::size_t i = items.size() - back;
    Values changed = items;
    changed[i] = compute("add", {items[i], lacking});
    if (changed[i].known()) a.offer(0, rebuilt(a[0], std::move(changed)));
  }
  Values longer = items;
  longer.push_back(lacking);
  a.offer(0, rebuilt(a[0], std::move(longer)));
  a.offer(1, compute("add", {a[1], lacking}));
}

constexpr Rule kRules[] = {
    {"list tuple list.copy sets.copy bytearray.copy", convert},
    {"set frozenset", to_set},
    {"sorted", sort},
    {"reversed", reverse},
    {"enumerate", enumerate},
    {"zip", zip},
    {"range", range},
    {"dict.keys dict.values dict.items", dict_view},
    {"dict dict.copy", to_dict},
    {"dict.fromkeys", from_keys},
    {"add iadd", extend},
    {"mul imul", repeat},
    {"min max", extreme},
    {"sum", total},
};

}  // namespace

Rules collection_rules() { return kRules; }

}  // namespace branchseed::rules
