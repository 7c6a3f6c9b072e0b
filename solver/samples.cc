// The part of InputFactory that gives values of a type.
#include <algorithm>
#include <array>

#include "evaluator/effects.h"
#include "evaluator/enums.h"
#include "evaluator/interpreter.h"
#include "solver/input_factory.h"
#include "solver/reader.h"
#include "solver/tuning.h"

namespace branchseed::solver {
namespace {

using namespace evaluator;

struct Standard {
  std::string_view types;  // Each between blanks.
  std::string_view empty;
  std::string_view filled;
};

// Where a type is in several rows, each gives a sample.
constexpr auto kStandard = std::to_array<Standard>({
    {" NoneType ", "None", "None"},
    {" bool ", "False", "True"},
    {" int numbers.Number numbers.Integral numbers.Real numbers.Rational typing.SupportsInt "
     "typing.SupportsIndex ",
     "0", "1"},
    {" float numbers.Real typing.SupportsFloat ", "0.0", "1.5"},
    {" list collections.abc.Sequence collections.abc.MutableSequence collections.abc.Iterable "
     "collections.abc.Collection collections.abc.Container collections.abc.Sized "
     "collections.abc.Reversible ",
     "[]", "['a']"},
    {" str collections.abc.Hashable collections.abc.Sequence ", "''", "'a'"},
    {" bytes collections.abc.Buffer ", "b''", "b'a'"},
    {" bytearray ", "bytearray(b'')", "bytearray(b'a')"},
    {" tuple ", "()", "('a',)"},
    {" dict collections.abc.Mapping collections.abc.MutableMapping ", "{}", "{'a': 'a'}"},
    {" set collections.abc.Set collections.abc.MutableSet ", "set()", "{'a'}"},
    {" frozenset ", "frozenset()", "frozenset({'a'})"},
    {" range ", "range(0)", "range(1)"},
    {" slice ", "slice(0, 0)", "slice(0, 1)"},
    {" type ", "str", "str"},
    {" object ", "object()", "object()"},
    {" complex numbers.Complex ", "complex(0, 0)", "complex(1, 1)"},
    {" memoryview ", "memoryview(b'')", "memoryview(b'a')"},

    {" collections.abc.Callable ", "unittest.mock.Mock(return_value=None)",
     "unittest.mock.Mock(return_value=None)"},
    {" collections.abc.Callable ", "str", "str"},
    {" collections.abc.Iterator collections.abc.Generator ", "iter([])", "iter(['a'])"},
    {" io.StringIO io.TextIOBase io.IOBase typing.TextIO typing.IO ", "io.StringIO('')",
     "io.StringIO('a')"},
    {" io.BytesIO io.BufferedIOBase io.IOBase typing.BinaryIO typing.IO ", "io.BytesIO(b'')",
     "io.BytesIO(b'a')"},
    {" contextlib.AbstractContextManager typing.ContextManager ", "contextlib.nullcontext()",
     "contextlib.nullcontext()"},
    {" re.Pattern ", "re.compile('')", "re.compile('a')"},
    {" re.Match ", "re.match('', '')", "re.match('(a)', 'a')"},
    {" datetime.date ", "datetime.date(2000, 1, 1)", "datetime.date(2000, 1, 1)"},
    {" datetime.datetime ", "datetime.datetime(2000, 1, 1)", "datetime.datetime(2000, 1, 1)"},
    {" datetime.time ", "datetime.time()", "datetime.time(1)"},
    {" datetime.timedelta ", "datetime.timedelta()", "datetime.timedelta(1)"},
    {" datetime.timezone datetime.tzinfo ", "datetime.timezone.utc", "datetime.timezone.utc"},
    {" decimal.Decimal ", "decimal.Decimal(0)", "decimal.Decimal('1.5')"},
    {" fractions.Fraction ", "fractions.Fraction(0)", "fractions.Fraction(1, 2)"},
    {" pathlib.Path pathlib.PurePath os.PathLike ", "pathlib.Path('a')", "pathlib.Path('a')"},
    {" uuid.UUID ", "uuid.UUID(int=0)", "uuid.UUID(int=1)"},
    {" ipaddress.IPv4Address ", "ipaddress.IPv4Address(0)", "ipaddress.IPv4Address(1)"},
    {" ipaddress.IPv6Address ", "ipaddress.IPv6Address(0)", "ipaddress.IPv6Address(1)"},
    {" array.array ", "array.array('b')", "array.array('b', [1])"},
});

// In the order in which they are tried for an attribute.
constexpr auto kPlainTypes =
    std::to_array<std::string_view>({"str", "list", "dict", "bytes", "set", "int", "float", "tuple",
                                     "io.StringIO", "io.BytesIO", "re.Pattern", "re.Match"});
constexpr auto kModelledTypes = std::to_array<std::string_view>(
    {"datetime.datetime", "datetime.timedelta", "collections.OrderedDict"});

void append(std::vector<Value>& to, const std::vector<Value>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

bool offers(InputFactory& factory, const Class& type, const std::string& name) {
  if (type.find(name) != nullptr) return true;
  if (std::ranges::find(type.fields, name, &Field::name) != type.fields.end()) return true;
  return std::ranges::any_of(type.order, [&](const Class* owner) {
    return std::ranges::any_of(std::array{"__init__", "__post_init__"}, [&](const char* method) {
      const Value* found = owner->attributes.find(method);
      const Function* function = found != nullptr ? underlying_function(*found) : nullptr;
      return function != nullptr &&
             factory.use_of_receiver(*function->scope).changed.contains(name);
    });
  });
}

// A recipe for SimpleNamespace with one more attribute.
Value widened(Recipe space, const std::string& name) {
  Value& attributes = space.slots.back().value;
  attributes = shallow_copy(attributes);
  attributes.table().set(Value::str(std::string_view(name)), Value::none());
  return make_recipe(std::move(space));
}

}  // namespace

Value InputFactory::initial_value(const Hint& hint) {
  if (hint == nullptr) return Value::none();
  const std::vector<Value> options = samples(hint, false);
  return options.empty() ? Value::none() : options.front();
}

std::vector<Value> InputFactory::standard_samples(const std::string& name, bool filled) {
  const auto [entry, is_new] = standard_.try_emplace({name, filled});
  std::vector<Value>& found = entry->second;
  if (!is_new) return found;
  for (const Standard& row : kStandard) {
    if (row.types.find(" " + name + " ") == std::string_view::npos) continue;
    if (auto value = read_standard(*this, filled ? row.filled : row.empty)) found.push_back(*value);
  }
  const bool is_exception = name == "BaseException" || library::is_subtype(name, "BaseException");
  if (found.empty() && program_.external(name).as<External>() != nullptr &&
      (is_exception || program_.model(name))) {
    found.push_back(make_recipe(call_of(program_.external(name))));
  }
  return found;
}

const std::vector<Value>& InputFactory::visible_classes() {
  if (classes_) return *classes_;
  classes_.emplace();
  // The home's own come first, then what it imports by name.
  for (const bool own : {true, false}) {
    for (const auto& entry : std::vector(home_.frame->locals.entries())) {
      Value value = program_.global(home_, entry.first);
      const auto* type = value.as<Class>();
      value.guess = false;
      if (type != nullptr && (type->module == &home_) == own && !type->module->is_model) {
        classes_->push_back(std::move(value));
      }
    }
  }
  return *classes_;
}

std::vector<Value> InputFactory::subclasses(const Class& type) {
  std::vector<Value> found;
  const auto consider = [&](const Value& value) {
    const auto* other = value.as<Class>();
    const auto is_it = [&](const Value& earlier) { return earlier.identity() == value.identity(); };
    if (other != nullptr && !other->module->is_model && other != &type &&
        other->derives_from(type) && std::ranges::none_of(found, is_it)) {
      found.push_back(value);
    }
  };
  for (const auto& entry : type.module->frame->locals.entries()) consider(entry.second);
  for (const auto& entry : home_.frame->locals.entries()) consider(entry.second);
  return found;
}

void InputFactory::remember(const Value& recipe) {
  const auto* made = recipe.as<Recipe>();
  if (made != nullptr && made->name.empty()) working_.try_emplace(made->callee.identity(), recipe);
}

std::vector<Value> InputFactory::instances(const Value& type) {
  const Class& own = *type.as<Class>();
  if (own.is_enum && !own.members.entries().empty()) return members_of(own);
  if (own.module->is_standard) {
    std::vector<Value> listed = standard_samples(
        own.module->name.substr(0, own.module->name.find("._")) + "." + own.name, true);
    if (!listed.empty()) return listed;
  }
  if (const auto known = working_.find(type.identity()); known != working_.end()) {
    return {known->second};
  }
  if (depth_ >= kConstructorDepth) return {};
  const Scoped depth(depth_, depth_ + 1);
  if (!own.is_enum && !own.is_abstract() && !own.derives_from("typing.Protocol")) {
    return {make_recipe(call_of(type))};
  }
  std::vector<Value> found;
  for (const Value& subclass : subclasses(own)) {
    if (found.size() < kSamples && !subclass.as<Class>()->is_abstract()) {
      append(found, instances(subclass));
    }
  }
  return found;
}

std::vector<Value> InputFactory::samples(const Value& type, bool filled) {
  if (type.as<Class>() != nullptr) return instances(type);
  if (const auto* outside = type.as<External>()) return standard_samples(outside->name, filled);
  std::vector<Value> found;
  if (type.is(Kind::kTuple)) {
    for (const Value& each : type.items()) append(found, samples(each, filled));
  }
  return found;
}

// For `Box[Parcel]`, where the class derives from `Generic[T]`.
std::optional<Value> InputFactory::generic_instance(const Option& option) {
  const auto* type = option.type.as<Class>();
  if (type == nullptr || type->scope == nullptr || option.arguments.empty() ||
      type->is_abstract() || type->derives_from("typing.Protocol") || depth_ >= kConstructorDepth) {
    return std::nullopt;
  }
  std::map<std::string, Hint> given;
  for (const ir::Expr* base : type->scope->bases) {
    const auto* generic = base->as<ir::Subscript>();
    if (generic == nullptr ||
        !is_external(program_.resolve(*type->module, *generic->object), "typing.Generic")) {
      continue;
    }
    const auto* several = generic->index->as<ir::Display>();
    const ir::Exprs variables = several != nullptr ? several->items : ir::Exprs{generic->index};
    for (std::size_t i = 0; i < std::min(variables.size(), option.arguments.size()); ++i) {
      if (const auto* name = variables[i]->as<ir::Name>()) given[name->id] = option.arguments[i];
    }
  }
  if (given.empty()) return std::nullopt;
  const Scoped depth(depth_, depth_ + 1);
  const Scoped arguments(type_arguments_, std::move(given));
  return make_recipe(call_of(option.type));
}

std::vector<Value> InputFactory::samples(const Option& option, bool filled) {
  if (option.literal) return {*option.literal};
  if (std::optional<Value> made = generic_instance(option)) return {*made};
  if (!option.keys.empty())
    return coerced(Value::dict(), std::make_shared<std::vector<Option>>(1, option));
  if (is_external(option.type, "type") && !option.arguments.empty() &&
      option.arguments[0] != nullptr) {
    const Value& type = option.arguments[0]->front().type;
    // Any other name may exist for type checkers only.
    const auto* outside = type.as<External>();
    if (type.as<Class>() != nullptr || (outside != nullptr && outside->is_class)) return {type};
  }
  if (option.is_fixed_tuple) {
    std::vector<Value> items;
    items.reserve(option.arguments.size());
    for (const Hint& part : option.arguments) items.push_back(initial_value(part));
    return {Value::tuple(std::move(items))};
  }
  std::vector<Value> found = samples(option.type, filled);
  const Hint whole = std::make_shared<std::vector<Option>>(1, option);
  for (Value& sample : found) {
    if (!filled || !fits(sample, option) || conforms(sample, whole)) continue;
    if (const std::vector<Value> fitted = coerced(sample, whole); !fitted.empty()) {
      sample = fitted.front();
    }
  }
  return found;
}

std::vector<Value> InputFactory::samples(const Hint& hint, bool filled) {
  std::vector<Value> found;
  if (hint == nullptr) return found;
  for (const Option& option : *hint) {
    if (!filled || !is_external(option.type, "NoneType")) append(found, samples(option, filled));
  }
  return found;
}

std::vector<Value> InputFactory::coerced(const Value& input, const Hint& hint) {
  if (conforms(input, hint)) return {input};
  const auto part = [&](const Value& item, const Hint& inner) {
    const std::vector<Value> options = coerced(item, inner);
    return options.empty() ? item : options.front();
  };
  for (const Option& option : *hint) {
    const bool is_collection = input.is_sequence() || input.is_set();
    if (input.is_integral() && is_external(option.type, "int")) {
      return {Value::integer(input.as_int())};
    }
    if (!fits(input, option) || option.is_fixed_tuple) continue;
    try {
      if (is_collection) {
        std::vector<Value> items = elements(input);
        for (Value& item : items) item = part(item, element_hint(option, 0));
        return {Value::collection(input.kind(), std::move(items))};
      }
      if (!input.is(Kind::kDict)) continue;
      Value fitted = Value::dict();
      for (const auto& [key, item] : input.table().entries()) {
        fitted.table().set(part(key, element_hint(option, 0)), part(item, value_hint(option, key)));
      }
      for (const Option::Key& key : option.keys) {
        if (key.is_required && fitted.table().find(key.name) == nullptr) {
          fitted.table().set(key.name, initial_value(key.hint));
        }
      }
      return {fitted};
    } catch (const Raised&) {
      return {};  // The hint asks for keys that cannot be hashed.
    } catch (const Unsupported&) {
      return {};
    }
  }
  const bool is_empty = input.is(Kind::kNone) || (!input.is(Kind::kObject) && !truth(input));
  std::vector<Value> found = samples(hint, !is_empty);
  found.resize(std::min(found.size(), kSamples));
  return found;
}

std::vector<Value> InputFactory::with_attribute(const std::string& name, const Value& present,
                                                bool filled) {
  const auto* recipe = present.as<Recipe>();
  const Value space = program_.external("types.SimpleNamespace");
  std::vector<Value> found;
  const bool is_space = recipe != nullptr && is_external(recipe->callee, "types.SimpleNamespace");
  if (is_space) found.push_back(widened(*recipe, name));
  if (name == "__next__") return standard_samples("collections.abc.Iterator", true);
  if (name == "__enter__" || name == "__exit__") {
    append(found, standard_samples("contextlib.AbstractContextManager", true));
  }
  if (name == "__call__") return standard_samples("collections.abc.Callable", true);
  if (name == "__name__") return standard_samples("type", true);
  for (const std::string_view type : kPlainTypes) {
    const std::string dotted = std::string(type) + "." + name;
    if (found.size() < kSamples &&
        (library::has_attribute(type, name) == true || library::find(dotted))) {
      append(found, standard_samples(std::string(type), filled));
    }
  }
  const std::size_t plain = found.size();
  for (const Value& type : visible_classes()) {
    if (found.size() < plain + kSamples && offers(*this, *type.as<Class>(), name)) {
      append(found, instances(type));
    }
  }
  for (const std::string_view type : kModelledTypes) {
    const Value model = program_.model(type).value_or(Value());
    if (model.as<Class>() != nullptr && offers(*this, *model.as<Class>(), name)) {
      append(found, standard_samples(std::string(type), filled));
    }
  }
  // Its properties have names that any object may have, such as `name`.
  const Value path = program_.model("pathlib.Path").value_or(Value());
  const Value* method = path.as<Class>() != nullptr ? path.as<Class>()->find(name) : nullptr;
  if (method != nullptr && method->as<Function>() != nullptr) {
    append(found, standard_samples("pathlib.Path", filled));
  }
  if (!is_space) found.push_back(widened(call_of(space), name));
  return found;
}

}  // namespace branchseed::solver
