#include "evaluator/patterns.h"

#include <algorithm>

#include "evaluator/attributes.h"
#include "evaluator/comparisons.h"
#include "evaluator/expressions.h"
#include "evaluator/iteration.h"
#include "evaluator/operations.h"
#include "evaluator/variables.h"

namespace branchseed::evaluator {
namespace {

using ir::CompareOp;

// Collects the tests of a pattern, up to the first that fails.
class Matcher {
 public:
  Matcher(Interpreter& vm, Frame& frame) : vm_(vm), frame_(frame) {}

  Value run(const ir::Pattern& pattern, const Value& subject) {
    fits(pattern, subject);
    vm_.gap = 1.0 / static_cast<double>(1 + tests_.size());
    return all_of(vm_, std::move(tests_));
  }

 private:
  bool holds(const Value& condition) {
    tests_.push_back(truth_of(vm_, condition));
    return !tests_.back().known() || tests_.back().as_bool();
  }

  bool fits(const ir::Pattern& pattern, const Value& subject) {
    vm_.tick();
    return std::visit([&](const auto& node) { return fits(node, subject); }, pattern.node);
  }

  bool bind(const std::string& name, const Value& value) {
    if (!name.empty()) store_name(vm_, frame_, name, value);
    return true;
  }

  bool fits(const ir::MatchValue& node, const Value& subject) {
    const CompareOp op = node.by_identity ? CompareOp::kIs : CompareOp::kEq;
    return holds(compare(vm_, op, subject, evaluate(vm_, frame_, *node.value)));
  }

  bool fits(const ir::MatchStar& node, const Value& subject) { return bind(node.name, subject); }

  bool fits(const ir::MatchAs& node, const Value& subject) {
    return (node.pattern == nullptr || fits(*node.pattern, subject)) && bind(node.name, subject);
  }

  bool fits(const ir::MatchOr& node, const Value& subject) {
    std::vector<Value> options;
    for (const ir::Pattern* option : node.options) {
      options.push_back(match(vm_, frame_, *option, subject));
      if (options.back().known() && options.back().as_bool()) break;
    }
    return holds(any_of(vm_, std::move(options)));
  }

  bool fits(const ir::MatchSequence& node, const Value& subject) {
    const bool is_text = unwrapped(subject).is_text();
    const Value type = vm_.program.external(is_text ? "list" : "collections.abc.Sequence");
    if (!holds(is_instance(vm_, subject, type))) return false;
    const Value items = subject.is_sequence() ? subject : collect(vm_, subject);
    const auto star = std::ranges::find_if(
        node.items, [](const ir::Pattern* item) { return item->as<ir::MatchStar>() != nullptr; });
    const bool has_star = star != node.items.end();
    const std::int64_t count = std::ssize(node.items);
    if (!holds(compare(vm_, has_star ? CompareOp::kGe : CompareOp::kEq, vm_.apply("len", {items}),
                       Value::integer(has_star ? count - 1 : count)))) {
      return false;
    }
    const Value parts = vm_.apply(
        "unpack",
        {items, Value::integer(count), Value::integer(has_star ? star - node.items.begin() : -1)});
    std::int64_t at = 0;
    return std::ranges::all_of(node.items, [&](const ir::Pattern* item) {
      return fits(*item, vm_.apply("getitem", {parts, Value::integer(at++)}));
    });
  }

  bool fits(const ir::MatchMapping& node, const Value& subject) {
    if (!holds(is_instance(vm_, subject, vm_.program.external("collections.abc.Mapping")))) {
      return false;
    }
    const Value rest = node.rest.empty() ? Value() : vm_.apply("dict", {as_dict(vm_, subject)});
    for (std::size_t i = 0; i < node.keys.size(); ++i) {
      const Value key = evaluate(vm_, frame_, *node.keys[i]);
      if (!holds(compare(vm_, CompareOp::kIn, key, subject))) return false;
      if (!fits(*node.values[i], get_item(vm_, subject, key))) return false;
      if (rest.known()) delete_item(vm_, rest, key);
    }
    return bind(node.rest, rest);
  }

  bool fits_attribute(const ir::Pattern& pattern, const Value& subject, const std::string& name) {
    const std::optional<Value> value = find_attribute(vm_, subject, name);
    return value ? fits(pattern, *value) : holds(Value::boolean(false));
  }

  bool fits(const ir::MatchClass& node, const Value& subject) {
    const Value type = evaluate(vm_, frame_, *node.type);
    if (!holds(is_instance(vm_, subject, type))) return false;
    const auto* own = type.as<Class>();
    const Value* names = own != nullptr ? own->find("__match_args__") : nullptr;
    for (std::size_t i = 0; i < node.positional.size(); ++i) {
      const ir::Pattern& part = *node.positional[i];
      if (names != nullptr && names->is_sequence() && i < names->items().size() &&
          names->items()[i].is(Kind::kStr)) {
        if (!fits_attribute(part, subject, to_utf8(names->items()[i].text()))) return false;
      } else if (!fits(part,
                       unwrapped(subject).is(Kind::kObject) ? vm_.opaque({subject}) : subject)) {
        return false;
      }
    }
    return std::ranges::all_of(node.keywords, [&](const auto& keyword) {
      return fits_attribute(*keyword.second, subject, keyword.first);
    });
  }

  Interpreter& vm_;
  Frame& frame_;
  std::vector<Value> tests_;
};

}  // namespace

Value match(Interpreter& vm, Frame& frame, const ir::Pattern& pattern, const Value& subject) {
  return Matcher(vm, frame).run(pattern, subject);
}

}  // namespace branchseed::evaluator
