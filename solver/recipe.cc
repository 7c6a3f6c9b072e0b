#include "solver/recipe.h"

#include <algorithm>
#include <span>

namespace branchseed::solver {
namespace {

// The table as it is, if the key cannot be hashed.
Value with_key(const Value& table, std::size_t at, const Value& key) {
  std::vector<Table::Entry> entries = table.table().entries();
  entries[at].first = key;
  Value copy = Value::collection(table.kind(), {});
  try {
    for (const auto& [each, item] : entries) copy.table().set(each, item);
  } catch (const Raised&) {
    return table;
  } catch (const Unsupported&) {
    return table;
  }
  return copy;
}

Value replaced(const Value& input, std::span<const std::uint32_t> path, const Value& part) {
  if (path.empty()) return part;
  const std::uint32_t at = path.front();
  const auto rest = path.subspan(1);
  if (const auto* recipe = input.as<Recipe>(); recipe != nullptr && at <= recipe->slots.size()) {
    Recipe copy = *recipe;
    Value& inner = at < copy.slots.size() ? copy.slots[at].value : copy.callee;
    inner = replaced(inner, rest, part);
    return make_recipe(std::move(copy));
  }
  if (input.is_sequence() && at < input.items().size()) {
    std::vector<Value> items = input.items();
    items[at] = replaced(items[at], rest, part);
    return Value::collection(input.kind(), std::move(items));
  }
  if (input.is(Kind::kDict) && at < input.table().size()) {
    const auto& [key, item] = input.table().entries()[at];
    Value copy = shallow_copy(input);
    copy.table().set(key, replaced(item, rest, part));
    return copy;
  }
  const std::size_t key_at = input.is(Kind::kDict) ? at - input.table().size() : at;
  if (input.is_table() && key_at < input.table().size()) {
    return with_key(input, key_at, replaced(input.table().entries()[key_at].first, rest, part));
  }
  return input;  // Another edit has taken the place away.
}

bool same_input(const Value& a, const Value& b);

bool same_slot(const Slot& a, const Slot& b) {
  return a.name == b.name && a.role == b.role && a.is_required == b.is_required &&
         a.is_edited() == b.is_edited() && same_input(a.value, b.value) &&
         same_input(a.initial, b.initial);
}

// A table's order counts, as paths lead through it.
bool same_input(const Value& a, const Value& b) {
  if (a.kind() != b.kind()) return false;
  if (a.identity() != nullptr && a.identity() == b.identity()) return true;
  if (a.is_sequence()) return std::ranges::equal(a.items(), b.items(), same_input);
  if (a.is_table()) {
    return std::ranges::equal(
        a.table().entries(), b.table().entries(), [](const Table::Entry& x, const Table::Entry& y) {
          return same_input(x.first, y.first) && same_input(x.second, y.second);
        });
  }
  const auto* x = a.as<Recipe>();
  const auto* y = b.as<Recipe>();
  if (x == nullptr || y == nullptr) return same(a, b);
  return x->form == y->form && x->name == y->name && x->by_position == y->by_position &&
         x->object == y->object && same_input(x->callee, y->callee) &&
         std::ranges::equal(x->slots, y->slots, same_slot);
}

}  // namespace

const evaluator::Class* class_made_by(const Value& input) {
  if (const auto* recipe = input.as<Recipe>()) return recipe->callee.as<evaluator::Class>();
  const auto* instance = input.as<evaluator::Instance>();
  return instance != nullptr ? instance->project_class() : input.as<evaluator::Class>();
}

Value step_on(std::uint32_t object, const Value& step) {
  if (object == 0) return step;
  Recipe copy = *step.as<Recipe>();
  copy.callee = subject_reference(object);
  return make_recipe(std::move(copy));
}

Value subject_reference(std::uint32_t object) {
  Recipe reference;
  reference.object = object;
  reference.form = Recipe::Form::kSubject;
  return make_recipe(std::move(reference));
}

Value assignment(std::string attribute, Value input) {
  Recipe recipe;
  recipe.form = Recipe::Form::kSet;
  recipe.name = std::move(attribute);
  recipe.slots = {{"value", Role::kPositionalOnly, nullptr, std::move(input), Value::none(), true}};
  return make_recipe(std::move(recipe));
}

bool Case::is_same(const Case& other) const {
  const auto same_outside = [](const auto& a, const auto& b) {
    return a.first == b.first && same_input(a.second, b.second);
  };
  return left_alone == other.left_alone && set_order == other.set_order &&
         std::ranges::equal(statements, other.statements, same_input) &&
         std::ranges::equal(others, other.others, same_input) &&
         std::ranges::equal(outside, other.outside, same_outside);
}

Case Case::with(const Path& path, const Value& input) const {
  Case copy = *this;
  Value& statement =
      path.front() >= kOthers ? copy.others[path.front() - kOthers] : copy.statements[path.front()];
  statement = replaced(statement, std::span(path).subspan(1), input);
  return copy;
}

Case Case::with_step(const Value& step) const {
  Case copy = *this;
  copy.statements.insert(copy.statements.end() - 1, step);
  return copy;
}

}  // namespace branchseed::solver
