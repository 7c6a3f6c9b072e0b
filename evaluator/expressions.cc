#include "evaluator/expressions.h"

#include <algorithm>

#include "evaluator/attributes.h"
#include "evaluator/calls.h"
#include "evaluator/comprehension.h"
#include "evaluator/conditions.h"
#include "evaluator/generator.h"
#include "evaluator/iteration.h"
#include "evaluator/operations.h"
#include "evaluator/text.h"
#include "evaluator/unsettling.h"
#include "evaluator/variables.h"

namespace branchseed::evaluator {
namespace {

// Appends the values, with starred ones spread. Returns false if their number is unknown.
bool spread(Interpreter& vm, Frame& frame, const ir::Exprs& exprs, std::vector<Value>& values) {
  bool complete = true;
  values.reserve(exprs.size() + 1);  // A method's receiver joins its arguments.
  for (const ir::Expr* expr : exprs) {
    const auto* starred = expr->as<ir::Starred>();
    if (starred == nullptr) {
      values.push_back(evaluate(vm, frame, *expr));
      continue;
    }
    const Value items = collect(vm, evaluate(vm, frame, *starred->value));
    if (items.known()) {
      values.insert(values.end(), items.items().begin(), items.items().end());
      if (items.origin != nullptr) {
        // Their number is lost among the other values, so it is reported as a fork.
        vm.choose(
            expr->id,
            vm.apply("gt", {vm.apply("len", {items}), Value::integer(std::ssize(items.items()))}),
            false);
      }
    } else {
      values.push_back(items);
      complete = false;
    }
  }
  return complete;
}

// The same for keyword arguments.
bool spread(Interpreter& vm, Frame& frame, const std::vector<ir::Keyword>& keywords,
            CallArguments& arguments) {
  bool complete = true;
  for (const ir::Keyword& keyword : keywords) {
    Value value = evaluate(vm, frame, *keyword.value);
    if (!keyword.name.empty()) {
      arguments.keywords.push_back({keyword.name, std::move(value)});
      continue;
    }
    value = as_dict(vm, value);
    if (!value.known()) {
      complete = false;
      continue;
    }
    if (keywords.size() == 1) arguments.forwarded = value;
    for (const auto& [key, item] : value.table().entries()) {
      if (!key.is(Kind::kStr)) vm.raise("TypeError", "keywords must be strings");
      arguments.keywords.push_back({to_utf8(key.text()), value.origin != nullptr
                                                             ? vm.apply("getitem", {value, key})
                                                             : item});
    }
  }
  return complete;
}

Value zero_argument_super(Interpreter& vm, Frame& frame) {
  Frame& method = scope_frame(frame);
  if (method.arguments.empty()) return vm.opaque({});
  return make<Super>(load_name(vm, frame, "__class__"), method.arguments.front());
}

Value globals_of(Interpreter& vm, Module& module) {
  const Value self = module.is_model ? Value() : vm.program.import(module.name);
  if (self.as<Module>() == &module) return get_attribute(vm, self, "__dict__");
  unsettle_by_source(vm, module, {});
  return vm.opaque({});
}

// The built-ins that look at their caller's frame.
std::optional<Value> call_on_frame(Interpreter& vm, Frame& frame, const External& callee,
                                   const std::vector<Value>& arguments) {
  if ((callee.name == "exec" || callee.name == "eval") && !arguments.empty()) {
    if (arguments.size() == 1 || !arguments[1].is(Kind::kDict)) {
      unsettle_by_source(vm, *frame.module, arguments[0]);
    }
    return vm.opaque(arguments);
  }
  if (!arguments.empty()) return std::nullopt;
  if (callee.name == "super") return zero_argument_super(vm, frame);
  if (callee.name == "globals") return globals_of(vm, *frame.module);
  if (callee.name != "locals" && callee.name != "vars") return std::nullopt;
  Frame& scope = scope_frame(frame);
  if (scope.scope->type == ir::Scope::Type::kFunction) return scope.locals.as_dict();
  if (scope.parent == nullptr) return globals_of(vm, *frame.module);
  if (auto* type = scope.result.as<Class>()) type->is_open = true;
  return std::nullopt;
}

struct Visitor {
  Interpreter& vm;
  Frame& frame;
  const ir::Expr& expr;

