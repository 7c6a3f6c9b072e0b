#include "solver/outside_inputs.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "value/characters.h"

namespace branchseed::solver {
namespace {

using namespace evaluator;

constexpr std::string_view kSetting = "=";

std::string group_of(const std::string& key) { return key.substr(0, key.find('#')); }

std::string key_of(std::string_view module, std::string_view name) {
  return setting_key(module).append(".").append(name);
}

Hint hint_like(Program& program, const Value& sample) {
  if (sample.is(Kind::kNone)) return nullptr;
  Option option{program.external(type_name(sample))};
  if (sample.is(Kind::kList) && !sample.items().empty()) {
    option.arguments = {hint_like(program, sample.items().front())};
  } else if (sample.is(Kind::kDict) && sample.table().size() != 0) {
    const auto& [key, item] = sample.table().entries().front();
    option.arguments = {hint_like(program, key), hint_like(program, item)};
  }
  return std::make_shared<std::vector<Option>>(1, std::move(option));
}

// Neither the environment nor a UTF-8 file holds every text.
bool is_storable(const Value& value) {
  if (value.is(Kind::kStr)) {
    return std::ranges::none_of(value.text(), [](char32_t c) { return c == 0 || is_surrogate(c); });
  }
  if (value.is_sequence()) return std::ranges::all_of(value.items(), is_storable);
  if (!value.is_table()) return value.known() && !value.is(Kind::kObject);
  return std::ranges::all_of(value.table().entries(), [](const Table::Entry& entry) {
    return is_storable(entry.first) && is_storable(entry.second);
  });
}

// The steps that some condition of the run was computed from.
std::unordered_set<const Term*> deciding_terms(const Trace& trace) {
  std::unordered_set<const Term*> found;
  const auto add = [&](const Value& value) {
    found.insert(value.origin);
    if (value.origin != nullptr || !value.is_sequence() || !movable(value)) return;
    for (const Value& item : value.items()) found.insert(item.origin);
  };
  for (const Event& event : trace.events) add(event.condition);
  for (const Term& term : std::views::reverse(trace.terms)) {
    if (found.contains(&term)) std::ranges::for_each(term.arguments, add);
  }
  return found;
}

}  // namespace

std::string setting_key(std::string_view dotted) { return std::string(kSetting).append(dotted); }

bool can_be_arranged(const Value& value, const Hint& hint) {
  return is_storable(value) && conforms(value, hint);
}

OutsideInputs::OutsideInputs(Interpreter& vm, const Case& test, Run& run)
    : vm_(vm),
      test_(test),
      run_(run),
      has_settings_(std::ranges::any_of(
          test.outside, [](const auto& entry) { return entry.first.starts_with(kSetting); })) {}

Value OutsideInputs::input(const std::string& key, const Value& usual, const Value& sample,
                           bool is_optional) {
  if (is_optional && is_left_alone(test_, key)) return guessed(usual);
  const auto [entry, is_new] = read_.try_emplace(key);
  if (!is_new) return entry->second;
  const Hint hint = hint_like(vm_.program, sample);
  const auto given = test_.outside.find(key);
  const bool is_given = given != test_.outside.end() && can_be_arranged(given->second, hint);
  const Value& value = is_given ? given->second : usual;
  const auto code = static_cast<std::uint32_t>(std::hash<std::string>{}(key));
  Leaf leaf{.path = {kOutside, code}, .input = value, .hint = hint, .key = key};
  leaf.is_optional = is_optional;
  return entry->second = add_leaf(vm_, run_, std::move(leaf), detached(value));
}

void OutsideInputs::arrange(Arrangement arrangement) {
  const auto earlier = std::ranges::find_if(run_.arranged, [&](const Arrangement& each) {
    return each.key == arrangement.key && each.name == arrangement.name;
  });
  (earlier != run_.arranged.end() ? *earlier : run_.arranged.emplace_back()) =
      std::move(arrangement);
}

std::optional<Value> OutsideInputs::setting(std::string_view module, std::string_view name,
                                            const Value& present) {
  if (!has_settings_) return std::nullopt;
  const std::string key = key_of(module, name);
  const auto given = test_.outside.find(key);
  if (given == test_.outside.end() || rebound_.contains(key)) return std::nullopt;
  Value value = input(key, given->second, present.known() ? present : given->second, false);
  if (is_doubtful(present) || !same(present, given->second)) {
    arrange({key, "setting", key.substr(kSetting.size()), "%", {given->second}});
  }
  return value;
}

void OutsideInputs::rebound(std::string_view module, std::string_view name) {
  if (has_settings_) rebound_.insert(key_of(module, name));
}

// Each member in turn changes places with one of those from it on.
bool OutsideInputs::put_in_order(std::vector<Value>& members) {
  for (std::size_t i = 0; i + 1 < members.size(); ++i) {
    const std::size_t turn = run_.set_choices.size();
    run_.set_choices.push_back(members.size() - i);
    if (!test_.set_order || turn >= test_.set_order->size()) continue;
    std::swap(members[i], members[i + (*test_.set_order)[turn] % (members.size() - i)]);
  }
  return test_.set_order.has_value();
}

bool is_left_alone(const Case& test, const std::string& key) {
  return !test.left_alone.empty() && test.left_alone.contains(group_of(key));
}

Case without_idle_inputs(Case test, const Run& run) {
  if (std::ranges::none_of(run.leaves, &Leaf::is_optional)) return test;
  const std::unordered_set<const Term*> deciding = deciding_terms(run.trace);
  std::map<std::string, bool> matters;
  for (const Leaf& leaf : run.leaves) {
    if (!leaf.is_optional) continue;
    matters[group_of(leaf.key)] |=
        deciding.contains(leaf.made.origin) || test.outside.contains(leaf.key);
  }
  for (const auto& [group, is_needed] : matters) {
    if (!is_needed) test.left_alone.insert(group);
  }
  return test;
}

}  // namespace branchseed::solver
