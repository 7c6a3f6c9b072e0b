// The objects that only the evaluator knows: functions, classes, their instances, modules.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "evaluator/library/library.h"
#include "evaluator/library/objects.h"
#include "evaluator/namespace.h"
#include "extractor/loader.h"

namespace branchseed::evaluator {

class Generator;
struct Module;

using library::make;

struct CallArguments {
  std::vector<Value> positional;
  std::vector<library::Keyword> keywords;
  // The origins to give the callee's `*args` and `**kwargs`.
  const Term* star_origin = nullptr;
  const Term* keywords_origin = nullptr;
  Value forwarded;  // The dict of `f(**dict)`, if it supplied all the keywords.
};

// The variables of one running scope, or of a comprehension inside it.
struct Frame : std::enable_shared_from_this<Frame> {
  const ir::Scope* scope = nullptr;
  Module* module = nullptr;
  std::shared_ptr<Frame> parent;  // Lexically.
  bool is_comprehension = false;
  bool is_captured = false;
  Namespace locals;
  std::vector<Value> arguments;  // By parameter, as they were on entry.
  Value result;                  // What `return` gave. In a class body, the class.
  Generator* generator = nullptr;
  // The operand so far of each branch that is being evaluated, or whose loop is running.
  std::vector<std::pair<ir::NodeId, Value>> operands;
  // The events of the innermost `if` whose arm is running.
  std::pair<std::uint32_t, std::uint32_t> decision;
};

// Equal only to itself.
struct Identified : Object {
  bool equals(const Value& other) const override;
  std::size_t hash() const override;
};

struct Module final : Identified {
  std::string type_name() const override { return "module"; }

  std::string name;
  const ModuleSource* source = nullptr;
  bool is_model = false;     // Not the project's, so its branches are no goals.
  bool is_standard = false;  // A model that is the standard library's own source.
  bool started = false;
  bool is_open = false;  // It may have names that we have not seen bound.
  std::shared_ptr<Frame> frame;
  // Globals and class attributes that functions change, so that a process may hold other values.
  ir::Names changing;
};

// `from module import name`, until the name is first read.
struct PendingImport final : Identified {
  PendingImport(std::string from, std::string what)
      : module(std::move(from)), name(std::move(what)) {}
  std::string type_name() const override { return "import"; }

  std::string module;
  std::string name;
};

// Anything from outside the project, known by its dotted name: `len`, `str.strip`, `os.environ`.
struct External final : Object {
  explicit External(std::string dotted);
  std::string type_name() const override { return "external"; }
  bool truth() const override;
  bool equals(const Value& other) const override;
  std::size_t hash() const override;

  std::string name;
  const library::Primitive* primitive;
  bool is_class;         // A built-in or standard one.
  bool is_definite;      // Known to be a class or a function, and so no other kind of value.
  std::string found_at;  // Of a source: the dotted name under which a seed can patch it.
};

struct Function final : Identified {
  std::string type_name() const override { return "function"; }

  const ir::Scope* scope = nullptr;
  std::shared_ptr<Frame> closure;
  std::vector<std::optional<Value>> defaults;  // By parameter.
  Namespace attributes;
};

struct BoundMethod final : Object {
  BoundMethod(Value callee, Value self) : function(std::move(callee)), receiver(std::move(self)) {}
  std::string type_name() const override { return "method"; }

  Value function;
  Value receiver;
};

struct Descriptor final : Identified {
  enum class Role : std::uint8_t { kStatic, kClass, kProperty, kCachedProperty };
  Descriptor(Role what, Value callee) : role(what), function(std::move(callee)) {}
  std::string type_name() const override { return "descriptor"; }

  Role role;
  Value function;
  std::optional<Value> setter;
  std::optional<Value> deleter;
};

// A field of a dataclass or a named tuple; also what `dataclasses.field()` returns.
struct Field final : Identified {
  std::string type_name() const override { return "dataclasses.Field"; }

  const std::string& parameter() const { return alias.empty() ? name : alias; }

