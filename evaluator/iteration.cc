#include "evaluator/iteration.h"

#include <algorithm>

#include "evaluator/calls.h"
#include "evaluator/comparisons.h"
#include "evaluator/enums.h"
#include "evaluator/instances.h"
#include "evaluator/library/objects.h"
#include "evaluator/operations.h"
#include "evaluator/surroundings.h"

namespace branchseed::evaluator {
namespace {

constexpr std::size_t kWatchedMembers = 8;  // The order of a larger set is a guess anyway.

Value number(std::size_t count) { return Value::integer(static_cast<std::int64_t>(count)); }
Pull end() { return {std::nullopt, Value::boolean(false)}; }

// A str, bytes, list or tuple. A list may change meanwhile.
class Indexed final : public Iterator {
 public:
  Indexed(const Interpreter& vm, Value sequence, Value watched)
      : Iterator(vm), sequence_(std::move(sequence)), watched_(std::move(watched)) {
    if (watched_.is_table()) size_ = watched_.table().size();
  }
  Value source_items() const override { return sequence_; }

 private:
  Pull next(Interpreter& vm) override {
    if (watched_.is_table() && watched_.table().size() != size_) {
      vm.raise("RuntimeError", "changed size during iteration");
    }
    // A set that has lost one member and gained another may give either.
    if (watched_.is_set() && at_ > 0 && size_ <= kWatchedMembers &&
        !std::ranges::all_of(sequence_.items(), [&](const Value& member) {
          return or_default([&] { return watched_.table().find(member); }) != nullptr;
        })) {
      sequence_.guess = true;
    }
    vm.refresh(sequence_);
    const std::size_t length = length_of(sequence_);
    Value more = guessed(Value::boolean(at_ < length), sequence_.guess);
    if (sequence_.origin != nullptr) {
      if (length_.origin == nullptr || length_.origin->arguments[0].origin != sequence_.origin) {
        length_ = vm.derive("len", {sequence_}, number(length));
      }
      more = vm.derive("gt", {length_, number(at_)}, more);
    }
    if (at_ >= length) return {std::nullopt, more};
    if (sequence_.is_sequence() && (sequence_.origin == nullptr || sequence_.items()[at_].origin)) {
      return {guessed(sequence_.items()[at_++], sequence_.guess), more};
    }
    return {vm.apply("getitem", {sequence_, number(at_++)}), more};
  }

  Value sequence_;
  Value watched_;  // The dict or set that the sequence lists.
  Value length_;
  std::size_t size_ = 0;
  std::size_t at_ = 0;
};

class Counting final : public Iterator {
 public:
  Counting(const Interpreter& vm, const Value& value, const library::Range& range)
      : Iterator(vm), at_(range.start), step_(range.step), stop_(Value::integer(range.stop)) {
    if (const Term* made = value.origin; made != nullptr && made->primitive == "range") {
      stop_ = made->arguments[made->arguments.size() == 1 ? 0 : 1];
    }
    stop_.guess |= value.guess;
  }

 private:
  Pull next(Interpreter& vm) override {
    const Value here = Value::integer(at_);
    const Value more = vm.apply(step_.sign() > 0 ? "gt" : "lt", {stop_, here});
    if (!more.known() || !more.as_bool()) return {std::nullopt, more};
    at_ = at_ + step_;
    return {here, more};
  }

  Int at_;
  Int step_;
  Value stop_;
};

class Mysterious final : public Iterator {
 public:
  Mysterious(const Interpreter& vm, Value iterable)
      : Iterator(vm), iterable_(std::move(iterable)) {}

 private:
  Pull next(Interpreter& vm) override {
    if (std::exchange(used_, true)) return {std::nullopt, guessed(Value::boolean(false))};
    return {vm.opaque({iterable_}), vm.derive("truth", {iterable_}, {})};
  }

  Value iterable_;
  bool used_ = false;
};

// The library's iterators are used up too, as their items are read from a list.
class Draining final : public Iterator {
 public:
  Draining(const Interpreter& vm, Value source, Value items)
      : Iterator(vm), source_(std::move(source)), items_(std::move(items)) {}

 private:
  Pull next(Interpreter& vm) override {
    Pull next = evaluator::pull(vm, items_);
    try {
      if (next.item && !source_.as<library::Iterator>()->next()) return end();
    } catch (const Unsupported&) {
      vm.doubt();
    } catch (const Raised&) {
      vm.doubt();
    }
    return next;
  }

  Value source_;
  Value items_;
};

// An object with __next__.
class Protocol final : public Iterator {
 public:
  Protocol(const Interpreter& vm, Value object) : Iterator(vm), object_(std::move(object)) {}

 private:
  Pull next(Interpreter& vm) override {
    try {
      std::optional<Value> item = call_special(vm, object_, "__next__", {});
      if (!item) vm.raise("TypeError", "not an iterator");
      return {std::move(item), Value::boolean(true)};
    } catch (const Thrown& thrown) {
      if (!is_a(thrown.exception, "StopIteration")) throw;
    }
    return end();
  }

  Value object_;
};

// zip, enumerate and map.
class Combining final : public Iterator {
 public:
  Combining(Interpreter& vm, const std::vector<Value>& iterables) : Iterator(vm) {
    for (const Value& iterable : iterables) inner_.push_back(iterate(vm, iterable));
  }
  Value source_items() const override {
    return function && inner_.size() == 1 ? inner_[0].as<Iterator>()->source_items() : Value();
  }

  std::optional<Value> counter;
  std::optional<Value> function;

