#include "solver/replay.h"

#include <algorithm>

#include "solver/tuning.h"
#include "value/capacity.h"

namespace branchseed::solver {

void Replay::begin(const Trial& trial) {
  if (++work_ > capacity::kProbingSteps) throw Spent{};
  known_.clear();
  known_.insert(trial.begin(), trial.end());
}

std::optional<Replay::Answer> Replay::condition(const Value& condition) {
  difference_.reset();
  try {
    const bool outcome = truth(replay(condition, 0));
    return Answer{outcome, difference_};
  } catch (const Raised&) {
    return std::nullopt;
  } catch (const Unsupported&) {
    return std::nullopt;
  }
}

Value Replay::replay(const Value& value, std::size_t depth) {
  if (value.origin == nullptr) {
    return evaluator::movable(value) ? replay_items(value, depth) : value;
  }
  if (const auto known = known_.find(value.origin); known != known_.end()) return known->second;
  if (++work_ > capacity::kProbingSteps || depth > kReplayDepth) throw Spent{};
  Value result = replay(*value.origin, depth + 1);
  return known_[value.origin] = std::move(result);
}

Value Replay::replay_items(const Value& value, std::size_t depth) {
  if (!value.is_sequence()) return value;
  std::vector<Value> items = value.items();
  for (Value& item : items) item = replay(item, depth + 1);
  return Value::collection(value.kind(), std::move(items));
}

Value Replay::replay(const Term& term, std::size_t depth) {
  const std::string_view name = term.primitive;
  if (name == step::kMapped) return replay_items(term.result, depth);
  if (name == step::kField || name == step::kDefault) return replay(term.arguments[0], depth);
  if (name == step::kNot) return Value::boolean(!truth(replay(term.arguments[0], depth)));
  if (name == step::kBoth || name == step::kEither) {
    const bool decisive = name == step::kEither;
    const auto decides = [&](const Value& part) { return truth(replay(part, depth)) == decisive; };
    return Value::boolean(std::ranges::any_of(term.arguments, decides) == decisive);
  }
  const library::Primitive* primitive = library::find(name);
  if (primitive == nullptr || primitive->use == library::Use::kMutator) return term.result;
  std::vector<Value> arguments = term.arguments;
  for (Value& argument : arguments) {
    argument = replay(argument, depth);
    if (!argument.known()) throw Unsupported{"an unknown step"};
    if (argument.is_sequence()) work_ += argument.items().size() / kItemsPerStep;
  }
  const bool compares = arguments.size() == 2 && term.result.is(Kind::kBool);
  if (compares && arguments[0].is_number() && arguments[1].is_number()) {
    difference_ = arguments[0].as_double() - arguments[1].as_double();
  }
  return primitive->call({arguments, term.keywords});
}

}  // namespace branchseed::solver
