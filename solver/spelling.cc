#include "solver/spelling.h"

#include <algorithm>
#include <array>

#include "evaluator/externals.h"
#include "value/capacity.h"

namespace branchseed::solver {
namespace {

using namespace evaluator;

using Form = Node::Form;
using Passed = Node::Passed;

[[noreturn]] void lacks_name() { throw Unsupported{"a part of a case that has no name"}; }

bool is_plain_name(const Value& key) {
  const auto is_word = [](char32_t c) {
    return c < 0x80 && (std::isalnum(static_cast<int>(c)) != 0 || c == '_');
  };
  return key.is(Kind::kStr) && !key.text().empty() && std::ranges::all_of(key.text(), is_word) &&
         std::isdigit(static_cast<int>(key.text()[0])) == 0 &&
         !library::call("keyword.iskeyword", {key}).as_bool();
}

bool is_same_object(const Value& a, const Value& b) {
  return a.is(Kind::kObject) && a.identity() == b.identity();
}

std::string top_of(const std::string& dotted) {
  return dotted.substr(0, dotted.find_first_of(".("));
}

// The dot between a name's module and the rest. In another project's a.b.c, b may be anything.
std::optional<std::size_t> end_of_module(const External& outside) {
  const std::string& name = outside.name;
  std::size_t cut = name.find('.');
  if (cut == name.rfind('.')) return cut;
  if (!outside.is_class && is_importable(name) != true) return std::nullopt;
  static constexpr auto kPackages = std::to_array<std::string_view>(
      {"collections", "email", "html", "http", "importlib", "unittest", "urllib", "xml"});
  if (std::ranges::find(kPackages, top_of(name)) == kPackages.end()) return cut;
  while (cut != name.rfind('.') && std::islower(static_cast<unsigned char>(name[cut + 1])) != 0) {
    cut = name.find('.', cut + 1);
  }
  return cut;
}

}  // namespace

std::vector<Passing> passing_of(const Recipe& recipe, bool with_defaults) {
  const std::vector<Slot>& slots = recipe.slots;
  const auto is_given = [&](const Slot& slot) { return slot.is_required || slot.is_edited(); };
  // Up to here, arguments can only go by position.
  std::size_t positional = 0;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const bool needs_position =
        slots[i].role == Role::kPositionalOnly || slots[i].role == Role::kStar;
    if (needs_position && is_given(slots[i])) positional = i + 1;
  }
  std::vector<Passing> passing;
  bool unbroken = true;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const Slot& slot = slots[i];
    const bool given = is_given(slot) || (with_defaults && slot.initial.known());
    if (slot.is_starred()) {
      passing.push_back(slot.role == Role::kStar ? Passing::kStar : Passing::kStarStar);
    } else if (i < positional || (given && unbroken && slot.role == Role::kPositionalOnly) ||
               (is_given(slot) && unbroken && recipe.by_position && slot.role == Role::kEither)) {
      passing.push_back(Passing::kByPosition);
    } else {
      unbroken = false;
      passing.push_back(given && slot.role != Role::kPositionalOnly ? Passing::kByName
                                                                    : Passing::kOmitted);
    }
  }
  return passing;
}

Node Speller::module_name(const std::string& dotted) {
  const std::size_t dot = dotted.rfind('.');
  const std::string last = dotted.substr(dot + 1);
  std::string alias = last;
  while (!claim(alias, dotted)) alias += '_';
  std::string import = dot != std::string::npos ? "from " + dotted.substr(0, dot) + " " : "";
  import += "import " + last + (alias == last ? "" : " as " + alias);
  return {.form = Form::kName, .text = alias, .import = import};
}

std::string Speller::local_name(std::string name) {
  while (!claim(name, "<local>")) name += '_';
  return name;
}

std::string Speller::subject_name(std::uint32_t object) const {
  std::string name = object == 0 ? "subject" : "subject_" + std::to_string(object + 1);
  while (home_.frame->locals.find(name) != nullptr) name += '_';
  return name;
}

Speller::Name Speller::own_name(const std::string& text) const {
  return {text, imports_all_ ? "from " + home_.name + " import " + top_of(text) : ""};
}

// `name`, which may be dotted, from a module that the home may or may not import already.
Speller::Name Speller::import_name(const std::string& module, const std::string& name,
                                   const Value& object) {
  const std::string top = top_of(name);
  const auto is_module = [&](const Value& value) {
    const auto* own = value.as<Module>();
    return own != nullptr ? own->name == module : is_external(value, module);
  };
  for (const auto& [bound, value] : home_.frame->locals.entries()) {
    if (value.guess) continue;  // The import may not have happened.
    const auto* pending = value.as<PendingImport>();
    if (is_module(value) ||
        (pending != nullptr && pending->module + "." + pending->name == module)) {
      return own_name(bound + "." + name);
    }
  }
  if (object.as<External>() != nullptr && claim(top_of(module), top_of(module))) {
    return {module + "." + name, "import " + module};
  }
  std::string alias = top;
  while (!claim(alias, module + "." + top)) alias += '_';
  return {alias + name.substr(top.size()),
          "from " + module + " import " + top + (alias == top ? "" : " as " + alias)};
}