  Value of(const ir::Expr* part) const {
    return part != nullptr ? evaluate(vm, frame, *part) : Value::none();
  }

  Value operator()(const ir::Constant& node) const { return node.value; }
  Value operator()(const ir::Ellipsis& /*node*/) const { return vm.program.external("Ellipsis"); }
  Value operator()(const ir::Name& node) const {
    return vm.recall(frame, expr, load_name(vm, frame, node.id));
  }
  Value operator()(const ir::Starred& node) const { return vm.opaque({of(node.value)}); }
  Value operator()(const ir::BoolOp& /*node*/) const { return select(vm, frame, expr); }
  Value operator()(const ir::Compare& /*node*/) const { return chain(vm, frame, expr, false); }
  Value operator()(const ir::Call& /*node*/) const { return evaluate_call(vm, frame, expr, false); }
  Value operator()(const ir::Await& node) const { return await(vm, of(node.value)); }
  Value operator()(const ir::Comprehension& node) const { return comprehend(vm, frame, node); }
  Value operator()(const ir::Lambda& node) const { return make_function(vm, frame, *node.scope); }

  Value operator()(const ir::Opaque& node) const {
    std::vector<Value> parts;
    spread(vm, frame, node.parts, parts);
    return vm.derive(step::kOpaque, std::move(parts), {});
  }

  Value operator()(const ir::Attribute& node) const {
    return vm.recall(frame, expr, get_attribute(vm, of(node.object), node.name));
  }

  Value operator()(const ir::Subscript& node) const {
    const Value object = of(node.object);
    return get_item(vm, object, of(node.index));
  }

  Value operator()(const ir::Slice& node) const {
    return vm.apply("slice", {of(node.lower), of(node.upper), of(node.step)});
  }

  Value operator()(const ir::Unary& node) const { return unary(vm, node.op, of(node.operand)); }

  Value operator()(const ir::Binary& node) const {
    Value result = of(node.first);
    for (const auto& [op, right] : node.rest) result = binary(vm, op, result, of(right));
    return result;
  }

  Value operator()(const ir::Conditional& node) const {
    const Mark from = vm.mark();
    const bool outcome = test(vm, frame, *node.test);
    const Mark to = vm.mark();
    return vm.chosen(of(outcome ? node.body : node.orelse), frame, from, to);
  }

  Value operator()(const ir::Display& node) const {
    std::vector<Value> items;
    if (!spread(vm, frame, node.items, items)) return vm.opaque(std::move(items));
    if (node.kind == Kind::kSet) return make_set(vm, std::move(items));
    return Value::collection(node.kind, std::move(items));
  }

  Value operator()(const ir::DictDisplay& node) const {
    Value result = Value::dict();
    for (const auto& [key, item] : node.entries) {
      if (key != nullptr) {
        const Value name = of(key);
        put(vm, result, name, of(item));
      } else {
        vm.apply("dict.update", {result, as_dict(vm, of(item))});
      }
    }
    return result;
  }

  Value operator()(const ir::Walrus& node) const {
    Value value = of(node.value);
    assign(vm, scope_frame(frame), *node.target, value);
    return value;
  }

  Value operator()(const ir::FString& node) const {
    std::vector<Value> parts;
    spread(vm, frame, node.parts, parts);
    return parts.size() == 1 ? parts.front() : vm.apply("concat", std::move(parts));
  }

  Value operator()(const ir::Formatted& node) const {
    Value value = of(node.value);
    if (node.conversion == 's') value = str_of(vm, value);
    if (node.conversion == 'r') value = repr_of(vm, value);
    if (node.conversion == 'a') value = vm.apply("ascii", {value});
    return format_of(vm, value, node.spec != nullptr ? of(node.spec) : Value::str(Text()));
  }

