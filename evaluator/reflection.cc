#include "evaluator/reflection.h"

#include <algorithm>

#include "evaluator/calls.h"
#include "evaluator/expressions.h"
#include "evaluator/records.h"
#include "extractor/syntax/parse.h"
#include "extractor/walk.h"

namespace branchseed::evaluator {
namespace {

constexpr int kAnnotationDepth = 24;

Value annotation(std::string_view name, Value own = Value::none(), std::vector<Value> rest = {}) {
  return Value::tuple({Value::str(name), std::move(own), Value::tuple(std::move(rest))});
}

class Reader {
 public:
  explicit Reader(Interpreter& vm) : vm_(vm) {}

  Value read(Frame& frame, const ir::Expr* expr) {
    if (expr == nullptr) return annotation("typing.Any");
    if (depth_ >= kAnnotationDepth) return annotation("");
    const Scoped depth(depth_, depth_ + 1);
    try {
      return read_node(frame, *expr);
    } catch (const Thrown&) {
      return annotation("");  // Such as a name that only type checkers import.
    }
  }

 private:
  Value read_node(Frame& frame, const ir::Expr& expr) {
    if (const auto* constant = expr.as<ir::Constant>()) return read_quoted(frame, constant->value);
    if (const auto* generic = expr.as<ir::Subscript>()) return read_generic(frame, *generic);
    if (const auto* joined = expr.as<ir::Binary>()) {
      std::vector<Value> members{read(frame, joined->first)};
      for (const auto& next : joined->rest) members.push_back(read(frame, next.second));
      return annotation("typing.Union", Value::none(), std::move(members));
    }
    if (const auto* name = expr.as<ir::Name>()) {
      if (std::optional<Value> alias = read_alias(frame, name->id)) return *alias;
    } else if (const auto* dotted = expr.as<ir::Attribute>()) {
      const Value owner = evaluate(vm_, frame, *dotted->object);
      if (std::optional<Value> alias = read_alias_in(owner, dotted->name)) return *alias;
    }
    Value value = evaluate(vm_, frame, expr);
    value.guess = false;
    if (const auto* outside = value.as<External>()) return annotation(outside->name);
    const bool is_own = value.as<Class>() != nullptr || value.as<Instance>() != nullptr;
    return annotation("", is_own ? value : Value::none());
  }

  Value read_quoted(Frame& frame, const Value& constant) {
    if (!constant.is(Kind::kStr)) return annotation(constant.is(Kind::kNone) ? "NoneType" : "");
    const auto quoted = parse("(" + to_utf8(constant.text()) + ")");
    const ir::Block& body = quoted->top().body;
    const auto* only = body.size() == 1 ? body.front()->as<ir::Evaluate>() : nullptr;
    // A lambda would outlive its source.
    return only != nullptr && quoted->scopes.size() == 1 ? read(frame, only->value)
                                                         : annotation("");
  }

  Value read_generic(Frame& frame, const ir::Subscript& generic) {
    Value head = read(frame, generic.object);
    const Text& name = head.items()[0].text();
    if (!head.items()[2].items().empty()) return head;
    const auto* several = generic.index->as<ir::Display>();
    std::vector<Value> arguments;
    for (const ir::Expr* one : several != nullptr ? several->items : ir::Exprs{generic.index}) {
      const bool is_value =
          name == U"typing.Literal" || (name == U"typing.Annotated" && !arguments.empty());
      arguments.push_back(is_value ? evaluate(vm_, frame, *one) : read(frame, one));
    }
    return annotation(to_utf8(name), head.items()[1], std::move(arguments));
  }

  std::optional<Value> read_alias_in(const Value& owner, const std::string& name) {
    const auto* module = owner.as<Module>();
    if (module == nullptr || module->source->module == nullptr || depth_ >= kAnnotationDepth) {
      return std::nullopt;
    }
    const Scoped depth(depth_, depth_ + 1);
    Module& loaded = vm_.program.load(*module->source);
    return loaded.frame->scope != nullptr ? read_alias(*loaded.frame, name) : std::nullopt;
  }