// Whether an import may bind the name: it must hide nothing that a seed could mean by it.
bool Speller::claim(const std::string& name, const std::string& meaning) {
  if (is_builtin_name(name) || name == subject_name()) return false;
  if (const Value* bound = home_.frame->locals.find(name)) {
    const auto* pending = bound->as<PendingImport>();
    return pending != nullptr ? pending->module + "." + pending->name == meaning
                              : is_external(*bound, meaning);
  }
  return imported_.try_emplace(name, meaning).first->second == meaning;
}

std::optional<Speller::Name> Speller::name_in(Module& module, const Value& object) {
  for (const bool in_classes : {false, true}) {
    for (const auto& [name, value] : module.frame->locals.entries()) {
      std::string text = !in_classes && is_same_object(value, object) ? name : "";
      if (const auto* type = value.as<Class>(); type != nullptr && in_classes) {
        for (const auto& [attribute, member] : type->attributes.entries()) {
          if (text.empty() && is_same_object(member, object)) text = name + "." + attribute;
        }
      }
      if (text.empty()) continue;
      if (&module == &home_) return own_name(text);
      // The home may import it by name.
      const std::string top = top_of(text);
      for (const auto& [bound, imported] : std::vector(home_.frame->locals.entries())) {
        const auto* pending = imported.as<PendingImport>();
        if (pending != nullptr && !imported.guess && pending->name == top &&
            is_same_object(program_.settle(imported), value)) {
          return own_name(bound + text.substr(top.size()));
        }
      }
      // A standard package keeps its classes in private modules, and exports them.
      return import_name(
          module.is_standard ? module.name.substr(0, module.name.find("._")) : module.name, text,
          object);
    }
  }
  return std::nullopt;
}

std::optional<Speller::Name> Speller::name_of(const Value& object) {
  if (const auto* outside = object.as<External>()) {
    const std::string& name = outside->name;
    if (name == "NoneType") return Name{"type(None)"};
    const bool is_dotted = name.find('.') != std::string::npos;
    if (!is_dotted || library::bases(top_of(name))) {
      const bool is_hidden = home_.frame->locals.find(top_of(name)) != nullptr &&
                             !is_external(program_.global(home_, top_of(name)), top_of(name));
      return is_hidden ? Name{"builtins." + name, "import builtins"} : Name{name};
    }
    for (const auto& [bound, value] : home_.frame->locals.entries()) {
      const auto* pending = value.as<PendingImport>();
      const auto* whole = value.as<External>();
      const std::string known = pending != nullptr ? pending->module + "." + pending->name
                                : whole != nullptr ? whole->name
                                                   : "";
      if (value.guess || known.empty()) continue;
      // Of another project's name, only the module's own import tells which part can be imported.
      if (name == known || (name.starts_with(known + ".") && !is_importable(name))) {
        return own_name(bound + name.substr(known.size()));
      }
    }
    const std::optional<std::size_t> cut = end_of_module(*outside);
    if (!cut) return std::nullopt;
    return import_name(name.substr(0, *cut), name.substr(*cut + 1), object);
  }
  if (auto name = name_in(home_, object)) return name;
  const auto* instance = object.as<Instance>();
  const Class* type = instance != nullptr ? instance->project_class() : object.as<Class>();
  if (type != nullptr && type->module->is_model) {
    if (instance != nullptr) {
      return type->module->is_standard ? name_in(*type->module, object) : std::nullopt;
    }
    if (type->module->is_standard) return name_in(*type->module, object);
    return name_of(program_.external(type->module->name + "." + type->name));
  }
  if (auto name = type != nullptr ? name_in(*type->module, object) : std::nullopt) return name;
  // A member of an enumeration that is itself inside a class.
  const Value* member = instance != nullptr && type != nullptr && type->is_enum
                            ? instance->attributes.find("_name_")
                            : nullptr;
  if (auto owner =
          member != nullptr && member->is(Kind::kStr) ? name_of(instance->type) : std::nullopt) {
    owner->text += "." + to_utf8(member->text());
    return owner;
  }
  if (const auto* function = object.as<Function>();
      function != nullptr && function->closure->module->is_standard) {
    return name_in(*function->closure->module, object);
  }
  for (Module* module : program_.loaded()) {
    if (auto name = name_in(*module, object)) return name;
  }
  return std::nullopt;
}

