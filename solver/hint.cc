#include "solver/hint.h"

#include <algorithm>

#include "evaluator/interpreter.h"
#include "extractor/syntax/parse.h"
#include "extractor/walk.h"
#include "solver/recipe.h"
#include "solver/tuning.h"

namespace branchseed::solver {
namespace {

using evaluator::Class;
using evaluator::External;
using evaluator::Module;

ir::Exprs arguments_of(const ir::Subscript& generic) {
  const auto* several = generic.index->as<ir::Display>();
  return several != nullptr && several->kind == Kind::kTuple ? several->items
                                                             : ir::Exprs{generic.index};
}

bool is_a(const Value& type, const Option& option) {
  const auto* outside = option.type.as<External>();
  if (const auto* own = type.as<Class>()) {
    if (outside != nullptr) return own->derives_from(outside->name) || !outside->is_class;
    const Class& wanted = *option.type.as<Class>();
    return own->derives_from(wanted) || wanted.derives_from("typing.Protocol");
  }
  const auto* made = type.as<External>();
  return made == nullptr ||
         (outside != nullptr &&
          (made->name == outside->name || library::is_subtype(made->name, outside->name)));
}

}  // namespace

Hint HintReader::of_annotation(Module& module, const ir::Expr* annotation) {
  if (annotation == nullptr) return nullptr;
  const auto known = read_.find(annotation);
  return known != read_.end() ? known->second : read_[annotation] = nested(module, *annotation);
}

Hint HintReader::of_default(const Value& value) {
  if (!value.known() || value.is(Kind::kNone)) return nullptr;
  Value type;
  if (const auto* instance = value.as<evaluator::Instance>()) {
    // Any other object is most likely a sentinel.
    if (instance->project_class() == nullptr || !instance->project_class()->is_enum) return nullptr;
    type = instance->type;
  } else if (value.is(Kind::kObject)) {
    return nullptr;
  } else {
    type = program_.external(type_name(value));
  }
  return std::make_shared<std::vector<Option>>(1, Option{type});
}

Hint HintReader::nested(Module& module, const ir::Expr& annotation) {
  std::vector<Option> options;
  if (!read(module, annotation, options) || options.empty()) return nullptr;
  return std::make_shared<std::vector<Option>>(std::move(options));
}

// Each of these returns false if the annotation allows anything, or cannot be read.
bool HintReader::read(Module& module, const ir::Expr& annotation, std::vector<Option>& options) {
  if (depth_ >= kAliasDepth) return false;
  const evaluator::Scoped depth(depth_, depth_ + 1);
  if (const auto* constant = annotation.as<ir::Constant>()) {
    if (constant->value.is(Kind::kNone)) return read_value(program_.external("NoneType"), options);
    if (!constant->value.is(Kind::kStr)) return false;
    const auto quoted = parse("(" + to_utf8(constant->value.text()) + ")");
    const ir::Block& body = quoted->top().body;
    const auto* only = body.size() == 1 ? body.front()->as<ir::Evaluate>() : nullptr;
    return only != nullptr && read(module, *only->value, options);
  }
  if (const auto* joined = annotation.as<ir::Binary>()) {
    return read(module, *joined->first, options) &&
           std::ranges::all_of(joined->rest, [&](const auto& next) {
             return next.first == ir::BinaryOp::kOr && read(module, *next.second, options);
           });
  }
  if (const auto* generic = annotation.as<ir::Subscript>()) {
    return read_generic(module, *generic, options);
  }
  if (const auto* name = annotation.as<ir::Name>()) return read_name(module, name->id, options);
  if (const auto* dotted = annotation.as<ir::Attribute>()) {
    const Value owner = program_.resolve(module, *dotted->object);
    if (auto* inner = owner.as<Module>()) {
      return read_name(program_.load(*inner->source), dotted->name, options);
    }
    // A module that is imported for type checkers only.
    if (const auto* top = dotted->object->as<ir::Name>(); top != nullptr && !owner.known()) {
      return read_value(program_.external(top->id + "." + dotted->name), options);
    }
  }
  return read_value(program_.resolve(module, annotation), options);
}

bool HintReader::read_generic(Module& module, const ir::Subscript& generic,
                              std::vector<Option>& options) {
  const ir::Exprs arguments = arguments_of(generic);
  if (arguments.empty()) return read(module, *generic.object, options);
  const Value head = program_.resolve(module, *generic.object);
  const auto is = [&](std::string_view name) { return evaluator::is_external(head, name); };
  if (is("typing.Annotated") || is("typing.Final") || is("dataclasses.InitVar") ||
      is("typing.Required") || is("typing.NotRequired")) {
    return read(module, *arguments.front(), options);
  }
  if (is("typing.Union") || is("typing.Optional")) {
    const auto member = [&](const ir::Expr* one) { return read(module, *one, options); };
    return std::ranges::all_of(arguments, member) &&
           (is("typing.Union") || read_value(program_.external("NoneType"), options));
  }
  if (is("typing.Literal")) {
    for (const ir::Expr* one : arguments) {
      const auto* constant = one->as<ir::Constant>();
      const Value value = constant != nullptr ? constant->value : program_.resolve(module, *one);
      if (!value.known()) return false;
      options.push_back({.literal = value});
    }
    return true;
  }
  const std::size_t before = options.size();
  if (!read(module, *generic.object, options)) return false;
  if (options.size() != before + 1) return true;
  std::vector<Hint> inner;
  for (const ir::Expr* one : arguments) inner.push_back(nested(module, *one));
  options.back().is_fixed_tuple = is("tuple") && arguments.back()->as<ir::Ellipsis>() == nullptr;
  options.back().arguments = std::move(inner);
  return true;
}

// An alias is read from its definition, and so is a name that only type checkers import.
bool HintReader::read_name(Module& module, const std::string& name, std::vector<Option>& options) {
  const Value value = program_.global(module, name);
  if (value.as<Class>() != nullptr || module.source->module == nullptr || depth_ >= kAliasDepth) {
    return read_value(value, options);
  }
  const evaluator::Scoped depth(depth_, depth_ + 1);
  std::optional<bool> answer;
  ir::each_statement(module.source->module->top().body, [&](const ir::Stmt& statement) {
    if (answer) return;
    if (const auto* alias = statement.as<ir::TypeAlias>();
        alias != nullptr && alias->name == name) {
      answer = read(module, *alias->value, options);
    } else if (const auto* assign = statement.as<ir::Assign>();
               assign != nullptr && assign->value) {
      const auto* target = assign->targets.front()->as<ir::Name>();
      if (target == nullptr || target->id != name) return;
      const auto* made = assign->value->as<ir::Call>();  // NewType, or a TypeVar with constraints.
      answer =
          read(module, made != nullptr && made->args.size() > 1 ? *made->args[1] : *assign->value,
               options);
    } else if (const auto* define = statement.as<ir::Define>();
               define != nullptr && define->binds == name &&
               evaluator::is_external(value, "dict")) {
      answer = read_keys(module, *define->scope, options);
    } else if (const auto* import = statement.as<ir::ImportFrom>()) {
      for (const ir::Alias& each : import->names) {
        if ((each.asname.empty() ? each.name : each.asname) != name) continue;
        const std::string from = evaluator::absolute_import(*module.source, *import);
        const auto* inner = program_.import(from).as<Module>();
        answer = inner != nullptr ? read_name(program_.load(*inner->source), each.name, options)
                                  : read_value(program_.external(from + "." + each.name), options);
      }
    }
  });
  return answer ? *answer : read_value(value, options);
}

// The evaluator has `dict` in the place of a TypedDict.
bool HintReader::read_keys(Module& module, const ir::Scope& type, std::vector<Option>& options) {
  const bool is_total = std::ranges::none_of(type.keywords, [](const ir::Keyword& keyword) {
    const auto* constant = keyword.value->as<ir::Constant>();
    return keyword.name == "total" && constant != nullptr && !truth(constant->value);
  });
  Option option{program_.external("dict")};
  for (const ir::Stmt* statement : type.body) {
    const auto* declared = statement->as<ir::Assign>();
    const auto* name = declared != nullptr ? declared->targets.front()->as<ir::Name>() : nullptr;
    if (name == nullptr || declared->annotation == nullptr) continue;
    const auto* generic = declared->annotation->as<ir::Subscript>();
    const Value head = generic != nullptr ? program_.resolve(module, *generic->object) : Value();
    option.keys.push_back({Value::str(name->id), nested(module, *declared->annotation),
                           evaluator::is_external(head, "typing.Required") ||
                               (is_total && !evaluator::is_external(head, "typing.NotRequired"))});
  }
  options.push_back(std::move(option));
  return true;
}

bool HintReader::read_value(const Value& value, std::vector<Option>& options) {
  const auto* outside = value.as<External>();
  if (outside == nullptr && value.as<Class>() == nullptr) return false;
  const std::string_view name = outside != nullptr ? std::string_view(outside->name) : "";
  if (name == "object" || name == "typing.Any" || name == "typing.Self") return false;
  // Such as PositiveInt and StrictStr.
  for (const auto& [suffix, type] :
       {std::pair("Int", "int"), {"Float", "float"}, {"Str", "str"}, {"Bool", "bool"}}) {
    if (name.starts_with("pydantic.") && name.ends_with(suffix) && name != "pydantic.SecretStr") {
      return read_value(program_.external(type), options);
    }
  }
  if (name == "typing.AnyStr") {
    return read_value(program_.external("str"), options) &&
           read_value(program_.external("bytes"), options);
  }
  Value plain = value;
  plain.guess = false;
  options.push_back({plain});
  return true;
}

bool fits(const Value& value, const Option& option) {
  if (option.literal) return same(value, *option.literal);
  if (const auto* recipe = value.as<Recipe>()) {
    const bool is_mock = evaluator::is_external(recipe->callee, "unittest.mock.Mock");
    if (is_mock) return evaluator::is_external(option.type, "collections.abc.Callable");
    return !recipe->name.empty() || is_a(recipe->callee, option);
  }
  if (const auto* instance = value.as<evaluator::Instance>()) return is_a(instance->type, option);
  const auto* outside = option.type.as<External>();
  if (outside == nullptr) return option.type.as<Class>()->derives_from("typing.Protocol");
  if (!outside->is_class &&
      (value.is(Kind::kObject) || outside->name.starts_with("typing.Supports"))) {
    return true;
  }
  const std::string type = type_name(value);
  if (type == "external" || type == "type" || type == "function") {
    return outside->name == "type" || outside->name == "collections.abc.Callable";
  }
  if (type == "bool" && outside->name != "bool") return false;  // It is an int, but is never meant.
  return type == outside->name || library::is_subtype(type, outside->name) ||
         (type == "int" && outside->name == "float");
}

Hint element_hint(const Option& option, std::size_t position) {
  const auto* outside = option.type.as<External>();
  const bool is_mapping =
      outside != nullptr && (outside->name == "dict" || outside->name.ends_with("Mapping") ||
                             outside->name.ends_with("ict"));
  const std::size_t at = option.is_fixed_tuple || is_mapping ? position : 0;
  return at < option.arguments.size() ? option.arguments[at] : nullptr;
}

Hint value_hint(const Option& option, const Value& key) {
  for (const Option::Key& known : option.keys) {
    if (same(known.name, key)) return known.hint;
  }
  return element_hint(option, 1);
}

bool conforms(const Value& value, const Hint& hint) {
  if (hint == nullptr) return true;
  return std::ranges::any_of(*hint, [&](const Option& option) {
    if (!fits(value, option)) return false;
    if (value.is(Kind::kDict)) {
      const auto is_missing = [&](const Option::Key& key) {
        return key.is_required && value.table().find(key.name) == nullptr;
      };
      if (std::ranges::any_of(option.keys, is_missing)) return false;
      return std::ranges::all_of(value.table().entries(), [&](const Table::Entry& entry) {
        return conforms(entry.first, element_hint(option, 0)) &&
               conforms(entry.second, value_hint(option, entry.first));
      });
    }
    if (!value.is_sequence() && !value.is_set()) return true;
    if (option.is_fixed_tuple && length_of(value) != option.arguments.size()) return false;
    for (std::size_t i = 0; i < std::min(length_of(value), kCheckedElements); ++i) {
      const Value& item = value.is_set() ? value.table().entries()[i].first : value.items()[i];
      if (!conforms(item, element_hint(option, i))) return false;
    }
    return true;
  });
}

}  // namespace branchseed::solver
