#include "evaluator/interpreter.h"

#include <algorithm>

#include "evaluator/generator.h"
#include "value/capacity.h"

namespace branchseed::evaluator {
namespace {

// A primitive's work grows with its data, so this many elements count as one step.
constexpr std::size_t kElementsPerStep = 64;
constexpr int kGuessDepth = 3;

bool is_lookup(std::string_view name) {
  return name == "getitem" || name == "dict.get" || name == "list.pop" || name == "dict.pop" ||
         name == "dict.setdefault";
}

// Whether a look-up adds nothing to what the element's own origin says.
bool is_transparent(std::string_view name, const std::vector<Value>& arguments,
                    const Value& result) {
  if (name == "unpack") return arguments[0].origin == nullptr;
  if (!is_lookup(name) || (arguments.size() > 1 && movable(arguments[1]))) return false;
  // What is absent from a dict could be there under a key that an input gave.
  const auto is_traced = [](const Table::Entry& entry) { return entry.first.origin != nullptr; };
  if (name != "getitem" && result.origin == nullptr && arguments[0].is(Kind::kDict) &&
      std::ranges::any_of(arguments[0].table().entries(), is_traced)) {
    return false;
  }
  return arguments[0].origin == nullptr ||
         (name == "getitem" && result.origin != nullptr && result.is(Kind::kObject));
}

// The library takes no unknown argument, but a container can keep one.
bool store_unknown(std::string_view name, const std::vector<Value>& arguments) {
  if (name == "list.append" && arguments.size() == 2 && arguments[0].is(Kind::kList)) {
    arguments[0].items().push_back(arguments[1]);
    return true;
  }
  if (name == "setitem" && arguments[0].is(Kind::kDict) && arguments[1].known()) {
    arguments[0].table().set(arguments[1], arguments[2]);
    return true;
  }
  return false;
}

bool changes_receiver(const library::Primitive& primitive) {
  const std::string_view name = primitive.name;
  return primitive.use == library::Use::kMutator || name == "setitem" || name == "delitem" ||
         name == "iadd" || name == "isub" || name == "imul" || name == "ior" || name == "iand" ||
         name == "ixor";
}

bool holds_guess(const Value& value, int depth) {
  if (value.guess || !value.known()) return true;
  if (depth == 0 || length_of(value) > kElementsPerStep) return false;
  const auto inner = [&](const Value& item) { return holds_guess(item, depth - 1); };
  if (value.is_sequence()) return std::ranges::any_of(value.items(), inner);
  return value.is_table() && std::ranges::any_of(value.table().entries(), [&](const auto& entry) {
           return inner(entry.first) || inner(entry.second);
         });
}

// Whether the result rests on what the arguments' elements are, and not only on where they stand.
bool reads_elements(std::string_view name, const Value& result) {
  const bool is_container = result.is_sequence() || result.is_table() || result.is(Kind::kObject);
  return (!is_container || name == "sorted") && !is_lookup(name) && name != "len" &&
         name != "truth";
}

bool all_known(const std::vector<Value>& arguments, std::span<const library::Keyword> keywords) {
  return std::ranges::all_of(arguments, &Value::known) &&
         std::ranges::all_of(keywords, &Value::known, &library::Keyword::value);
}

}  // namespace

bool is_doubtful(const Value& value) { return holds_guess(value, kGuessDepth); }

Interpreter::Interpreter(Program& modules)
    : program(modules), serial(modules.new_serial()), step_limit(capacity::kModuleSteps) {}

Interpreter::Interpreter(Program& modules, Trace& trace, Guide& guide)
    : program(modules),
      serial(modules.new_serial()),
      step_limit(capacity::kRunSteps),
      trace_(&trace),
      guide_(&guide) {}

Interpreter::~Interpreter() {
  for (const Value& generator : generators) generator.as<Generator>()->abandon();
}

Scoped<std::size_t> Interpreter::nest() {
  std::size_t& depth = program.nesting();
  if (depth >= capacity::kEvaluatorDepth) throw Halt{};
  return {depth, depth + 1};
}

void Interpreter::refresh(Value& value) const {
  if (!is_mutable(value.kind())) return;
  if (const auto found = changed_.find(value.identity()); found != changed_.end()) {
    value.origin = found->second;
  }
  value.guess |= distrusted_.contains(value.identity()) || program.distrusts(value);
}

void Interpreter::distrust(const Value& container) {
  if (const auto* instance = container.as<Instance>()) return distrust(instance->base);
  if (!is_mutable(container.kind())) return;
  if (is_import()) return program.distrust(container);
  journal_.save(container);  // Keeps its address from being used again.
  distrusted_.insert(container.identity());
}

void Interpreter::will_change(const Value& container) {
  journal().save(container);
  if (is_tainted) distrust(container);
}

Value Interpreter::mutate(const library::Primitive& primitive, std::vector<Value>& arguments,
                          std::span<const library::Keyword> keywords) {
  const Value receiver = arguments[0];
  will_change(receiver);
  const bool tracked = !is_import() && std::ranges::any_of(arguments, [&](const Value& argument) {
    return argument.origin != nullptr &&
           (&argument == arguments.data() || is_mutable(argument.kind()));
  }) && (receiver.origin != nullptr || primitive.name.ends_with("update"));
  Value before;
  if (tracked) {
    tick(length_of(receiver) / kElementsPerStep);
    before = guessed(shallow_copy(receiver), receiver.guess);
    before.origin = receiver.origin;
  }
  Value result = Value::none();
  if (all_known(arguments, keywords)) {
    result = primitive.call({arguments, keywords});
  } else if (!store_unknown(primitive.name, arguments)) {
    throw Unsupported{"a change by an unknown"};
  }
  if (tracked) {
    arguments[0] = before;
    changed_[receiver.identity()] =
        evaluator::derive(*trace_, step::kChanged, arguments, receiver).origin;
  }
  return result;
}

std::optional<Value> Interpreter::by_version(const library::Primitive& primitive,
                                             const std::vector<Value>& arguments) {
  const auto versioned = std::ranges::find_if(
      arguments, [](const Value& argument) { return argument.as<ByVersion>() != nullptr; });
  if (versioned == arguments.end()) return std::nullopt;
  std::vector<Value> results;
  for (const Value& each : versioned->as<ByVersion>()->values) {
    std::vector<Value> replaced = arguments;
    replaced[static_cast<std::size_t>(versioned - arguments.begin())] = each;
    results.push_back(apply(primitive.name, std::move(replaced)));
  }
  const auto agrees = [&](const Value& result) { return same(result, results.front()); };
  if (std::ranges::all_of(results, agrees)) return results.front();
  if (results.front().is(Kind::kBool)) return guessed(results[results.size() / 2]);
  return make<ByVersion>(std::move(results));
}

std::optional<Value> Interpreter::attempt(const library::Primitive& primitive,
                                          std::vector<Value>& arguments,
                                          std::span<const library::Keyword> keywords) {
  bool guess = std::ranges::any_of(keywords, [](const auto& entry) { return entry.value.guess; });
  for (Value& argument : arguments) {
    refresh(argument);
    guess |= argument.guess;
  }
  if (std::optional<Value> result = by_version(primitive, arguments)) return result;
  const bool mutates =
      !arguments.empty() && is_mutable(arguments[0].kind()) && changes_receiver(primitive);
  Value result;
  std::optional<Raised> error;
  try {
    if (mutates) {
      result = mutate(primitive, arguments, keywords);
    } else if (all_known(arguments, keywords)) {
      result = primitive.call({arguments, keywords});
    } else {
      doubt();
    }
  } catch (Raised& raised) {
    error = std::move(raised);
  } catch (const Unsupported&) {
    return std::nullopt;
  }
  if (error) fault(*error, primitive.name, arguments, keywords);
  if (!is_lookup(primitive.name)) tick(length_of(result) / kElementsPerStep);
  result.guess |= guess || (!mutates && reads_elements(primitive.name, result) &&
                            std::ranges::any_of(arguments, is_doubtful));
  if (is_import() || (mutates && !is_lookup(primitive.name)) ||
      std::ranges::none_of(arguments, movable) ||
      (result.known() && is_transparent(primitive.name, arguments, result))) {
    return result;
  }
  return evaluator::derive(*trace_, primitive.name, arguments, std::move(result), keywords);
}

Value Interpreter::apply(std::string_view name, std::vector<Value> arguments,
                         std::span<const library::Keyword> keywords) {
  const library::Primitive* primitive = library::find(name);
  if (primitive == nullptr) return opaque(std::move(arguments));
  if (std::optional<Value> result = attempt(*primitive, arguments, keywords)) return *result;
  doubt();
  if (!arguments.empty() && changes_receiver(*primitive)) distrust(arguments[0]);
  return derive(primitive->name, std::move(arguments), {});
}

Value Interpreter::derive(std::string_view step, std::vector<Value> arguments, Value result) {
  for (Value& argument : arguments) {
    refresh(argument);
    result.guess |= argument.guess;
  }
  if (std::ranges::none_of(arguments, movable)) return result;
  return track(step, std::move(arguments), std::move(result));
}

Value Interpreter::track(std::string_view step, std::vector<Value> arguments, Value result) {
  if (is_import()) return result;
  return evaluator::derive(*trace_, step, std::move(arguments), std::move(result));
}

Value Interpreter::chosen(Value constant, const Frame& frame, Mark from, Mark to) {
  constexpr std::size_t kConditions = 4;
  constexpr std::size_t kSearchedEvents = 32;
  const bool is_plain = constant.known() && !constant.is(Kind::kObject) &&
                        (constant.is_text() || length_of(constant) == 0);
  if (constant.origin != nullptr || !is_plain || is_mutable(constant.kind()) ||
      from.event >= to.event) {
    return constant;
  }
  std::vector<Value> arguments{constant};
  const std::size_t count = std::min<std::size_t>(to.event - from.event, kSearchedEvents);
  for (std::size_t back = 1; back <= count && arguments.size() <= kConditions; ++back) {
    const Event& event = trace_->events[to.event - back];
    const bool is_own = frame.module->is_model ? event.type == Event::Type::kChoice
                                               : event.type == Event::Type::kBranch &&
                                                     event.place.scope == frame.scope;
    if (is_own && event.condition.origin != nullptr && !event.guessed) {
      arguments.push_back(event.condition);
    }
  }
  return arguments.size() == 1 ? constant : track(step::kChosen, std::move(arguments), constant);
}

Value Interpreter::opaque(std::vector<Value> arguments) {
  doubt();
  if (is_import()) {
    for (const Value& argument : arguments) distrust(argument);
  }
  return derive(step::kOpaque, std::move(arguments), {});
}

void Interpreter::doubt() {
  certain_ = false;
  // An import that raised outside any `try` would leave nothing to seed.
  is_tainted |= in_try;
}

void Interpreter::doubt_control() {
  certain_ = false;
  is_tainted |= is_import();
}

Mark Interpreter::mark() const {
  if (is_import()) return {};
  return {static_cast<std::uint32_t>(trace_->events.size()),
          static_cast<std::uint32_t>(trace_->terms.size())};
}

Event& Interpreter::record(Event::Type type, const Place& where) {
  const Mark now = mark();
  Event& event = trace_->events.emplace_back();
  event.type = type;
  event.place = where;
  event.certain = certain_ && !may_be_skipped;
  event.gap = std::exchange(gap, 0);
  event.first_event = now.event;
  event.first_term = event.last_term = now.term;
  return event;
}

void Interpreter::enter(const Frame& frame) {
  if (is_import() || frame.module->is_model) return;
  // Python would not import a file that has a syntax error, or whose body raises.
  if (!frame.module->source->module->problems.empty() || frame.module->frame->result.known())
    doubt();
  record(Event::Type::kEnter, {frame.module->source, frame.scope, 0});
}

bool Interpreter::branch(const Frame& frame, ir::NodeId site, const Value& condition, Mark from) {
  if (is_import() || frame.module->is_model) return choose(site, condition, false);
  if (!condition.known() || condition.guess) doubt_control();
  const Place where{frame.module->source, frame.scope, site};
  const bool outcome =
      condition.known() ? condition.as_bool() : guide_->decide(where, frame.arguments);
  Event& event = record(Event::Type::kBranch, where);
  event.outcome = outcome;
  event.guessed = !condition.known();
  event.condition = condition;
  event.first_event = from.event;
  event.first_term = from.term;
  for (const auto& [owner, operand] : frame.operands) {
    if (owner == site) event.operand = operand;
  }
  return outcome;
}

bool Interpreter::choose(std::uint32_t detail, const Value& condition, bool fallback) {
  if (!condition.known() || condition.guess) doubt_control();
  blind_choices += condition.known() ? 0 : 1;
  const bool outcome = condition.known() ? condition.as_bool() : fallback;
  if (condition.origin != nullptr && !is_import()) {
    Event& event = record(Event::Type::kChoice, place);
    event.detail = detail;
    event.outcome = outcome;
    event.guessed = !condition.known();
    event.condition = condition;
  }
  return outcome;
}

void Interpreter::handler(const Frame& frame, ir::NodeId site, bool entered, Mark from, Mark to) {
  if (is_import() || frame.module->is_model) return;
  Event& event = record(Event::Type::kHandler, {frame.module->source, frame.scope, site});
  event.outcome = entered;
  event.first_event = from.event;
  event.first_term = from.term;
  event.last_term = to.term;
}

Value Interpreter::assume(Frame& frame, ir::NodeId site, std::size_t index, Value operand) {
  if (is_import() || frame.module->is_model) return operand;
  refresh(operand);
  if (is_mystery(operand) || is_doubtful(operand)) {
    operand =
        guide_->assume({frame.module->source, frame.scope, site}, index, operand, frame.arguments);
  }
  note_operand(frame, site, operand, index == 0);
  return operand;
}

void Interpreter::note_operand(Frame& frame, ir::NodeId site, const Value& operand,
                               bool replaces) const {
  if (is_import() || frame.module->is_model) return;
  const auto rank = [](const Value& value) {
    if (!movable(value)) return 0;
    const std::string_view step = value.origin != nullptr ? value.origin->primitive : "";
    return step == step::kAssumed || step == step::kChosen || !value.known() ? 1 : 2;
  };
  auto noted = std::ranges::find(frame.operands, site, &std::pair<ir::NodeId, Value>::first);
  if (noted == frame.operands.end()) noted = frame.operands.insert(noted, {site, operand});
  if (replaces || rank(operand) > rank(noted->second)) noted->second = operand;
}

Value Interpreter::recall(const Frame& frame, const ir::Expr& dotted, Value value) {
  if (is_import() || value.origin != nullptr || value.is(Kind::kObject) || frame.module->is_model) {
    return value;
  }
  if (!is_doubtful(value) && !(is_mutable(value.kind()) && program.distrusts(value))) {
    return value;
  }
  return guide_->recall(*frame.module->source, dotted, value);
}

Value Interpreter::exception(std::string_view type, const std::string& message) {
  Value made = make<Instance>(program.external(type));
  const Value text = guessed(Value::str(message));
  made.as<Instance>()->attributes.set("args", Value::tuple({text}));
  return made;
}

void Interpreter::raise(std::string_view type, const std::string& message) {
  fault({std::string(type), message}, step::kOpaque, {});
}

void Interpreter::fault(const Raised& error, std::string_view step, std::vector<Value> arguments,
                        std::span<const library::Keyword> keywords) {
  if (std::ranges::any_of(arguments, &Value::guess)) doubt_control();
  if (!is_import()) {
    Value condition;
    if (std::ranges::any_of(arguments, movable)) {
      condition = evaluator::derive(*trace_, step, std::move(arguments), {}, keywords);
    }
    Event& event = record(Event::Type::kFault, place);
    event.condition = std::move(condition);
    event.error = error;
  }
  throw Thrown{exception(error.type, error.message)};
}

}  // namespace branchseed::evaluator