 private:
  Pull next(Interpreter& vm) override {
    if (inner_.empty()) return end();
    std::vector<Value> items;
    std::vector<Value> conditions;
    if (counter) items.push_back(*counter);
    for (const Value& iterator : inner_) {
      Pull next = evaluator::pull(vm, iterator);
      if (!next.item) return next;
      items.push_back(std::move(*next.item));
      conditions.push_back(std::move(next.more));
    }
    if (counter) counter = vm.apply("add", {*counter, Value::integer(1)});
    Value item =
        function ? call(vm, *function, {std::move(items)}) : Value::tuple(std::move(items));
    return {std::move(item), all_of(vm, std::move(conditions))};
  }

  std::vector<Value> inner_;
};

Value iterate_instance(Interpreter& vm, const Value& value, const Instance& instance) {
  if (std::optional<Value> own = call_special(vm, value, "__iter__", {})) {
    if (own->known() && !own->is(Kind::kObject)) vm.raise("TypeError", "not an iterator");
    return own->as<Instance>() != nullptr ? make<Protocol>(vm, *own) : iterate(vm, *own);
  }
  if (instance.base.known()) return iterate(vm, unwrapped(value));
  if (instance.is_open()) return make<Mysterious>(vm, value);
  if (instance.find_method("__getitem__")) return iterate(vm, call_model(vm, "_by_index", {value}));
  vm.fault({"TypeError", "not iterable"}, "list", {value});
}

// From Python 3.11, a Flag lists only the members that are a single bit.
Value listed_members(const Class& type) {
  std::vector<Value> members = members_of(type);
  const auto is_one_bit = [](const Value& member) {
    const Value& value = *member.as<Instance>()->attributes.find("_value_");
    return value.is(Kind::kInt) && value.as_int() != 0 &&
           (value.as_int() & (value.as_int() - 1)) == 0;
  };
  const bool varies = type.derives_from("enum.Flag") && !std::ranges::all_of(members, is_one_bit);
  return guessed(Value::list(std::move(members)), varies);
}

}  // namespace

Pull Iterator::pull(Interpreter& vm) {
  vm.tick();
  const auto level = vm.nest();
  if (owner_ != vm.serial) return {vm.opaque({}), {}};
  return next(vm);
}

Pull pull(Interpreter& vm, const Value& iterator) {
  Pull next = iterator.as<Iterator>()->pull(vm);
  next.more.guess |= iterator.guess;
  return next;
}

Value iterate(Interpreter& vm, const Value& iterable) {
  if (iterable.is_sequence() || iterable.is_text()) return make<Indexed>(vm, iterable, Value());
  if (iterable.as<Iterator>() != nullptr) return iterable;
  if (const auto* instance = iterable.as<Instance>()) {
    return iterate_instance(vm, iterable, *instance);
  }
  if (const auto* range = iterable.as<library::Range>()) {
    return make<Counting>(vm, iterable, *range);
  }
  if (const auto* type = iterable.as<Class>(); type != nullptr && type->is_enum) {
    return iterate(vm, listed_members(*type));
  }
  if (is_mystery(iterable)) return make<Mysterious>(vm, iterable);
  if (const auto* source = iterable.as<library::Iterator>()) {
    const Value left = or_default([&] { return Value::list(source->elements()); });
    if (!left.known()) return make<Mysterious>(vm, iterable);
    return make<Draining>(vm, iterable, iterate(vm, vm.derive("list", {iterable}, left)));
  }
  Value items = vm.apply("list", {iterable});
  if (!items.is_sequence()) return make<Mysterious>(vm, items);
  if (iterable.is_set() && vm.surroundings != nullptr) {
    Value members = iterable;
    vm.refresh(members);
    if (!is_doubtful(members) && vm.surroundings->put_in_order(items.items())) items.guess = false;
  }
  const auto* view = iterable.as<library::DictView>();
  return make<Indexed>(vm, items, view != nullptr ? view->dict : iterable);
}

std::optional<Value> advance(Interpreter& vm, const Value& iterator) {
  Pull next = pull(vm, iterator);
  return vm.choose(0, next.more, true) ? std::move(next.item) : std::nullopt;
}

Value collect(Interpreter& vm, const Value& iterable) {
  if (is_mystery(iterable)) return vm.opaque({iterable});
  const Value iterator = iterate(vm, iterable);
  std::vector<Value> items;
  bool guess = false;
  for (;;) {
    Pull next = pull(vm, iterator);
    if (!next.more.known()) return vm.opaque({next.item.value_or(Value())});
    guess |= next.more.guess;
    // The length of a plain sequence shows in the result, and so is no fork of its own.
    if (iterator.identity() == iterable.identity()) vm.choose(0, next.more, false);
    if (!next.item) break;
    items.push_back(std::move(*next.item));
  }
  const Value result = guessed(Value::list(std::move(items)), guess);
  const Value source = iterator.as<Iterator>()->source_items();
  return source.origin != nullptr ? vm.derive(step::kMapped, {source}, result) : result;
}

Value make_enumerate(Interpreter& vm, const Value& iterable, Value start) {
  Value made = make<Combining>(vm, std::vector{iterable});
  made.as<Combining>()->counter = std::move(start);
  return made;
}

Value make_zip(Interpreter& vm, const std::vector<Value>& iterables) {
  return make<Combining>(vm, iterables);
}

Value make_map(Interpreter& vm, Value function, const std::vector<Value>& iterables) {
  Value made = make<Combining>(vm, iterables);
  made.as<Combining>()->function = std::move(function);
  return made;
}

}  // namespace branchseed::evaluator
