#include "solver/variation.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "solver/tuning.h"
#include "value/capacity.h"

namespace branchseed::solver {
namespace {

using namespace evaluator;
using Form = Shape::Form;

const Shape kAnyNumber;

const Shape& item_of(const Shape& shape, std::size_t position = 0) {
  if (position < shape.fields.size()) return *shape.fields[position];
  return shape.item != nullptr ? *shape.item : kAnyNumber;
}

// The length of a pair or another record, and 0 for a collection of any length.
std::size_t width_of(const Shape& shape, int depth) {
  if (!shape.fields.empty()) return shape.fields.size();
  if (shape.width != 0) return shape.width;
  const bool is_record = depth > 0 && shape.least > 0 && !shape.is_walked;
  return is_record ? std::max<std::size_t>(shape.least, 2) : 0;
}

bool is_plain(const Shape& shape, int depth = 0) {
  if (shape.form == Form::kOther || depth > kShapeDepth) return false;
  if (!shape.is_collection() || shape.form == Form::kText) return true;
  if (shape.form == Form::kSet && item_of(shape).is_collection() && item_of(shape).fields.empty()) {
    return false;
  }
  const auto is_fit = [&](const Shape* part) { return is_plain(*part, depth + 1); };
  return shape.fields.empty() ? is_fit(&item_of(shape)) : std::ranges::all_of(shape.fields, is_fit);
}

const ir::Scope* scope_of(const Case& test, const Recipe& recipe) {
  if (recipe.form != Recipe::Form::kCall) return nullptr;
  const Class* type = class_made_by(recipe.callee.known() ? recipe.callee : test.subject());
  const Value* callee = type != nullptr ? type->find(recipe.name.empty() ? "__init__" : recipe.name)
                        : recipe.name.empty() ? &recipe.callee
                                              : nullptr;
  const Function* function = callee != nullptr ? underlying_function(*callee) : nullptr;
  return function != nullptr ? function->scope : nullptr;
}

bool is_method_call(const Case& test) {
  return test.subject().known() && !test.call().callee.known() &&
         test.call().form == Recipe::Form::kCall;
}

bool is_less(const Value& a, const Value& b) {
  if (a.is_number() && b.is_number()) return a.as_double() < b.as_double();
  return a.is_sequence() && b.is_sequence() &&
         std::ranges::lexicographical_compare(a.items(), b.items(), is_less);
}

Value gathered(const Shape& shape, std::vector<Value> items) {
  if (shape.form == Form::kText) {
    Text text;
    for (const Value& item : items) text += to_str(item);
    return Value::str(std::move(text));
  }
  if (shape.form == Form::kDict) {
    Value table = Value::dict();
    for (std::size_t i = 0; i < items.size(); ++i) {
      table.table().set(shape.has_text_keys ? Value::str(Text(1, static_cast<char32_t>(U'a' + i)))
                                            : Value::integer(static_cast<std::int64_t>(i)),
                        items[i]);
    }
    return table;
  }
  return Value::collection(shape.form == Form::kSet     ? Kind::kSet
                           : shape.form == Form::kTuple ? Kind::kTuple
                                                        : Kind::kList,
                           std::move(items));
}

}  // namespace

// A linear congruential generator, since the standard distributions differ between libraries.
std::int64_t Variation::below(std::int64_t bound) {
  state_ = state_ * 6364136223846793005U + 1442695040888963407U;
  return static_cast<std::int64_t>(state_ >> 33U) % std::max<std::int64_t>(bound, 1);
}

std::vector<Variation::Place> Variation::places(const Case& test) {
  std::vector<Place> found;
  for (std::uint32_t at = 0; at < test.statements.size(); ++at) {
    const auto* recipe = test.statements[at].as<Recipe>();
    const ir::Scope* scope = recipe != nullptr ? scope_of(test, *recipe) : nullptr;
    for (std::uint32_t i = 0; scope != nullptr && i < recipe->slots.size(); ++i) {
      const Slot& slot = recipe->slots[i];
      const Shape& shape = shapes_.of(*scope, slot.name, slot.hint);
      // Where the body says nothing, a value that the search has put there knows better.
      const bool is_taken =
          shape.form == Form::kOpen &&
          !(slot.value.is(Kind::kInt) || (slot.is_required && slot.value.is(Kind::kNone)));
      if (!slot.is_starred() && !is_taken && is_plain(shape)) {
        found.push_back({{at, i}, &slot, &shape});
      }
    }
  }
  return found;
}

bool Variation::is_promising() {
  if (!allowance_) {
    allowance_ = 0;
    for (const Place& place : places(base_)) {
      const Shape& shape = *place.shape;
      const bool is_own = place.path[0] + 1 == base_.statements.size();
      if (shape.is_count || shape.is_index)
        allowance_ = std::max(*allowance_, 2 * kFirstVariations);
      if (shape.is_collection() && (is_own || shape.is_walked)) allowance_ = kVariations;
    }
  }
  const bool keeps_up = std::get<0>(fitness_) != kFar && std::get<0>(fitness_) <= base_level_;
  return made_ < *allowance_ && (keeps_up || made_ < kFirstVariations);
}

Variation::Style Variation::style_for(const Shape& shape) {
  const Shape* leaf = &shape;
  while (leaf->is_collection()) leaf = &item_of(*leaf);
  if (chance(leaf->is_index ? 80 : 25)) return Style::kIndices;
  return static_cast<Style>(1 + below(4));
}

Value Variation::number(Style style) {
  const std::set<std::int64_t>& literals = shapes_.numbers();
  if (style == Style::kLiterals && !literals.empty()) {
    // The source has no negative literals, only minus signs.
    const std::int64_t literal = *std::next(literals.begin(), below(std::ssize(literals)));
    return Value::integer(chance(10) ? -literal : literal + (chance(10) ? 1 : 0));
  }
  if (style == Style::kIndices) return Value::integer(below(size_));
  if (style == Style::kBits) return Value::integer(chance(60) ? 1 : 0);
  return Value::integer(style == Style::kSigned ? below(2 * size_ + 3) - size_ - 1 : 1 + below(9));
}

Value Variation::character() {
  const std::set<char32_t>& own = shapes_.characters();
  if (!own.empty() && chance(75)) {
    return Value::str(Text(1, *std::next(own.begin(), below(std::ssize(own)))));
  }
  return Value::str(Text(1, static_cast<char32_t>(U'a' + below(std::min<std::int64_t>(size_, 3)))));
}

Value Variation::argument(const Shape& shape) {
  const bool is_number = shape.form <= Form::kNumber;
  if (is_number && chance(shape.is_count ? 75 : shape.is_index ? 10 : 40)) {
    return Value::integer(size_);
  }
  return draw(shape, style_for(shape), 0);
}

Value Variation::draw(const Shape& shape, Style style, int depth) {
  if (shape.form == Form::kFlag) return Value::boolean(chance(50));
  if (shape.form == Form::kCharacter) return character();
  return shape.is_collection() ? gathered(shape, draw_items(shape, style, depth)) : number(style);
}

std::vector<Value> Variation::draw_items(const Shape& shape, Style style, int depth) {
  std::vector<Value> items;
  const auto add = [&](Style own) {
    items.push_back(shape.form == Form::kText ? character()
                                              : draw(item_of(shape, items.size()), own, depth + 1));
  };
  if (const std::size_t width = width_of(shape, depth)) {
    // An edge's ends are followed by its weight, and an interval's come in order.
    const Style rest = chance(80) ? Style::kPositive : Style::kSigned;
    while (items.size() < width) add(items.size() < 2 ? style : rest);
    if (width >= 2 && is_less(items[1], items[0]) && (style != Style::kIndices || chance(50))) {
      std::swap(items[0], items[1]);
    }
    return items;
  }
  std::int64_t length = size_;
  if (depth > 0) {
    length = is_ragged_ ? below(std::min<std::int64_t>(size_, 3) + 1) : columns_;
  } else if (chance(width_of(item_of(shape), 1) != 0 ? 60 : 15)) {
    length = 1 + below(2 * size_);
  }
  length = std::max(length, static_cast<std::int64_t>(shape.least));
  if (depth > 2) length = std::min<std::int64_t>(length, 2);
  const bool holds_numbers = shape.form != Form::kText && item_of(shape).form <= Form::kNumber;
  if (holds_numbers && depth == 0 && style == Style::kIndices && chance(30)) {
    for (std::int64_t i = 0; i < length; ++i) {
      items.insert(items.begin() + below(i + 1), Value::integer(i));
    }
    return items;
  }
  while (std::ssize(items) < length) add(style);
  if (depth == 0 && chance(20)) std::ranges::stable_sort(items, is_less);
  return items;
}

Case Variation::drawn() {
  const auto most = std::min(kLargestSize, 2 + static_cast<std::int64_t>(made_ / kDrawsPerSize));
  size_ = std::max(2 + below(most - 1), 1 + below(most));
  columns_ = chance(60) ? size_ : 1 + below(size_ + 1);
  is_ragged_ = chance(25);
  Case start = base_;
  // An object's state builds up over several calls.
  const std::int64_t calls = is_method_call(start) ? below(size_ + 2) : 0;
  for (std::int64_t i = 0; i < calls && start.setup_steps() < capacity::kSetupSteps; ++i) {
    const std::int64_t own = std::ssize(start.statements) - 1;
    start = start.with_step(start.statements[static_cast<std::size_t>(1 + below(own))]);
  }
  Case test = start;
  for (const Place& place : places(start)) {
    if (!place.slot->is_required && chance(60)) continue;
    Value value = argument(*place.shape);
    if (conforms(value, place.slot->hint)) test = test.with(place.path, value);
  }
  return test;
}

Value Variation::changed(const Value& value, const Shape& shape, int depth) {
  if (value.is(Kind::kInt) && shape.form <= Form::kNumber && chance(65)) {
    const double gap = std::get<1>(fitness_);
    const std::int64_t step =
        gap >= 1 && gap < 1e6 && chance(30) ? std::llround(gap) + below(2) : 1;
    return Value::integer(value.as_int() + (chance(55) ? step : -step));
  }
  const bool is_alike = shape.form == Form::kText ? value.is(Kind::kStr) : value.is_sequence();
  if (!shape.is_collection() || !is_alike || length_of(value) == 0) {
    return draw(shape, style_for(shape), depth);
  }
  std::vector<Value> items = elements(value);
  const auto any = [&] { return static_cast<std::size_t>(below(std::ssize(items))); };
  const std::size_t at = any();
  const auto place = items.begin() + static_cast<std::ptrdiff_t>(at);
  const auto like_it = [&] {
    return shape.form == Form::kText ? character()
                                     : changed(items[at], item_of(shape, at), depth + 1);
  };
  // The rows of a grid keep their length.
  const bool is_fixed = width_of(shape, depth) != 0;
  const std::int64_t way = is_fixed ? 0 : below(depth == 0 || is_ragged_ ? 10 : 6);
  if (way < 4) {
    items[at] = like_it();
  } else if (way == 4) {
    items[at] = Value(items[any()]);
  } else if (way == 5) {
    std::swap(items[at], items[any()]);
  } else if (way == 6) {
    items.erase(place);
  } else {
    const Value added = chance(75) ? like_it() : items[at];
    items.insert(chance(50) ? items.end() : place + 1, added);
  }
  return gathered(shape, std::move(items));
}

Case Variation::changed(Case test) {
  size_ = best_size_;
  for (std::int64_t changes = 1 + below(2); changes > 0; --changes) {
    const std::vector<Place> all = places(test);
    if (all.empty()) break;
    // A collection has more to change than a number has.
    const Place* place = &all[static_cast<std::size_t>(below(std::ssize(all)))];
    if (!place->shape->is_collection())
      place = &all[static_cast<std::size_t>(below(std::ssize(all)))];
    const Value value = changed(place->slot->value, *place->shape, 0);
    if (conforms(value, place->slot->hint)) test = test.with(place->path, value);
  }
  return test;
}

Case Variation::next() {
  ++made_;
  const bool climbs = best_ && made_ > kDrawsPerSize && chance(std::get<2>(fitness_) ? 30 : 60);
  // A value of the search's own may be one that a set cannot hold.
  return or_default([&] { return std::optional(climbs ? changed(*best_) : drawn()); })
      .value_or(base_);
}

bool Variation::note(const Case& test, const Run& run, const Assessment& assessment, bool is_own) {
  if (assessment.level == kFar || allowance_ == 0U) return false;
  if (!is_own) {
    if (assessment.level < base_level_) base_ = test;
    base_level_ = std::min(base_level_, assessment.level);
    return false;
  }
  double gap = assessment.hit ? 0 : std::numeric_limits<double>::max();
  for (const Event& event : run.trace.events) {
    if (event.type == Event::Type::kBranch && event.gap < gap &&
        distances_.after(event.place, !event.outcome) == assessment.level) {
      gap = event.gap;
    }
  }
  const Fitness fitness{assessment.level, gap, run.crashes() || run.ending == Run::Ending::kHalted};
  if (fitness > fitness_) return false;
  best_ = test;
  best_size_ = size_;
  return std::exchange(fitness_, fitness) != fitness;
}

}  // namespace branchseed::solver
