// A test case as the solver edits it.
//
// An input is a plain Value, a reference to something that a module defines, a Recipe, or a
// container of these. Inputs are never changed in place: an edit copies the path to the change.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "solver/hint.h"

namespace branchseed::solver {

using Role = ir::Parameter::Role;

struct Slot {
  std::string name;
  Role role = Role::kEither;
  Hint hint;
  Value value;    // A tuple for `*args`, a dict for `**kwargs`.
  Value initial;  // The default, or else what stands for "does not matter".
  bool is_required = false;

  bool is_starred() const { return role == Role::kStar || role == Role::kStarStar; }
  bool is_edited() const { return !same(value, initial); }
};

// A call to make, or an attribute to read or set.
struct Recipe final : evaluator::Identified {
  enum class Form : std::uint8_t {
    kCall,
    kGet,
    kSet,      // To the only slot.
    kSubject,  // One of the case's objects, as an argument or as a callee.
    kSource,   // An expression that cannot be edited, such as a lambda. `name` is its text.
  };
  std::string type_name() const override { return "<recipe>"; }

  Form form = Form::kCall;
  Value callee;  // With a `name`, that attribute's owner; unknown for the subject.
  std::string name;
  std::vector<Slot> slots;
  bool by_position = false;  // Keywords might not reach the function: it is special, or wrapped.
  std::shared_ptr<const ir::Module> source;  // For kSource.
  std::uint32_t object = 0;  // For kSubject: 0 is the subject, and Case::others follow.
};

// Indices into a Case's statements, then into slots (the callee comes after them), items, a
// set's members, or a dict's values (its keys come after them).
using Path = std::vector<std::uint32_t>;
// In place of a statement: the first of Case::others, and what is read from the surroundings.
inline constexpr std::uint32_t kOthers = 1U << 16;
inline constexpr std::uint32_t kOutside = UINT32_MAX;

struct Case {
  // The subject, which may be unknown; any set-up steps; then the call.
  std::vector<Value> statements;
  std::vector<Value> others;  // Further objects with steps of their own, built after the subject.
  // By the key under which a model asks for it: each input from the surroundings that was edited.
  std::map<std::string, Value> outside;
  std::set<std::string> left_alone;  // See evaluator::Surroundings::input().
  // What to choose at each of Run::set_choices, or 0. Without it, a set's order is a guess.
  std::optional<std::vector<std::size_t>> set_order;

  const Value& subject() const { return statements.front(); }
  const Recipe& call() const { return *statements.back().as<Recipe>(); }
  std::size_t setup_steps() const { return statements.size() - 2; }

  std::uint32_t objects() const {
    return subject().known() ? static_cast<std::uint32_t>(others.size()) + 1 : 0;
  }

  // In every part, and not only as it is spelt.
  bool is_same(const Case& other) const;

  Case with(const Path& path, const Value& input) const;
  Case with_step(const Value& step) const;  // Last in the set-up.
};

// The class that an input is, is an instance of, or calls. Null unless it is the project's.
const evaluator::Class* class_made_by(const Value& input);

Value subject_reference(std::uint32_t object = 0);
// The number of the object that a path of one index leads to.
inline std::uint32_t object_at(const Path& path) {
  return path[0] == 0 ? 0 : path[0] - kOthers + 1;
}
// The step, which is the subject's, for that object.
Value step_on(std::uint32_t object, const Value& step);
Value assignment(std::string attribute, Value input);  // A set-up step.

inline Value make_recipe(Recipe recipe) { return evaluator::make<Recipe>(std::move(recipe)); }

}  // namespace branchseed::solver
