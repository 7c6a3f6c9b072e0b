// Iterating over anything, one item at a time, so that each item knows where it came from.
#pragma once

#include <optional>
#include <vector>

#include "evaluator/interpreter.h"

namespace branchseed::evaluator {

struct Pull {
  std::optional<Value> item;
  Value more;  // Whether there was an item, as a condition. If it is unknown, so is the item.
};

class Iterator : public Identified {
 public:
  explicit Iterator(const Interpreter& vm) : owner_(vm.serial) {}
  std::string type_name() const override { return "list_iterator"; }

  // An iterator that an import left behind may be at any position in a real process.
  Pull pull(Interpreter& vm);

  // The iterable whose items this one gives in the same order, changed or not, if there is one.
  virtual Value source_items() const { return {}; }

 private:
  virtual Pull next(Interpreter& vm) = 0;

  std::uint64_t owner_;
};

Value iterate(Interpreter& vm, const Value& iterable);  // Always an Iterator.
Pull pull(Interpreter& vm, const Value& iterator);

// The next item, following an unknown iterable for one round. The fork is reported as a choice.
std::optional<Value> advance(Interpreter& vm, const Value& iterator);

// A new list of the items, or an unknown.
Value collect(Interpreter& vm, const Value& iterable);

Value make_enumerate(Interpreter& vm, const Value& iterable, Value start);
Value make_zip(Interpreter& vm, const std::vector<Value>& iterables);
Value make_map(Interpreter& vm, Value function, const std::vector<Value>& iterables);

}  // namespace branchseed::evaluator
