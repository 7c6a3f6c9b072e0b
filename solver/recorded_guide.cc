#include "solver/recorded_guide.h"

#include <algorithm>
#include <functional>

#include "evaluator/objects.h"
#include "pools/globals.h"
#include "solver/tuning.h"

namespace branchseed::solver {
namespace {

using evaluator::Place;

// Equal for two unknowns that the same code computed from the same known values.
std::size_t fingerprint(const Value& value, int& budget) {
  if (value.known() && !value.guess) {
    if (const std::optional<std::string> text = to_source(value)) {
      return std::hash<std::string>{}(*text);
    }
  }
  if (value.origin == nullptr || --budget < 0) return 0;
  std::size_t code = std::hash<std::string_view>{}(value.origin->primitive);
  for (const Value& argument : value.origin->arguments) {
    code = code * 1'000'003 + fingerprint(argument, budget);
  }
  return code;
}

// The branch's condition, if it calls a method of the operand and that may be a module.
const ir::Call* call_on(const cfg::Branch& branch, const Value& operand) {
  const auto* outside = operand.as<evaluator::External>();
  const auto* call = branch.condition != nullptr ? branch.condition->as<ir::Call>() : nullptr;
  if (outside == nullptr || call == nullptr || call->callee->as<ir::Attribute>() == nullptr)
    return nullptr;
  const auto* first = call->args.empty() ? nullptr : call->args.front()->as<ir::Attribute>();
  return first != nullptr && outside->name.ends_with("." + first->name) ? nullptr : call;
}

bool has_arguments(const pools::Observation& seen, const ir::Scope& scope,
                   std::span<const Value> arguments) {
  bool any = false;
  for (const auto& [name, value] : seen.arguments) {
    const auto parameter = std::ranges::find(scope.parameters, name, &ir::Parameter::name);
    const auto at = static_cast<std::size_t>(parameter - scope.parameters.begin());
    if (at >= arguments.size() || !value.known()) continue;
    if (!same(value, arguments[at])) return false;
    any = true;
  }
  return any;
}

}  // namespace

void RecordedGuide::begin(evaluator::Trace& trace, std::string_view start,
                          std::vector<Prediction> predictions) {
  trace_ = &trace;
  start_ = start;
  predictions_ = std::move(predictions);
  visits_.clear();
  globals_.clear();
  first_assumption_ = SIZE_MAX;
}

const cfg::Branch* RecordedGuide::branch_at(const Place& place) {
  const cfg::ModuleGraphs& graphs = sources_.file_of(*place.source).graphs;
  const std::optional<cfg::BranchIndex> index = graphs.branch_at(place.site);
  return index ? &graphs.branches[*index] : nullptr;
}

// Towards the goal; else the only way that runs have gone; else a way that does not raise.
bool RecordedGuide::preference(const Place& place) {
  const std::uint32_t if_true = distances_.after(place, true);
  const std::uint32_t if_false = distances_.after(place, false);
  if (if_true != if_false) return if_true < if_false;
  const cfg::Branch* branch = branch_at(place);
  if (branch == nullptr) return false;
  consulted_.insert(branch->id);
  if (recorded_.taken(branch->id, true) != recorded_.taken(branch->id, false)) {
    return recorded_.taken(branch->id, true);
  }
  const cfg::ModuleGraphs& graphs = sources_.file_of(*place.source).graphs;
  const cfg::Graph& graph = graphs.graph(*place.scope);
  std::vector<std::uint32_t>& distances = to_exit_[place.scope];
  if (distances.empty()) distances = graph.distances_to(std::array{graph.exit()});
  const cfg::BranchIndex index = *graphs.branch_at(place.site);
  return distances[graph.successor({index, false})] == kFar;
}

bool RecordedGuide::decide(const Place& place, std::span<const Value> /*arguments*/) {
  // A loop on an unknown must end some time.
  const bool impatient = ++visits_[{place.scope, place.site}] % kUnknownRounds == 0;
  return preference(place) != impatient;
}

std::span<const pools::Observation> RecordedGuide::pool(const std::string& id) {
  consulted_.insert(id);
  return recorded_.of(id);
}

Value RecordedGuide::recall(const ModuleSource& source, const ir::Expr& dotted,
                            const Value& value) {
  if (!pools::is_dotted(dotted)) return value;
  const auto [copy, is_new] = globals_.try_emplace(pools::global_id(source, dotted));
  if (is_new) {
    for (const pools::Observation& seen : pool(copy->first)) {
      if (!copy->second.known() && !seen.operands.empty()) {
        copy->second = evaluator::detached(seen.operands[0]);
      }
    }
  }
  if (!copy->second.known()) return value;
  first_assumption_ = std::min(first_assumption_, trace_->events.size());
  copy->second.guess = true;
  return copy->second;
}

std::optional<Value> RecordedGuide::recorded_operand(const Place& place, std::size_t index,
                                                     const Value& operand,
                                                     std::span<const Value> arguments) {
  const cfg::Branch* branch = branch_at(place);
  if (branch == nullptr) return std::nullopt;
  // Where runs have gone both ways, those that went towards the goal say more.
  const std::uint32_t if_true = distances_.after(place, true);
  const std::uint32_t if_false = distances_.after(place, false);
  const bool is_on_way = if_true != if_false && !evaluator::movable(operand);
  const ir::Call* on_module = index == 0 ? call_on(*branch, operand) : nullptr;
  std::optional<Value> best;
  int best_fit = 0;
  for (const pools::Observation& seen : pool(branch->id)) {
    // The receiver was a module such as os.path, which a run leaves out.
    if (on_module != nullptr && seen.operands.size() == on_module->args.size()) {
      without_receiver_.insert(branch);
      return std::nullopt;
    }
    const std::size_t at = index - (index > 0 && without_receiver_.contains(branch) ? 1 : 0);
    if (at >= seen.operands.size() || !seen.operands[at].known()) continue;
    const bool is_same_call =
        (!start_.empty() && seen.start == start_) || has_arguments(seen, *place.scope, arguments);
    // Only a value that no input feeds is likely to be the same for other arguments.
    if (!is_same_call && evaluator::movable(operand)) continue;
    const bool leads_on = is_on_way && seen.outcome == (if_true < if_false) &&
                          (seen.operands.size() == 1 || !distances_.is_goal(place, seen.outcome));
    const int fit = 1 + (is_same_call ? 2 : 0) + (leads_on ? 1 : 0);
    if (fit > best_fit) {
      best_fit = fit;
      best = seen.operands[at];
    }
  }
  return best;
}

Value RecordedGuide::assume(const Place& place, std::size_t index, const Value& operand,
                            std::span<const Value> arguments) {
  if (operand.known() && evaluator::movable(operand) && !operand.is_table() &&
      !operand.is(Kind::kObject)) {
    return operand;
  }
  const auto next = static_cast<std::uint32_t>(operands_.size());
  const std::uint32_t tag =
      operands_.try_emplace({place.scope, place.site, index}, next).first->second;
  int budget = kFingerprintTerms;
  const std::pair key(tag, operand.origin != nullptr ? fingerprint(operand, budget) : 0);
  std::optional<Value> value = recorded_operand(place, index, operand, arguments);
  if (!value && known_.contains(key)) value = known_.at(key);
  if (const auto expected = std::ranges::find(predictions_, tag, &Prediction::operand);
      !value && expected != predictions_.end()) {
    value = expected->value;
    predictions_.erase(expected);
  }
  if (!value) return operand;
  known_[key] = *value;
  first_assumption_ = std::min(first_assumption_, trace_->events.size());
  Value assumed = evaluator::detached(*value);
  assumed.guess = true;
  if (operand.origin == nullptr) return assumed;
  assumed = evaluator::derive(*trace_, step::kAssumed, {operand}, std::move(assumed));
  trace_->terms.back().tag = tag;
  return assumed;
}

}  // namespace branchseed::solver
