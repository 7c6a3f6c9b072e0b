#include "solver/recorded_guide.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "evaluator/objects.h"
#include "pools/globals.h"
#include "solver/tuning.h"

namespace branchseed::solver {
namespace {

using evaluator::Place;

// Equal for two unknowns that the same code computed from the same known values.
std::size_t fingerprint(const Value& value, int& budget) {
  // The evaluator's own objects have no source, and to ask for it costs an exception.
  if (value.known() && !value.guess && value.as<evaluator::Instance>() == nullptr) {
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

// The same in every search, since they share their runs. Two that collide only mislead a guess.
std::uint32_t tag_of(const Place& place, std::size_t index) {
  const std::size_t module = std::hash<std::string>{}(place.source->name);
  return static_cast<std::uint32_t>(module + std::size_t{place.site} * 64 + index);
}

}  // namespace

void RecordedGuide::brief(const Briefing& briefing) {
  for (auto& [key, value] : learnt_) known_[key] = std::move(value);
  learnt_.clear();
  start_ = briefing.start;
  predictions_.assign(briefing.predictions.begin(), briefing.predictions.end());
  visits_.clear();
}

void RecordedGuide::begin(evaluator::Trace& trace, const Briefing& briefing) {
  brief(briefing);
  trace_ = &trace;
  transcript_ = {};
  globals_.clear();
}

Transcript RecordedGuide::take_transcript() { return std::exchange(transcript_, {}); }

bool RecordedGuide::repeats(const Transcript& transcript, const Briefing& briefing) {
  brief(briefing);
  const auto decides_alike = [&](const Transcript::Decision& decision) {
    return outcome_at(decision.place) == decision.outcome;
  };
  const auto recalls_alike = [&](const Transcript::Global& global) {
    return same(recorded_global(global.id), global.value);
  };
  const auto assumes_alike = [&](const Transcript::Operand& operand) {
    if (operand.branch != nullptr && !recorded_.of(operand.branch->id).empty() &&
        recorded_.version(operand.branch->id) != operand.version) {
      return false;
    }
    const std::optional<Value> value = value_for(operand);
    return value && operand.answer ? same(*value, *operand.answer) : !value && !operand.answer;
  };
  if (std::ranges::all_of(transcript.decisions, decides_alike) &&
      std::ranges::all_of(transcript.globals, recalls_alike) &&
      std::ranges::all_of(transcript.operands, assumes_alike)) {
    return true;
  }
  learnt_.clear();
  return false;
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

bool RecordedGuide::outcome_at(const Place& place) {
  // A loop on an unknown must end some time.
  const bool impatient = ++visits_[{place.scope, place.site}] % kUnknownRounds == 0;
  return preference(place) != impatient;
}

bool RecordedGuide::decide(const Place& place, std::span<const Value> /*arguments*/) {
  transcript_.decisions.push_back({place, outcome_at(place)});
  return transcript_.decisions.back().outcome;
}

std::span<const pools::Observation> RecordedGuide::pool(const std::string& id) {
  consulted_.insert(id);
  return recorded_.of(id);
}

Value RecordedGuide::recorded_global(const std::string& id) {
  for (const pools::Observation& seen : pool(id)) {
    if (!seen.operands.empty() && seen.operands[0].known()) return seen.operands[0];
  }
  return {};
}

Value RecordedGuide::recall(const ModuleSource& source, const ir::Expr& dotted,
                            const Value& value) {
  if (!pools::is_dotted(dotted)) return value;
  const auto [copy, is_new] = globals_.try_emplace(pools::global_id(source, dotted));
  if (is_new) {
    transcript_.globals.push_back({copy->first, recorded_global(copy->first)});
    copy->second = evaluator::detached(transcript_.globals.back().value);
  }
  if (!copy->second.known()) return value;
  transcript_.first_assumption = std::min(transcript_.first_assumption, trace_->events.size());
  copy->second.guess = true;
  return copy->second;
}

std::optional<Value> RecordedGuide::recorded_operand(const Transcript::Operand& operand) {
  const Place& place = operand.place;
  const cfg::Branch* branch = operand.branch;
  if (branch == nullptr) return std::nullopt;
  const std::span<const pools::Observation> observations = pool(branch->id);
  if (observations.empty()) return std::nullopt;
  // Where runs have gone both ways, those that went towards the goal say more.
  const std::uint32_t if_true = distances_.after(place, true);
  const std::uint32_t if_false = distances_.after(place, false);
  const bool is_on_way = if_true != if_false && !operand.is_movable;
  const std::size_t at =
      operand.index - (operand.index > 0 && without_receiver_.contains(branch) ? 1 : 0);
  std::optional<Value> best;
  int best_fit = 0;
  for (std::size_t i = 0; i < observations.size(); ++i) {
    const pools::Observation& seen = observations[i];
    // The receiver was a module such as os.path, which a run leaves out.
    if (operand.on_module != nullptr && seen.operands.size() == operand.on_module->args.size()) {
      without_receiver_.insert(branch);
      return std::nullopt;
    }
    if (at >= seen.operands.size() || !seen.operands[at].known()) continue;
    const bool is_same_call =
        (!start_.empty() && seen.start == start_) || operand.same_arguments.at(i);
    // Only a value that no input feeds is likely to be the same for other arguments.
    if (!is_same_call && operand.is_movable) continue;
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

std::optional<Value> RecordedGuide::value_for(const Transcript::Operand& operand) {
  const std::pair key(operand.tag, operand.fingerprint);
  std::optional<Value> value = recorded_operand(operand);
  for (const Known* known : {&learnt_, &known_}) {
    if (!value && known->contains(key)) value = known->at(key);
  }
  if (const auto expected = std::ranges::find(predictions_, operand.tag, &Prediction::operand);
      !value && expected != predictions_.end()) {
    value = expected->value;
    predictions_.erase(expected);
  }
  if (value) learnt_[key] = *value;
  return value;
}

Value RecordedGuide::assume(const Place& place, std::size_t index, const Value& operand,
                            std::span<const Value> arguments) {
  const bool is_movable = evaluator::movable(operand);
  if (operand.known() && is_movable && !operand.is_table() && !operand.is(Kind::kObject)) {
    return operand;
  }
  int budget = kFingerprintTerms;
  Transcript::Operand asked{
      .place = place,
      .branch = branch_at(place),
      .index = index,
      .tag = tag_of(place, index),
      .fingerprint = operand.origin != nullptr ? fingerprint(operand, budget) : 0,
      .is_movable = is_movable};
  if (asked.branch != nullptr) {
    if (index == 0) asked.on_module = call_on(*asked.branch, operand);
    asked.version = recorded_.version(asked.branch->id);
    for (const pools::Observation& seen : recorded_.of(asked.branch->id)) {
      asked.same_arguments.push_back(has_arguments(seen, *place.scope, arguments));
    }
  }
  asked.answer = value_for(asked);
  const Transcript::Operand& answered = transcript_.operands.emplace_back(std::move(asked));
  if (!answered.answer) return operand;
  transcript_.first_assumption = std::min(transcript_.first_assumption, trace_->events.size());
  Value assumed = evaluator::detached(*answered.answer);
  assumed.guess = true;
  if (operand.origin == nullptr) return assumed;
  assumed = evaluator::derive(*trace_, step::kAssumed, {operand}, std::move(assumed));
  trace_->terms.back().tag = answered.tag;
  return assumed;
}

}  // namespace branchseed::solver