void Speller::add_arguments(const Recipe& recipe, std::vector<Node>& parts) {
  const auto add = [&](const Value& value, std::string parameter, Passed passed) {
    parts.push_back(spell(value));
    parts.back().parameter = std::move(parameter);
    parts.back().passed = passed;
  };
  const std::vector<Passing> passing = passing_of(recipe, false);
  for (std::size_t i = 0; i < passing.size(); ++i) {
    const Slot& slot = recipe.slots[i];
    if (passing[i] == Passing::kByPosition) add(slot.value, slot.name, Passed::kByPosition);
    if (passing[i] == Passing::kByName) add(slot.value, slot.name, Passed::kByName);
    if (passing[i] == Passing::kStar) {
      for (const Value& item : slot.value.items()) add(item, "*", Passed::kByPosition);
    }
    if (passing[i] != Passing::kStarStar) continue;
    const auto& entries = slot.value.table().entries();
    if (!std::ranges::all_of(entries, is_plain_name, &Table::Entry::first)) {
      add(slot.value, slot.name, Passed::kUnpacked);
      continue;
    }
    for (const auto& [key, item] : entries) add(item, to_utf8(key.text()), Passed::kByName);
  }
}

Node Speller::spell(const Recipe& recipe, bool has_subject) {
  if (recipe.form == Recipe::Form::kSource) return {Form::kSource, recipe.name};
  if (recipe.form == Recipe::Form::kSubject) {
    named_objects_ = std::max(named_objects_, recipe.object + 1);
    return {Form::kObject, subject_name(recipe.object)};
  }
  if (!recipe.callee.known() && !has_subject) lacks_name();
  Node node = recipe.callee.known() ? spell(recipe.callee) : Node{Form::kObject, subject_name()};
  const auto wrap = [&](Form form, const std::string& text, std::size_t parts) {
    Node outer{form, text};
    outer.parts.reserve(parts);
    outer.parts.push_back(std::move(node));
    node = std::move(outer);
  };
  if (recipe.form == Recipe::Form::kSet) {
    wrap(Form::kSet, recipe.name, 2);
    node.parts.push_back(spell(recipe.slots[0].value));
    return node;
  }
  if (!recipe.name.empty()) wrap(Form::kGet, recipe.name, 1);
  if (recipe.form == Recipe::Form::kGet) return node;
  wrap(Form::kCall, "", 1 + recipe.slots.size());
  add_arguments(recipe, node.parts);
  return node;
}

Node Speller::spell(const Value& value) {
  if (const auto* recipe = value.as<Recipe>()) return spell(*recipe, false);
  if (!holds_object(value)) return {.value = value};
  if (!value.is(Kind::kObject)) {
    Node display{.form = Form::kDisplay};
    if (value.is(Kind::kDict)) {
      for (const auto& [key, item] : value.table().entries()) {
        display.parts.push_back(spell(key));
        display.parts.push_back(spell(item));
      }
      display.value = Value::dict();
    } else {
      for (const Value& item : elements(value)) display.parts.push_back(spell(item));
      display.value = Value::collection(value.kind(), {});
    }
    return display;
  }
  if (const std::optional<Object::Construction> made = value.object().construction()) {
    Node call{Form::kCall, "", {spell(program_.external(made->callee))}};
    for (const Value& argument : made->arguments) call.parts.push_back(spell(argument));
    return call;
  }
  auto known = names_.find(value.identity());
  if (known == names_.end()) {
    std::optional<Name> name = name_of(value);
    if (!name) lacks_name();
    name->keeps = value;
    known = names_.emplace(value.identity(), std::move(*name)).first;
  }
  return {.form = Form::kName, .text = known->second.text, .import = known->second.import};
}

std::optional<Node> Speller::input(const Value& value) {
  try {
    Node node = spell(value);
    source_of(node);  // It may hold an unknown.
    return node;
  } catch (const Unsupported&) {
    return std::nullopt;
  }
}

std::optional<Script> Speller::script(const Case& test) {
  try {
    const bool has_subject = test.subject().known();
    named_objects_ = 0;
    Script::Objects objects;
    for (std::uint32_t i = 0; i < test.objects(); ++i) {
      objects.emplace_back(subject_name(i), spell(i == 0 ? test.subject() : test.others[i - 1]));
      if (named_objects_ > i) return std::nullopt;
    }
    std::vector<Node> steps;
    for (const Value& step : std::span(test.statements).subspan(1)) {
      steps.push_back(spell(*step.as<Recipe>(), has_subject));
    }
    if (named_objects_ > objects.size()) return std::nullopt;
    if (objects.size() == 1 && named_objects_ == 0 && steps.size() == 1) {
      // A subject that only receives the call needs no name.
      if (!test.call().callee.known()) {
        Node* receiver = &steps.back();
        while (receiver->form != Form::kObject) receiver = &receiver->parts.front();
        *receiver = std::move(objects.front().second);
      }
      objects.clear();
    }
    Script script(std::move(objects), std::move(steps));
    if (script.text().size() > 2 * capacity::kSeedLength) return std::nullopt;
    return script;
  } catch (const Unsupported&) {
    return std::nullopt;
  }
}

}  // namespace branchseed::solver
