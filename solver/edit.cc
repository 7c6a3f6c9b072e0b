#include "solver/edit.h"

#include <algorithm>
#include <deque>
#include <map>
#include <unordered_set>

#include "solver/merging.h"
#include "solver/outside_inputs.h"
#include "solver/tuning.h"
#include "value/capacity.h"

namespace branchseed::solver {
namespace {

// A combination of flags has no name, and is made from its value.
std::optional<Value> as_combination(const Value& value) {
  const auto* instance = value.as<evaluator::Instance>();
  if (instance == nullptr || !instance->derives_from("enum.Flag")) return std::nullopt;
  const auto is_it = [&](const auto& member) {
    return member.second.identity() == value.identity();
  };
  const Value* bits = instance->attributes.find("_value_");
  if (bits == nullptr || std::ranges::any_of(instance->project_class()->members.entries(), is_it)) {
    return std::nullopt;
  }
  const Value number = evaluator::detached(*bits);
  Recipe recipe;
  recipe.callee = instance->type;
  recipe.slots = {{"value", Role::kPositionalOnly, nullptr, number, number, true}};
  return make_recipe(std::move(recipe));
}

Value as_input(const Value& value, const Run& run, std::size_t depth) {
  if (!value.known() || depth > kInputDepth) throw Unsupported{"such an input"};
  if (const Leaf* leaf = run.leaf_of(value);
      leaf != nullptr && leaf->input.as<Recipe>() != nullptr) {
    return leaf->path.size() == 1 ? subject_reference(object_at(leaf->path)) : leaf->input;
  }
  if (std::optional<Value> flags = as_combination(value)) return *flags;
  if (value.is(Kind::kDict)) {
    Value copy = Value::dict();
    for (const auto& [key, item] : value.table().entries()) {
      copy.table().set(as_input(key, run, depth + 1), as_input(item, run, depth + 1));
    }
    return copy;
  }
  if (value.is_sequence() || value.is_set()) {
    std::vector<Value> items = elements(value);
    if (items.size() > capacity::kSeedLength) throw Unsupported{"such an input"};
    for (Value& item : items) item = as_input(item, run, depth + 1);
    return Value::collection(value.kind(), std::move(items));
  }
  if (value.is_text() && value.text().size() > capacity::kSeedLength)
    throw Unsupported{"such an input"};
  return evaluator::detached(value);
}

}  // namespace

Edits combined(const Edits& first, const Edits& second) {
  Edits all;
  for (std::size_t i = 0; i < first.size(); ++i) {
    for (std::size_t j = 0; j < second.size(); ++j) {
      if (first.size() > 1 && second.size() > 1 && i + j >= kCombinations) break;
      Edit both = first[i];
      const Edit& other = second[j];
      // Each takes its own for the next object.
      if (both.subject.known() && other.subject.known() &&
          both.leaves.front().first != other.leaves.front().first) {
        continue;
      }
      both.leaves.insert(both.leaves.end(), other.leaves.begin(), other.leaves.end());
      both.steps.insert(both.steps.end(), other.steps.begin(), other.steps.end());
      both.predictions.insert(both.predictions.end(), other.predictions.begin(),
                              other.predictions.end());
      both.cost += other.cost;
      if (other.subject.known()) both.subject = other.subject;
      if (both.kind.empty()) {
        both.kind = other.kind;
        both.operand = other.operand;
      }
      all.push_back(std::move(both));
    }
  }
  return all;
}

void offer(Edits& to, Edits more, double cost) {
  for (Edit& edit : more) {
    edit.cost += cost;
    to.push_back(std::move(edit));
  }
}

Case edited(const Case& test, const Run& run, const Edit& edit) {
  Case result = test;
  std::map<std::uint32_t, Value> inputs;
  for (const auto& [leaf, input] : edit.leaves) {
    const auto [entry, is_new] = inputs.try_emplace(leaf, input);
    if (!is_new) entry->second = merged(run.leaves[leaf].input, entry->second, input);
  }
  for (const auto& [index, input] : inputs) {
    if (const Leaf& leaf = run.leaves[index]; leaf.key.empty()) {
      result = result.with(leaf.path, input);
    } else if (can_be_arranged(input, leaf.hint)) {
      result.outside[leaf.key] = input;
    }
  }
  if (edit.subject.known()) {
    (test.subject().known() ? result.others.emplace_back() : result.statements.front()) =
        edit.subject;
  }
  for (const Value& step : edit.steps) result = result.with_step(step);
  return result;
}

std::optional<Value> to_input(const Value& value, const Run& run) {
  return or_default([&] { return std::optional(as_input(value, run, 0)); });
}

std::vector<const Term*> sources_of(const Value& value) {
  std::vector<const Term*> found;
  std::unordered_set<const void*> seen;
  std::deque<const Value*> pending{&value};
  for (; !pending.empty() && seen.size() < kSearchedTerms; pending.pop_front()) {
    const Value& next = *pending.front();
    if (next.origin == nullptr) {
      if (!evaluator::movable(next) || !seen.insert(next.identity()).second) continue;
      if (next.is_sequence()) {
        for (const Value& item : next.items()) pending.push_back(&item);
        continue;
      }
      for (const auto& [key, item] : next.table().entries()) {
        pending.insert(pending.end(), {&key, &item});
      }
    } else if (seen.insert(next.origin).second) {
      const Term& term = *next.origin;
      if (term.primitive == step::kInput) found.push_back(&term);
      if (term.primitive == step::kMapped) pending.push_back(&term.result);
      const std::size_t count = term.primitive == step::kField ? 1 : term.arguments.size();
      for (std::size_t i = 0; i < count; ++i) pending.push_back(&term.arguments[i]);
    }
  }
  return found;
}

}  // namespace branchseed::solver
