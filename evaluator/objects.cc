#include "evaluator/objects.h"

#include <algorithm>
#include <array>
#include <functional>
#include "evaluator/layout.h"

namespace branchseed::evaluator {
namespace {

constexpr int kWrapperDepth = 8;

// The base value, where no method of the class replaces what the built-in type does.
const Value& plain_base(const Instance& instance, std::string_view method) {
  const Class* type = instance.project_class();
  if (!instance.base.known() || instance.is_open() || instance.find_method(method) != nullptr ||
      (type != nullptr && (type->is_enum || type->is_record) && method != "__iter__")) {
    throw Unsupported{std::string(method) + " of an instance"};
  }
  return instance.base;
}

bool is_abstract_member(const Value& member, int depth = 0) {
  if (depth > kWrapperDepth) return false;
  if (const auto* descriptor = member.as<Descriptor>()) {
    return is_abstract_member(descriptor->function, depth + 1) ||
           is_abstract_member(descriptor->setter.value_or(Value()), depth + 1) ||
           is_abstract_member(descriptor->deleter.value_or(Value()), depth + 1);
  }
  const Namespace* names = nullptr;
  if (const auto* function = member.as<Function>()) names = &function->attributes;
  if (const auto* instance = member.as<Instance>()) names = &instance->attributes;
  if (names == nullptr) return false;
  if (const Value* mark = names->find("__isabstractmethod__")) {
    return !mark->is(Kind::kBool) || mark->as_bool();
  }
  const Value* wrapped = names->find("__wrapped__");
  return wrapped != nullptr && is_abstract_member(*wrapped, depth + 1);
}

bool has_own_equality(const Instance& instance) {
  const Class* type = instance.project_class();
  return instance.is_open() || instance.find_method("__eq__") != nullptr ||
         (type != nullptr && type->compares_fields);
}

}  // namespace

bool Identified::equals(const Value& other) const {
  if (is_mystery(other)) throw Unsupported{"equality with an unknown"};
  return other.is(Kind::kObject) && &other.object() == this;
}

std::size_t Identified::hash() const { return std::hash<const void*>{}(this); }

External::External(std::string dotted)
    : name(std::move(dotted)),
      primitive(library::find(name)),
      is_class(library::bases(name).has_value() || is_foreign_class(name)),
      is_definite(is_class || primitive != nullptr || name.find('.') == std::string::npos ||
                  name == "datetime.timezone.utc") {}

bool External::truth() const {
  if (!is_definite) throw Unsupported{name};
  return true;
}

bool External::equals(const Value& other) const {
  if (is_external(other, name)) return true;
  if (!is_definite || is_mystery(other)) throw Unsupported{name};
  return false;
}

std::size_t External::hash() const {
  if (!is_definite) throw Unsupported{name};
  return std::hash<std::string>{}(name);
}

const Value* Class::find(std::string_view attribute, const Class* after) const {
  auto from = after == nullptr ? order.begin() : std::ranges::find(order, after);
  if (after != nullptr && from != order.end()) ++from;
  for (; from != order.end(); ++from) {
    if (const Value* found = (*from)->attributes.find(attribute)) return found;
  }
  return nullptr;
}

bool Class::derives_from(const Class& base) const {
  return std::ranges::find(order, &base) != order.end();
}

bool Class::derives_from(std::string_view external) const {
  return external == "object" || std::ranges::any_of(externals, [&](const std::string& base) {
           return base == external || library::is_subtype(base, external);
         });
}

bool Class::is_abstract() const {
  // Only `object.__new__` checks, and a built-in ancestor has a `__new__` of its own.
  if (base_kind != Kind::kUnknown || derives_from("BaseException")) return false;
  if (!is_open && lacks_required_method(*this)) return true;
  if (!checks_abstract) return false;
  for (const Class* owner : order) {
    for (const auto& entry : owner->attributes.entries()) {
      if (is_abstract_member(entry.second) && find(entry.first) == &entry.second) return true;
    }
  }
  return false;
}

std::string Instance::type_name() const {
  const Class* own = project_class();
  // The brackets keep a class that is called "dict" from finding the library's methods.
  return "<" + (own != nullptr ? own->name : type.as<External>()->name) + ">";
}

const Value* Instance::find_method(std::string_view name) const {
  const Class* own = project_class();
  return own != nullptr ? own->find(name) : nullptr;
}

bool Instance::derives_from(std::string_view external) const {
  if (const Class* own = project_class()) return own->derives_from(external);
  const std::string& name = type.as<External>()->name;
  return external == "object" || name == external || library::is_subtype(name, external);
}

bool Instance::is_open() const {
  if (const Class* own = project_class()) return own->is_open;
  return !is_external(type, "object") && !derives_from("BaseException");
}

bool Instance::truth() const {
  if (is_open() || find_method("__bool__") != nullptr || find_method("__len__") != nullptr) {
    throw Unsupported{"the truth of an instance"};
  }
  return !base.known() || branchseed::truth(base);
}

bool Instance::equals(const Value& other) const {
  const Instance* peer = other.as<Instance>();
  if (peer == this) return true;
  if (has_own_equality(*this) || is_mystery(other) ||
      (peer != nullptr && has_own_equality(*peer))) {
    throw Unsupported{"the equality of an instance"};
  }
  if (!base.known()) return false;
  return peer == nullptr ? branchseed::equals(base, other)
                         : peer->base.known() && branchseed::equals(base, peer->base);
}

std::size_t Instance::hash() const {
  const Value* own = find_method("__hash__");
  // An enumeration's model, or `__hash__ = object.__hash__`, changes nothing.
  const bool is_own = own != nullptr && own->as<External>() == nullptr && !project_class()->is_enum;
  if (has_own_equality(*this) || is_own) {
    throw Unsupported{"the hash of an instance"};
  }
  return base.known() ? branchseed::hash(base) : std::hash<const void*>{}(this);
}

Text Instance::repr() const { return branchseed::repr(plain_base(*this, "__repr__")); }

Text Instance::str() const {
  plain_base(*this, "__repr__");
  return to_str(plain_base(*this, "__str__"));
}

std::vector<Value> Instance::elements() const {
  return branchseed::elements(plain_base(*this, "__iter__"));
}

bool is_external(const Value& value, std::string_view name) {
  const External* external = value.as<External>();
  return external != nullptr && external->name == name;
}

bool is_mystery(const Value& value) {
  const External* external = value.as<External>();
  return !value.known() || (external != nullptr && !external->is_definite);
}

const Function* underlying_function(const Value& value) {
  const Value* current = &value;
  for (int depth = 0; depth < kWrapperDepth; ++depth) {
    if (const auto* descriptor = current->as<Descriptor>()) {
      current = &descriptor->function;
    } else if (const auto* method = current->as<BoundMethod>()) {
      current = &method->function;
    } else if (const auto* function = current->as<Function>()) {
      current = function->attributes.find("__wrapped__");
      if (current == nullptr || !current->is(Kind::kObject)) return function;
    } else {
      break;
    }
  }
  return nullptr;
}

bool is_foreign_class(std::string_view name) {
  static constexpr auto kNames = std::to_array<std::string_view>({
      "array.array",
      "collections.ChainMap",
      "collections.Counter",
      "collections.OrderedDict",
      "collections.defaultdict",
      "collections.deque",
      "complex",
      "datetime.date",
      "datetime.datetime",
      "datetime.time",
      "datetime.timedelta",
      "datetime.timezone",
      "datetime.tzinfo",
      "decimal.Decimal",
      "enum.Enum",
      "fractions.Fraction",
      "functools.partial",
      "ipaddress.IPv4Address",
      "ipaddress.IPv6Address",
      "memoryview",
      "os.PathLike",
      "pathlib.Path",
      "pathlib.PurePath",
      "types.GeneratorType",
      "types.MappingProxyType",
      "types.SimpleNamespace",
      "uuid.UUID",
  });
  return std::ranges::find(kNames, name) != kNames.end();
}

}  // namespace branchseed::evaluator