  std::string name;
  std::string alias;  // What the constructor calls it, if not `name`.
  const ir::Expr* annotation = nullptr;
  std::optional<Value> default_value;
  std::optional<Value> factory;
  std::optional<Value> converter;  // Is given the value.
  std::optional<Value>
      validator;  // Is given the instance, an attribute and the value, as by attrs.
  bool in_init = true;
  bool compared = true;
  bool keyword_only = false;
  bool init_only = false;
};

// The `__init__` of a dataclass or the `__new__` of a named tuple.
struct Constructor final : Identified {
  std::string type_name() const override { return "function"; }

  bool makes_tuple = false;
  std::vector<Field> fields;
  std::vector<ir::Parameter> parameters;       // The receiver first.
  std::vector<std::optional<Value>> defaults;  // A Field stands for a call of its factory.
  Module* module = nullptr;
};

// A named tuple's attribute.
struct TupleField final : Identified {
  explicit TupleField(std::int64_t at) : index(at) {}
  std::string type_name() const override { return "descriptor"; }

  std::int64_t index;
};

struct Class final : Identified {
  std::string type_name() const override { return "type"; }

  // Along the method resolution order, starting after `after` if that is given.
  const Value* find(std::string_view attribute, const Class* after = nullptr) const;
  bool derives_from(const Class& base) const;
  bool derives_from(std::string_view external) const;
  bool is_abstract() const;

  std::string name;
  const ir::Scope* scope = nullptr;  // Null if a call made it.
  Module* module = nullptr;
  Namespace attributes;
  std::vector<Value> bases;
  std::vector<const Class*> order;     // Itself first. The project's and the models' classes only.
  std::vector<std::string> externals;  // The other ancestors, as far as they were named.
  bool is_open = false;                // A base, metaclass or decorator has no model.
  bool checks_abstract = false;
  Kind base_kind = Kind::kUnknown;  // The built-in value type that it extends.

  bool is_enum = false;
  Namespace members;

  bool is_record = false;  // It has `fields`, and a constructor made from them.
  bool is_frozen = false;
  bool compares_fields = false;
  bool orders_fields = false;
  std::vector<Field> fields;
};

struct Instance final : Object {
  explicit Instance(Value of) : type(std::move(of)) {}
  std::string type_name() const override;
  bool truth() const override;
  bool equals(const Value& other) const override;
  std::size_t hash() const override;
  Text repr() const override;
  Text str() const override;
  std::vector<Value> elements() const override;

  const Class* project_class() const { return type.as<Class>(); }
  const Value* find_method(std::string_view name) const;
  bool derives_from(std::string_view external) const;
  bool is_open() const;  // It may have attributes and operators that we know nothing of.

  Value type;  // A Class or an External.
  Namespace attributes;
  Value base;                // Its value as a str, dict or the like, if it extends one.
  std::uint64_t serial = 0;  // Of the interpreter that made it.
  bool is_input = false;     // Reads of its attributes are traced, so that they can be set.
};

struct Super final : Identified {
  Super(Value after, Value self) : owner(std::move(after)), receiver(std::move(self)) {}
  std::string type_name() const override { return "super"; }

  Value owner;
  Value receiver;
};

// A value that differs between the Python versions that we support, such as sys.version_info.
struct ByVersion final : Object {
  explicit ByVersion(std::vector<Value> each) : values(std::move(each)) {}
  std::string type_name() const override { return "versioned"; }
  bool truth() const override { throw Unsupported{"it depends on Python's version"}; }

  std::vector<Value> values;
};

bool is_external(const Value& value, std::string_view name);

// Whether nothing is known of the value but, at most, its name.
bool is_mystery(const Value& value);

// The function under a method, a property or a wrapper that names it in `__wrapped__`.
const Function* underlying_function(const Value& value);

// Whether a standard class has no model but is an ordinary one: no built-in value is its instance.
bool is_foreign_class(std::string_view name);

}  // namespace branchseed::evaluator