  Value operator()(const ir::Yield& node) const {
    Generator* generator = scope_frame(frame).generator;
    Value value = of(node.value);
    if (generator == nullptr) return vm.opaque({});
    return node.from ? generator->yield_from(value) : generator->yield(std::move(value));
  }
};

void unpack(Interpreter& vm, Frame& frame, const ir::Exprs& targets, Value value) {
  const auto star = std::ranges::find_if(
      targets, [](const ir::Expr* target) { return target->as<ir::Starred>() != nullptr; });
  if (value.is(Kind::kObject)) value = collect(vm, value);
  const Value parts =
      vm.apply("unpack", {value, Value::integer(std::ssize(targets)),
                          Value::integer(star == targets.end() ? -1 : star - targets.begin())});
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const auto* starred = targets[i]->as<ir::Starred>();
    const Value index = Value::integer(static_cast<std::int64_t>(i));
    assign(vm, frame, starred != nullptr ? *starred->value : *targets[i],
           vm.apply("getitem", {parts, index}));
  }
}

}  // namespace

Value evaluate(Interpreter& vm, Frame& frame, const ir::Expr& expr) {
  vm.tick();
  const auto level = vm.nest();
  return std::visit(Visitor{vm, frame, expr}, expr.node);
}

Value evaluate_call(Interpreter& vm, Frame& frame, const ir::Expr& expr, bool as_branch) {
  const ir::Call& node = *expr.as<ir::Call>();
  std::size_t operand = 0;
  Value callee;
  if (const auto* method = node.callee->as<ir::Attribute>(); method != nullptr && as_branch) {
    Value receiver = evaluate(vm, frame, *method->object);
    const auto* outside = receiver.as<External>();
    const bool is_module = receiver.as<Module>() != nullptr ||
                           (outside != nullptr && outside->name.find('.') == std::string::npos);
    if (!is_module) receiver = vm.assume(frame, expr.id, operand++, std::move(receiver));
    callee = get_attribute(vm, receiver, method->name);
  } else {
    callee = evaluate(vm, frame, *node.callee);
  }
  CallArguments arguments;
  bool complete = spread(vm, frame, node.args, arguments.positional);
  complete &= spread(vm, frame, node.keywords, arguments);
  if (!complete) {
    expose(vm, arguments.positional, false);
    if (const auto* method = callee.as<BoundMethod>()) expose(vm, {&method->receiver, 1}, true);
    return vm.opaque(std::move(arguments.positional));
  }
  if (as_branch) {
    for (Value& argument : arguments.positional) {
      argument = vm.assume(frame, expr.id, operand++, std::move(argument));
    }
  }
  if (const auto* outside = callee.as<External>()) {
    if (auto result = call_on_frame(vm, frame, *outside, arguments.positional)) return *result;
  }
  if (!callee.known()) expose(vm, arguments.positional, false);
  return call(vm, callee, std::move(arguments));
}

void assign(Interpreter& vm, Frame& frame, const ir::Expr& target, Value value) {
  if (target.as<ir::Display>() == nullptr) {
    value = vm.chosen(std::move(value), frame, {frame.decision.first}, {frame.decision.second});
  }
  if (const auto* name = target.as<ir::Name>()) {
    store_name(vm, frame, name->id, std::move(value));
  } else if (const auto* attribute = target.as<ir::Attribute>()) {
    set_attribute(vm, evaluate(vm, frame, *attribute->object), attribute->name, std::move(value));
  } else if (const auto* item = target.as<ir::Subscript>()) {
    const Value object = evaluate(vm, frame, *item->object);
    set_item(vm, object, evaluate(vm, frame, *item->index), std::move(value));
  } else if (const auto* several = target.as<ir::Display>()) {
    unpack(vm, frame, several->items, std::move(value));
  } else {
    vm.doubt();
  }
}

void erase(Interpreter& vm, Frame& frame, const ir::Expr& target) {
  if (const auto* name = target.as<ir::Name>()) {
    load_name(vm, frame, name->id);  // Raises if it has no value.
    store_name(vm, frame, name->id, std::nullopt);
  } else if (const auto* attribute = target.as<ir::Attribute>()) {
    set_attribute(vm, evaluate(vm, frame, *attribute->object), attribute->name, std::nullopt);
  } else if (const auto* item = target.as<ir::Subscript>()) {
    const Value object = evaluate(vm, frame, *item->object);
    delete_item(vm, object, evaluate(vm, frame, *item->index));
  } else if (const auto* several = target.as<ir::Display>()) {
    for (const ir::Expr* part : several->items) erase(vm, frame, *part);
  }
}

}  // namespace branchseed::evaluator
