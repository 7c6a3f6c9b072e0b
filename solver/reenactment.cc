#include "solver/reenactment.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "evaluator/trace.h"
#include "pools/log.h"

namespace branchseed::solver {
namespace {

using namespace evaluator;
using pools::Tag;
using pools::Tree;
using Named = std::map<std::string, Tree, std::less<>>;

std::string text_of(const Tree& tree) {
  return tree.value.is(Kind::kStr) ? to_utf8(tree.value.text()) : "";
}

Named by_name(std::span<const Tree> pairs) {
  Named named;
  for (std::size_t i = 0; i + 1 < pairs.size(); i += 2) named[text_of(pairs[i])] = pairs[i + 1];
  return named;
}

Named entries_of(const Tree& dict) {
  if (!dict.value.is(Kind::kDict)) return dict.tag == Tag::kDict ? by_name(dict.parts) : Named();
  Named named;
  for (const auto& [key, item] : dict.value.table().entries()) named[text_of({key})] = {item};
  return named;
}

// As log.h lays a kObject out.
struct Object {
  explicit Object(const Tree& tree) {
    if (tree.tag != Tag::kObject || tree.parts.size() != 2) return;
    const std::vector<Tree>& body = tree.parts[1].parts;
    if (body.size() != 4 || body[0].parts.empty()) return;
    type = body[0].parts.front();
    made = entries_of(body[1]);
    fields = body[3].tag == Tag::kRecord ? by_name(body[3].parts) : entries_of(body[2]);
  }

  Tree type;
  Named made;
  Named fields;
};

class Rebuilder {
 public:
  explicit Rebuilder(InputFactory& factory) : factory_(factory) {}

  bool has_built() const { return has_built_; }

  // Unknown if it cannot be built.
  Value input(const Tree& tree) {
    switch (tree.tag) {
      case Tag::kUnknown:
        return !tree.value.guess && to_source(tree.value) ? detached(tree.value) : Value();
      case Tag::kName:
        return reference(tree);
      case Tag::kObject:
        return instance(Object(tree));
      case Tag::kTuple:
      case Tag::kList:
      case Tag::kDict:
        return container(tree);
      default:
        return {};
    }
  }

  // Returns whether each required slot has got a value.
  bool fill(Recipe& recipe, const Named& values, bool are_fields) {
    bool is_whole = true;
    for (Slot& slot : recipe.slots) {
      auto found = values.find(slot.name);
      if (found == values.end() && are_fields) found = values.find('_' + slot.name);
      const Value value = found == values.end() ? Value() : input(found->second);
      const bool fits = slot.role == Role::kStar       ? value.is(Kind::kTuple)
                        : slot.role == Role::kStarStar ? value.is(Kind::kDict)
                                                       : value.known();
      if (fits) slot.value = value;
      is_whole &= fits || !slot.is_required;
    }
    return is_whole;
  }

 private:
  // Of a name that a module of the project or a model defines.
  Value reference(const Tree& name) {
    if (name.tag != Tag::kName || name.parts.size() != 2) return {};
    Program& program = factory_.program();
    Value found = program.import(text_of(name.parts[0]));
    const std::string path = text_of(name.parts[1]);
    for (const auto piece : std::views::split(path, '.')) {
      const std::string part(piece.begin(), piece.end());
      if (const auto* outside = found.as<External>()) {
        found = program.external(outside->name + "." + part);
      } else if (auto* module = found.as<Module>()) {
        found = program.attribute(*module, part).value_or(Value());
      } else {
        const Value* member = found.as<Class>() ? found.as<Class>()->find(part) : nullptr;
        found = member ? *member : Value();
      }
    }
    found.guess = false;
    return found.as<External>() ? Value() : found;
  }

  Value instance(const Object& object) {
    const Value type = reference(object.type);
    if (type.as<Class>() == nullptr) return {};
    Recipe recipe = factory_.call_of(type);
    const bool are_fields = object.made.empty();
    if (!fill(recipe, are_fields ? object.fields : object.made, are_fields)) return {};
    has_built_ = true;
    return make_recipe(std::move(recipe));
  }

  Value container(const Tree& tree) {
    std::vector<Value> parts;
    for (const Tree& part : tree.parts) {
      if (!parts.emplace_back(input(part)).known()) return {};
    }
    if (tree.tag == Tag::kTuple) return Value::tuple(std::move(parts));
    if (tree.tag == Tag::kList) return Value::list(std::move(parts));
    Value dict = Value::dict();
    for (std::size_t i = 0; i + 1 < parts.size(); i += 2) {
      if (!to_source(parts[i])) return {};
      dict.table().set(parts[i], parts[i + 1]);
    }
    return dict;
  }

  InputFactory& factory_;
  bool has_built_ = false;
};

// The public fields that the function reads, and that its class's methods change later on.
void restore(InputFactory& factory, const ir::Scope& function, const Object& object,
             Rebuilder& rebuilder, Case& test) {
  const Class* type = class_made_by(test.subject());
  if (type == nullptr) return;
  ir::Names changed;
  for (const Class* base : type->order) {
    for (const auto& [name, member] : base->attributes.entries()) {
      const auto* method = member.as<Function>();
      if (method == nullptr || name == "__init__") continue;
      const ir::Names& own = factory.use_of_receiver(*method->scope).changed;
      changed.insert(own.begin(), own.end());
    }
  }
  const std::string_view source = factory.home().source->module->source(function.span);
  for (const auto& [name, field] : object.fields) {
    const bool is_read = source.find('.' + name) != std::string_view::npos;
    if (name.starts_with('_') || !is_read || !changed.contains(name)) continue;
    if (const Value value = rebuilder.input(field); value.known()) {
      test = test.with_step(assignment(name, value));
    }
  }
}

}  // namespace

std::optional<Case> reenact(InputFactory& factory, const ir::Scope& function, const Case& plain,
                            const pools::Call& call) {
  return or_default([&]() -> std::optional<Case> {
    const std::vector<Tree> arguments = pools::unpack_trees(call.arguments);
    Rebuilder rebuilder(factory);
    Case test = plain;
    Recipe last = plain.call();
    rebuilder.fill(last, by_name(arguments), false);
    test.statements.back() = make_recipe(std::move(last));
    if (plain.subject().known() && arguments.size() > 1) {
      if (const Value subject = rebuilder.input(arguments[1]); subject.as<Recipe>() != nullptr) {
        test.statements.front() = subject;
        restore(factory, function, Object(arguments[1]), rebuilder, test);
      }
    }
    return rebuilder.has_built() ? std::optional(test) : std::nullopt;
  });
}

}  // namespace branchseed::solver
