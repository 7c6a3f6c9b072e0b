// What a container holds: `in`, length, any and all, and the relations and operations of sets.
#include <algorithm>

#include "evaluator/library/objects.h"
#include "rules/edits.h"
#include "rules/samples.h"
#include "rules/table.h"

namespace branchseed::rules {
namespace {

void item_into_range(Attempt& a, const library::Range& range, bool wanted) {
  const Int last = range.start + (range.length() - 1) * range.step;
  const Int middle = range.start + range.length().floor_div(2) * range.step;
  for (const Int& n : {range.start, last, middle, range.stop, range.start - 1, range.start + 1}) {
    if (range.contains(n) == wanted) a.offer(1, Value::integer(n), "boundary");
  }
}

void item_into(Attempt& a, bool wanted) {
  if (const auto* range = a[0].as<library::Range>()) return item_into_range(a, *range, wanted);
  Values members = items_of(a[0]);
  if (a[0].is_text() && !a[0].is(Kind::kStr) && !a[1].is_integral()) {
    members.clear();
    for (const char32_t c : a[0].text()) members.push_back(Value::bytes({c}));
  }
  if (!wanted) return a.offer_each(1, outsiders(members, a[1]), "other");
  a.set_room(capacity::kMembersPerRule);
  a.offer_each(1, members, "member");
  if (a[0].is_text() && !a[1].is_integral()) a.offer(1, a[0], "member");
}

void fragment_into(Attempt& a, const Text& fragment, bool wanted) {
  const Text& text = text_of(a[0]);
  const bool typed = a[0].is_text() && a[0].is(Kind::kStr) == a[1].is(Kind::kStr);
  const Kind kind = typed ? a[0].kind() : a[1].is(Kind::kStr) ? Kind::kStr : Kind::kBytes;
  for (Text& each : wanted ? with_fragment(text, fragment) : without_fragment(text, fragment)) {
    a.offer(0, Value::text(kind, std::move(each)), wanted ? "fragment" : "other");
  }
}

void add_member(Attempt& a) {
  const Values items = items_of(a[0]);
  Value item = a[1];
  item.origin = nullptr;
  const auto put = [&](std::size_t at, bool replace) {
    Values changed = items;
    const auto place = changed.begin() + static_cast<std::ptrdiff_t>(at);
    changed.insert(replace ? changed.erase(place) : place, item);
    a.offer(0, rebuilt(a[0], std::move(changed)), "member");
  };
  const bool display = is_display(a[0]);
  if (!display) put(items.size(), false);
  if (a[0].is(Kind::kDict) || is_vague(a[0])) {
    a.offer(0, with_entry(a[0], item, Value::str("a")), "member");
  }
  if (!display && !a[0].is_table()) put(0, false);
  for (std::size_t i = items.size(); i-- > 0 && !a.full();) {
    if (!display || items[i].origin != nullptr) put(i, true);
  }
}

void remove_member(Attempt& a) {
  if (!is_display(a[0])) a.offer(0, without(a[0], a[1]), "other");
  Values items = items_of(a[0]);
  const Values others = outsiders(items, a[1]);
  for (Value& item : items) {
    if (gives(item, a[1]) && !others.empty()) item = others.front();
  }
  a.offer(0, rebuilt(a[0], std::move(items)), "other");
}

void container_around(Attempt& a, bool wanted) {
  const bool binary = a[0].is_text() && !a[0].is(Kind::kStr);
  if (const auto byte = amount(a[1]); binary && byte && *byte <= 0xFF) {
    return fragment_into(a, {static_cast<char32_t>(*byte)}, wanted);
  }
  if (a[1].is_text() && !is_container(a[0]) && !a[0].is(Kind::kObject)) {
    fragment_into(a, a[1].text(), wanted);
    if (a[0].is_text()) return;
  }
  wanted ? add_member(a) : remove_member(a);
}

void containment(Attempt& a, bool wanted) {
  if (a.movable(1) && !is_vague(a[0])) {
    if (a.movable(0)) a.set_room(capacity::kRewritesPerRule / 2);
    item_into(a, wanted);
  }
  if (a.movable(0) && a[1].known()) {
    a.set_room(std::max(a.count() + capacity::kRewritesPerRule / 2, capacity::kRewritesPerRule));
    container_around(a, wanted);
  }
}

void length(Attempt& a, const Value& wanted) {
  const auto size = amount(wanted);
  if (!size) return;
  if (!is_vague(a[0]) && !a[0].is_number()) return a.offer_each(0, resized(a[0], *size));
  for (const Value& blank :
       {Value::str(Text()), Value::list({}), Value::bytes({}), Value::dict()}) {
    a.offer(0, resized(blank, *size).front());
  }
}

void quantifier(Attempt& a, bool wanted) {
  const Values items = items_of(a[0]);
  const auto turned = [&](const Value& item) {
    if (item.known() && is_true(item) == wanted) return item;
    if (!item.known()) return Value::boolean(wanted);
    return wanted ? filled_like(item) : blank_like(item);
  };
  if (wanted != (a.name() == "any")) {
    Values all;
    for (const Value& item : items) all.push_back(turned(item));
    a.offer(0, rebuilt(a[0], std::move(all)), "truth");
    a.offer(0, rebuilt(a[0], {}), "truth");
    return;
  }
  for (std::size_t i = 0; i < items.size() && i + 1 < capacity::kRewritesPerRule; ++i) {
    Values one = items;
    one[i] = turned(items[i]);
    a.offer(0, rebuilt(a[0], std::move(one)), "truth");
  }
  Values longer = items;
  longer.push_back(turned(filler_among(items)));
  a.offer(0, rebuilt(a[0], std::move(longer)), "truth");
}

Values among(Values items, const Values& others, bool inside) {
  const Value set = Value::collection(Kind::kSet, others);
  std::erase_if(items,
                [&](const Value& item) { return (set.table().find(item) != nullptr) != inside; });
  return items;
}

Values operator+(Values items, const Values& more) {
  items.insert(items.end(), more.begin(), more.end());
  return items;
}

Values first(Values items, std::size_t count) {
  items.resize(std::min(items.size(), count));
  return items;
}

bool is_set_like(const Value& value) {
  return value.is_set() || value.as<library::DictView>() != nullptr;
}

// Operators are shared with numbers and sequences; methods are not.
bool about_sets(const Attempt& a) {
  return a.name() != a.method() || is_set_like(a[0]) || is_set_like(a[1]);
}

Value set_for(const Attempt& a, std::size_t side, Values items) {
  const bool typed = a[side].is_set() || (a.name() != a.method() && side == 1 && !is_vague(a[1]));
  if (typed || a[side].is(Kind::kObject)) return rebuilt(a[side], std::move(items));
  const bool frozen = a.name().starts_with("frozenset.");
  return Value::collection(frozen ? Kind::kFrozenSet : Kind::kSet, std::move(items));
}

// The few edits that can turn any relation between two sets; the check picks those that do.
void relation(Attempt& a, bool /*wanted*/) {
  if (!about_sets(a)) return;
  each_side(a, [&](std::size_t side, std::size_t other) {
    if (is_vague(a[other])) return;
    const Values own = items_of(a[side]);
    const Values theirs = items_of(a[other]);
    const Values shared = among(own, theirs, true);
    const Values missing = among(theirs, own, false);
    const Values stranger = first(outsiders(own + theirs), 1);
    const Values one_shared = first(shared, 1);
    for (const Values& items :
         {own + first(missing, 1), own + stranger, among(own, one_shared, false), shared,
          among(own, theirs, false), own + missing, own + missing + stranger,
          among(shared, one_shared, false)}) {
      a.offer(side, set_for(a, side, items), "member");
    }
  });
}

void set_operation(Attempt& a, const Value& wanted) {
  if (!about_sets(a) || !is_container(wanted)) return;
  for (const std::size_t side : {0, 1}) {
    if (is_vague(a[side])) a.assume(side, set_for(a, side, {}));
  }
  const Values goal = items_of(wanted);
  const Values result = items_of(a.result());
  each_side(a, [&](std::size_t side, std::size_t other) {
    const Values own = items_of(a[side]);
    const Values theirs = items_of(a[other]);
    const Values gained = among(goal, result, false);
    const Values lost = among(result, goal, false);
    const Values turned = gained + lost;
    // The result is often wanted only for its size, with members that are made up.
    const auto grow = [&](const Values& pool) {
      const Values added = first(pool, gained.size());
      const Value grown = set_for(a, side, own + added);
      if (length_of(a.run({{side, grown}}).result) > result.size()) a.approach(side, grown);
    };
    const bool made_up = !gained.empty() && !theirs.empty() && !gained[0].is(theirs[0].kind());
    if (made_up) grow(outsiders(own + theirs));
    a.offer(side, set_for(a, side, among(own, turned, false) + among(turned, own, false)));
    a.offer(side, set_for(a, side, among(own, lost, false) + among(gained, own, false)));
    a.offer(side, set_for(a, side, goal));
    if (!gained.empty()) grow(among(theirs, own, false));
    if (!gained.empty() && a.empty()) grow(outsiders(own + theirs));
  });
}

constexpr Rule kRules[] = {
    {"contains", condition<containment>},
    {"len", length},
    {"any all", condition<quantifier>},
    {"lt le gt ge sets.issubset sets.issuperset sets.isdisjoint dict_keys.isdisjoint",
     condition<relation>},
    {"and or sub xor iand ior isub ixor sets.intersection sets.union sets.difference "
     "sets.symmetric_difference",
     set_operation},
};

}  // namespace

Rules membership_rules() { return kRules; }

}  // namespace branchseed::rules