  // Evaluating `Annotated[...]` or `list[...]` loses the arguments, so its definition is read.
  std::optional<Value> read_alias(Frame& from, const std::string& name) {
    Frame* frame = &from;
    while (frame->parent != nullptr && frame->locals.find(name) == nullptr) {
      frame = frame->parent.get();
    }
    const Value* bound = frame->locals.find(name);
    if (const auto* pending = bound != nullptr ? bound->as<PendingImport>() : nullptr) {
      return read_alias_in(vm_.program.import(pending->module), pending->name);
    }
    const ir::Expr* definition = nullptr;
    ir::each_statement(frame->scope->body, [&](const ir::Stmt& statement) {
      if (const auto* alias = statement.as<ir::TypeAlias>(); alias && alias->name == name) {
        definition = alias->value;
      } else if (const auto* assign = statement.as<ir::Assign>(); assign && assign->value) {
        const auto* target = assign->targets.front()->as<ir::Name>();
        if (target != nullptr && target->id == name) definition = assign->value;
      }
    });
    if (definition == nullptr) return std::nullopt;
    if (const auto* made = definition->as<ir::Call>()) {
      const bool is_new_type = made->args.size() == 2 &&
                               is_external(evaluate(vm_, *frame, *made->callee), "typing.NewType");
      return is_new_type ? std::optional(read(*frame, made->args[1])) : std::nullopt;
    }
    return read(*frame, definition);
  }

  Interpreter& vm_;
  int depth_ = 0;
};

Value entry(const std::string& name, Value type, const std::optional<Value>& fallback) {
  return Value::tuple({Value::str(name), std::move(type), Value::boolean(fallback.has_value()),
                       fallback.value_or(Value::none())});
}

// What the annotations in a class's body see. A field's default must not hide a type of its name.
std::shared_ptr<Frame> frame_of(const Class& type) {
  auto frame = std::make_shared<Frame>();
  frame->scope = type.scope;
  frame->module = type.module;
  const Value* enclosure = type.attributes.find(kEnclosureName);
  const auto* around = enclosure != nullptr ? enclosure->as<Enclosure>() : nullptr;
  frame->parent = around != nullptr ? around->frame : type.module->frame;
  for (const auto& [name, value] : type.attributes.entries()) {
    if (value.as<Class>() != nullptr) frame->locals.set(name, value);
  }
  return frame;
}

Value constructor_parameters(Interpreter& vm, const Value& type, const Constructor& constructor) {
  const Value all = fields_of(vm, type);
  std::vector<Value> found;
  for (const Value& one : all.items()) {
    const std::string name = to_utf8(one.items()[0].text());
    const auto field = std::ranges::find(constructor.fields, name, &Field::name);
    if (field == constructor.fields.end() || !field->in_init) continue;
    found.push_back(field->factory ? entry(name, one.items()[1], call(vm, *field->factory, {}))
                                   : one);
  }
  return Value::list(std::move(found));
}

}  // namespace

Value parameters_of(Interpreter& vm, const Value& callable) {
  Value callee = callable;
  if (const auto* type = callable.as<Class>()) {
    const Value* initialiser = type->find("__init__");
    callee = initialiser != nullptr ? *initialiser : Value();
    if (const auto* made = callee.as<Constructor>()) {
      return constructor_parameters(vm, callable, *made);
    }
  } else if (const auto* instance = callable.as<Instance>()) {
    const Value* method = instance->find_method("__call__");
    callee = method != nullptr ? *method : Value();
  }
  std::vector<Value> found;
  const Function* function = underlying_function(callee);
  if (function == nullptr) return Value::list({});
  const std::vector<ir::Parameter>& parameters = function->scope->parameters;
  for (std::size_t i = callable.as<Function>() != nullptr ? 0 : 1; i < parameters.size(); ++i) {
    const ir::Parameter::Role role = parameters[i].role;
    if (role == ir::Parameter::Role::kStar || role == ir::Parameter::Role::kStarStar) continue;
    found.push_back(entry(parameters[i].name,
                          Reader(vm).read(*function->closure, parameters[i].annotation),
                          function->defaults[i]));
  }
  return Value::list(std::move(found));
}

Value fields_of(Interpreter& vm, const Value& type) {
  Namespace fields;
  const auto* own = type.as<Class>();
  for (std::size_t i = own != nullptr ? own->order.size() : 0; i-- > 0;) {
    const Class& base = *own->order[i];
    const std::shared_ptr<Frame> frame = frame_of(base);
    for (const Field& field : annotated_fields(base)) {
      fields.set(field.name,
                 entry(field.name, Reader(vm).read(*frame, field.annotation), field.default_value));
    }
  }
  std::vector<Value> found;
  for (const auto& field : fields.entries()) found.push_back(field.second);
  return Value::list(std::move(found));
}

}  // namespace branchseed::evaluator
