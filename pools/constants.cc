#include "pools/constants.h"

#include <algorithm>

#include "extractor/walk.h"
#include "pools/globals.h"

namespace branchseed::pools {
namespace {

using Values = Constants::Values;

constexpr int kDepth = 24;
constexpr std::size_t kAlternatives = 256;

void append(Values& values, const Values& more) {
  values.insert(values.end(), more.begin(), more.end());
}

// A mutator would change the module's own table.
Values computed(std::string_view name, const Values& arguments) {
  const library::Primitive* primitive = library::find(name);
  if (primitive == nullptr || primitive->use == library::Use::kMutator) return {};
  const Value result = or_default([&] { return library::call(name, arguments); });
  return result.known() ? Values{result} : Values();
}

// What a loop over the value, or unpacking it, may bind.
Values parts_of(const Value& value) {
  if (value.is_sequence() || value.is_table()) return elements(value);
  if (value.as<evaluator::Class>() != nullptr) return {value};
  const Values list = value.is_text() ? Values() : computed("list", {value});
  return list.empty() ? list : list.front().items();
}

}  // namespace

Constants::Constants(evaluator::Program& program, const SourceFile& file)
    : program_(program), file_(file), module_(program.load(file.source)) {
  for (const cfg::Graph& graph : file.graphs.graphs) {
    const bool is_class = graph.scope().type == ir::Scope::Type::kClass;
    ir::each_statement(graph.scope().body, [&](const ir::Stmt& statement) {
      const auto* assign = statement.as<ir::Assign>();
      if (assign == nullptr || assign->value == nullptr) return;
      for (const ir::Expr* target : assign->targets) {
        if (const auto* access = target->as<ir::Attribute>()) {
          attributes_.emplace(access->name, Assigned{&graph, assign->value});
        } else if (const auto* name = target->as<ir::Name>(); name != nullptr && is_class) {
          attributes_.emplace(name->id, Assigned{&graph, assign->value});
        }
      }
    });
  }
}

const Values& Constants::of(const cfg::Graph& graph, const ir::Expr& expr) {
  // A loop leads back here, and adds nothing then.
  const auto [known, is_new] = known_.try_emplace(&expr);
  if (!is_new || depth_ >= kDepth) return known->second;
  ++depth_;
  Values values = fold(graph, expr);
  --depth_;
  std::erase_if(values, [](const Value& value) { return !value.known(); });
  values.resize(std::min(values.size(), kAlternatives));
  return known->second = std::move(values);
}

Values Constants::of_all(const cfg::Graph& graph, const ir::Exprs& exprs) {
  Values values;
  for (const ir::Expr* expr : exprs) append(values, of(graph, *expr));
  return values;
}

Values Constants::fold(const cfg::Graph& graph, const ir::Expr& expr) {
  if (const auto* constant = expr.as<ir::Constant>()) return {constant->value};
  if (is_dotted(expr) && is_global(graph, expr)) {
    const Value value = program_.resolve(module_, expr);
    if (value.known() || expr.as<ir::Name>() != nullptr) return {value};
  }
  if (expr.as<ir::Name>() != nullptr) return of_name(graph, expr);
  if (const auto* access = expr.as<ir::Attribute>()) return of_attribute(graph, *access);
  if (const auto* binary = expr.as<ir::Binary>()) return of_binary(graph, *binary);
  if (const auto* call = expr.as<ir::Call>()) return of_call(graph, *call);
  if (const auto* dict = expr.as<ir::DictDisplay>()) return of_dict(graph, *dict);
  if (const auto* item = expr.as<ir::Subscript>())
    return of_item(graph, *item->object, *item->index);
  if (const auto* display = expr.as<ir::Display>()) {
    Values items = of_all(graph, display->items);
    return items.empty() ? items : Values{Value::tuple(std::move(items))};
  }
  if (const auto* unary = expr.as<ir::Unary>()) {
    const Values& operand = of(graph, *unary->operand);
    return operand.empty() ? operand : computed(ir::primitive(unary->op), {operand.front()});
  }
  if (const auto* choice = expr.as<ir::Conditional>()) {
    return of_all(graph, {choice->body, choice->orelse});
  }
  if (const auto* walrus = expr.as<ir::Walrus>()) return of(graph, *walrus->value);
  const bool passes_on = expr.as<ir::BoolOp>() != nullptr || expr.as<ir::FString>() != nullptr ||
                         expr.as<ir::Formatted>() != nullptr || expr.as<ir::Starred>() != nullptr;
  return passes_on ? of_all(graph, ir::children(expr)) : Values();
}

Values Constants::of_name(const cfg::Graph& graph, const ir::Expr& name) {
  Values values;
  const std::vector<const cfg::Definition*> reaching = graph.reaching(name);
  for (const cfg::Definition* definition : reaching)
    append(values, of_definition(graph, *definition));
  if (!reaching.empty()) return values;
  for (const ir::Scope* outer = graph.scope().parent; outer != nullptr; outer = outer->parent) {
    const cfg::Graph& around = file_.graphs.graph(*outer);
    for (const cfg::Definition& definition : around.definitions()) {
      if (definition.name == name.as<ir::Name>()->id)
        append(values, of_definition(around, definition));
    }
    if (!values.empty()) break;
  }
  return values;
}

Values Constants::of_definition(const cfg::Graph& graph, const cfg::Definition& definition) {
  using Source = cfg::Definition::Source;
  const ir::Scope& scope = graph.scope();
  if (definition.source == Source::kParameter) {
    const auto parameter =
        std::ranges::find(scope.parameters, definition.name, &ir::Parameter::name);
    const bool has_default =
        parameter != scope.parameters.end() && parameter->default_value != nullptr;
    return has_default ? of(file_.graphs.graph(*scope.parent), *parameter->default_value)
                       : Values();
  }
  if (definition.value == nullptr || definition.source == Source::kUpdate) return {};
  if (definition.source == Source::kValue) return of(graph, *definition.value);
  Values values;
  for (const Value& whole : of(graph, *definition.value)) {
    for (const Value& part : parts_of(whole)) {
      // A row of a table is often unpacked at once, as in `for pattern, handler in RULES`.
      append(values, part.is_sequence() ? part.items() : Values{part});
    }
  }
  return values;
}

Values Constants::of_attribute(const cfg::Graph& graph, const ir::Attribute& access) {
  Values values;
  for (const Value& owner : of(graph, *access.object)) {
    const auto* instance = owner.as<evaluator::Instance>();
    const auto* type = owner.as<evaluator::Class>();
    if (instance != nullptr) {
      const Value* found = instance->attributes.find(access.name);
      if (found == nullptr)
        found = instance->attributes.find('_' + access.name + '_');  // An enum's.
      if (found != nullptr) values.push_back(*found);
    } else if (type != nullptr && type->is_enum && access.name == "value") {
      values.push_back(owner);
    } else if (type != nullptr && (access.name == "name" || access.name == "__members__")) {
      Values names;
      for (const auto& member : type->members.entries()) names.push_back(Value::str(member.first));
      values.push_back(Value::tuple(std::move(names)));
    }
  }
  if (!values.empty() || access.object->as<ir::Name>() == nullptr) return values;
  const evaluator::Class* own = class_around(graph.scope());
  const bool is_own = own != nullptr && !graph.scope().parameters.empty() &&
                      graph.scope().parameters[0].name == access.object->as<ir::Name>()->id;
  const auto [first, last] = attributes_.equal_range(access.name);
  for (auto at = first; at != last && values.size() < kAlternatives; ++at) {
    const evaluator::Class* other = is_own ? class_around(at->second.graph->scope()) : nullptr;
    if (other != nullptr && !other->derives_from(*own) && !own->derives_from(*other)) continue;
    append(values, of(*at->second.graph, *at->second.value));
  }
  const Value* inherited = is_own && values.empty() ? own->find(access.name) : nullptr;
  return inherited != nullptr ? Values{*inherited} : values;
}

// Of a class at the module's top level, or of one of its methods.
const evaluator::Class* Constants::class_around(const ir::Scope& scope) {
  const ir::Scope* type = scope.type == ir::Scope::Type::kClass ? &scope : scope.parent;
  if (type == nullptr || type->type != ir::Scope::Type::kClass || type->parent->parent != nullptr) {
    return nullptr;
  }
  return program_.global(module_, type->name).as<evaluator::Class>();
}

Values Constants::of_binary(const cfg::Graph& graph, const ir::Binary& binary) {
  Values left = of(graph, *binary.first);
  bool is_whole = left.size() == 1;
  for (const auto& [op, operand] : binary.rest) {
    const Values& right = of(graph, *operand);
    is_whole &= right.size() == 1;
    if (is_whole) {
      left = computed(ir::primitive(op), {left.front(), right.front()});
      is_whole = !left.empty();
    } else if (op == ir::BinaryOp::kAdd || op == ir::BinaryOp::kOr) {
      append(left, right);
      std::erase_if(left, [](const Value& value) { return value.is_number(); });
    } else {
      left.clear();
    }
  }
  return left;
}

Values Constants::of_call(const cfg::Graph& graph, const ir::Call& call) {
  const auto* method = call.callee->as<ir::Attribute>();
  const Values& callee = of(graph, *call.callee);
  const auto* outside = callee.size() == 1 ? callee[0].as<evaluator::External>() : nullptr;
  if (outside == nullptr && method == nullptr) return {};
  if (outside == nullptr && method->name == "get" && !call.args.empty()) {
    return of_item(graph, *method->object, *call.args.front());
  }
  Values arguments;
  for (const ir::Expr* argument : call.args) {
    const Values& values = of(graph, *argument);
    if (values.size() != 1) return {};
    arguments.push_back(values.front());
  }
  if (outside != nullptr) return computed(outside->name, arguments);
  Values values;
  arguments.insert(arguments.begin(), Value());
  for (const Value& receiver : of(graph, *method->object)) {
    arguments.front() = receiver;
    append(values, computed(type_name(receiver) + '.' + method->name, arguments));
  }
  return values;
}

Values Constants::of_dict(const cfg::Graph& graph, const ir::DictDisplay& display) {
  std::vector<std::pair<Value, Value>> entries;
  for (const auto& [key, value] : display.entries) {
    if (key == nullptr) continue;
    const Values& values = of(graph, *value);
    for (const Value& each : of(graph, *key)) {
      if (each.is(Kind::kStr) || each.is(Kind::kBytes) || each.is_number()) {
        entries.emplace_back(each, values.empty() ? Value::none() : values.front());
      }
    }
  }
  return entries.empty() ? Values() : Values{Value::dict(entries)};
}

// With a key that is not fixed, any of the table's values.
Values Constants::of_item(const cfg::Graph& graph, const ir::Expr& table, const ir::Expr& key) {
  Values values;
  const Values& keys = of(graph, key);
  for (const Value& holder : of(graph, table)) {
    const Values one = keys.size() == 1 ? computed("getitem", {holder, keys.front()}) : Values();
    if (!one.empty() && (key.as<ir::Name>() == nullptr || is_global(graph, key))) {
      append(values, one);
    } else if (holder.is(Kind::kDict)) {
      for (const auto& entry : holder.table().entries()) values.push_back(entry.second);
    } else if (holder.is_sequence()) {
      append(values, holder.items());
    }
    if (values.size() >= kAlternatives) break;
  }
  return values;
}

}  // namespace branchseed::pools
