#include "evaluator/comprehension.h"

#include <algorithm>

#include "evaluator/conditions.h"
#include "evaluator/expressions.h"
#include "evaluator/iteration.h"
#include "evaluator/models.h"
#include "evaluator/operations.h"

namespace branchseed::evaluator {
namespace {

// Gives the elements; for a dict, pairs.
class Elements final : public Iterator {
 public:
  Elements(Interpreter& vm, Frame& outer, const ir::Comprehension& node)
      : Iterator(vm), node_(node), frame_(std::make_shared<Frame>()) {
    loops_.push_back(iterate(vm, evaluate(vm, outer, *node.generators.front().iterable)));
    if (node.generators.size() == 1) source_ = loops_.front().as<Iterator>()->source_items();
    frame_->scope = outer.scope;
    frame_->module = outer.module;
    frame_->parent = outer.shared_from_this();
    frame_->is_comprehension = true;
    frame_->arguments = outer.arguments;
    // A generator expression can be kept in a variable of the frame that it refers to.
    if (node.kind == Kind::kObject) vm.journal().capture(*frame_);
  }
  std::string type_name() const override {
    return is_stand_in(*frame_->module) ? Iterator::type_name() : "generator";
  }
  Value source_items() const override { return source_; }

 private:
  Pull next(Interpreter& vm) override {
    Value more = Value::boolean(false);
    while (!loops_.empty()) {
      const ir::Generator& loop = node_.generators[loops_.size() - 1];
      Pull next = evaluator::pull(vm, loops_.back());
      more = next.more;
      const bool is_last = loops_.size() == node_.generators.size();
      const bool is_only = is_last && loops_.size() == 1 && loop.filters.empty();
      if (!is_only && more.known()) vm.choose(loop.target->id, more, true);
      if (!next.item) {
        loops_.pop_back();
        continue;
      }
      assign(vm, *frame_, *loop.target, std::move(*next.item));
      const auto passes = [&](const ir::Expr* filter) { return test(vm, *frame_, *filter); };
      if (!std::ranges::all_of(loop.filters, passes)) continue;
      if (is_last) return {element(vm), is_only || !more.known() ? more : Value::boolean(true)};
      const ir::Expr& inner = *node_.generators[loops_.size()].iterable;
      loops_.push_back(iterate(vm, evaluate(vm, *frame_, inner)));
    }
    return {std::nullopt, more};
  }

  Value element(Interpreter& vm) {
    Value first = evaluate(vm, *frame_, *node_.element);
    if (node_.kind != Kind::kDict) return first;
    return Value::tuple({std::move(first), evaluate(vm, *frame_, *node_.value)});
  }

  const ir::Comprehension& node_;
  std::shared_ptr<Frame> frame_;
  std::vector<Value> loops_;
  Value source_;
};

}  // namespace

Value comprehend(Interpreter& vm, Frame& frame, const ir::Comprehension& node) {
  Value elements = make<Elements>(vm, frame, node);
  if (node.kind == Kind::kObject) return elements;
  Value items = collect(vm, elements);
  if (node.kind == Kind::kList || !items.known()) return items;
  if (node.kind == Kind::kSet) return vm.apply("set", {items});
  Value dict = guessed(Value::dict(), items.guess);
  for (const Value& pair : items.items()) put(vm, dict, pair.items()[0], pair.items()[1]);
  return items.origin != nullptr ? vm.derive("dict", {items}, dict) : dict;
}

}  // namespace branchseed::evaluator
