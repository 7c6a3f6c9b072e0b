#include "solver/runner.h"

#include <algorithm>

#include "evaluator/attributes.h"
#include "evaluator/calls.h"
#include "evaluator/expressions.h"
#include "evaluator/generator.h"
#include "evaluator/instances.h"
#include "evaluator/library/objects.h"
#include "evaluator/operations.h"
#include "solver/outside_inputs.h"
#include "solver/spelling.h"
#include "solver/tuning.h"

namespace branchseed::solver {
namespace {

using namespace evaluator;

bool holds_recipe(const Value& input) {
  if (input.is_sequence()) return std::ranges::any_of(input.items(), holds_recipe);
  if (!input.is_set()) return input.as<Recipe>() != nullptr;
  return std::ranges::any_of(input.table().entries(), holds_recipe, &Table::Entry::first);
}

class Runner {
 public:
  Runner(Interpreter& vm, bool as_spelled, Run& run)
      : vm_(vm), as_spelled_(as_spelled), run_(run) {}

  void run(const Case& test) {
    if (test.subject().known()) {
      path_ = {0};
      objects_.push_back(input(test.subject(), nullptr));
    }
    for (std::uint32_t i = 0; i < test.others.size(); ++i) {
      path_ = {kOthers + i};
      objects_.push_back(input(test.others[i], nullptr));
    }
    Value result;
    for (std::uint32_t i = 1; i < test.statements.size(); ++i) {
      path_ = {i};
      is_last_ = i + 1 == test.statements.size();
      result = perform(test.statements[i]);
    }
    if (result.is_number()) run_.result = result;
    run_.lazy_event = run_.trace.events.size();
    const bool is_coroutine = result.as<Coroutine>() != nullptr;
    const auto* generator = result.as<Generator>();
    is_async_ = generator != nullptr && generator->is_async();
    if (result.as<Iterator>() != nullptr) run_.use = Run::Use::kIterated;
    if (is_coroutine) {
      run_.use = Run::Use::kAwaited;
      result = await(vm_, result);
    }
    // What contextlib.contextmanager makes runs its generator when it is entered and left.
    if (const auto* manager = result.as<Instance>();
        manager != nullptr && manager->derives_from("contextlib._GeneratorContextManager")) {
      result = *manager->attributes.find("gen");
      if (!is_coroutine) run_.use = Run::Use::kEntered;
    }
    for (std::size_t n = 0; result.as<Iterator>() != nullptr && n < kConsumedItems; ++n) {
      if (!advance(vm_, result)) break;
    }
  }

  // Whether a seed can use the call's result while its surroundings last. It has no way to go
  // through an asynchronous generator, and an event loop would take the clock's readings.
  bool can_be_staged() const {
    const auto is_clock = [](const Arrangement& each) { return each.name == "time.monotonic"; };
    return run_.arranged.empty() || (!is_async_ && (run_.use != Run::Use::kAwaited ||
                                                    std::ranges::none_of(run_.arranged, is_clock)));
  }

 private:
  Value leaf(const Value& given, Value made, const Hint& hint, Role role) {
    return add_leaf(vm_, run_, {path_, given, hint, role}, std::move(made));
  }

  Value object(std::uint32_t number) const {
    return number < objects_.size() ? objects_[number] : Value();
  }

  Value input(const Value& given, const Hint& hint, Role role = Role::kEither) {
    return leaf(given, fresh(given), hint, role);
  }

  // The code under test may change what it is given, so each run gets a copy.
  Value fresh(const Value& given) {
    vm_.tick();
    if (given.as<Recipe>() != nullptr) return perform(given);
    if (const auto* stream = given.as<library::Stream>()) return make<library::Stream>(*stream);
    std::uint32_t at = 0;
    const auto part = [&](const Value& item) {
      path_.push_back(at++);
      Value made = item.as<Recipe>() != nullptr ? input(item, nullptr) : fresh(item);
      path_.pop_back();
      return made;
    };
    if (given.is_sequence()) {
      std::vector<Value> items;
      items.reserve(given.items().size());
      for (const Value& item : given.items()) items.push_back(part(item));
      return Value::collection(given.kind(), std::move(items));
    }
    if (given.is_set() && holds_recipe(given)) {
      std::vector<Value> members = elements(given);
      for (Value& member : members) member = as_key(member, at++);
      return Value::collection(given.kind(), std::move(members));
    }
    if (!given.is(Kind::kDict)) return shallow_copy(given);
    Value copy = Value::dict();
    for (const auto& [key, item] : given.table().entries()) {
      const Value made = as_key(key, given.table().size() + at);
      copy.table().set(made, part(item));
    }
    return copy;
  }

  // Building or hashing an object may raise. Where its hash is unknown the run is in doubt, and the
  // recipe stands in for it.
  Value as_key(const Value& given, std::size_t place) {
    if (!holds_recipe(given)) return given;
    path_.push_back(static_cast<std::uint32_t>(place));
    Value made = given.as<Recipe>() != nullptr ? input(given, nullptr) : fresh(given);
    path_.pop_back();
    return make_set(vm_, {made}).known() ? made : given;
  }

  CallArguments arguments(const Recipe& recipe) {
    CallArguments made;
    const std::vector<Passing> passing = passing_of(recipe, !as_spelled_);
    for (std::uint32_t i = 0; i < passing.size(); ++i) {
      if (passing[i] == Passing::kOmitted) continue;
      const Slot& slot = recipe.slots[i];
      path_.push_back(i);
      // A default is the function's own object, and `is` can tell.
      const bool is_default = !slot.is_required && !slot.is_edited() && !slot.is_starred();
      run_.passes_defaults |= is_default;
      Value value = is_default ? leaf(slot.initial, slot.initial, slot.hint, slot.role)
                               : input(slot.value, slot.hint, slot.role);
      path_.pop_back();
      if (passing[i] == Passing::kByPosition) {
        made.positional.push_back(std::move(value));
      } else if (passing[i] == Passing::kByName) {
        made.keywords.push_back({slot.name, std::move(value)});
      } else if (passing[i] == Passing::kStar) {
        made.star_origin = value.origin;
        for (std::int64_t at = 0; at < std::ssize(value.items()); ++at) {
          made.positional.push_back(vm_.apply("getitem", {value, Value::integer(at)}));
        }
      } else {
        made.keywords_origin = value.origin;
        for (const auto& entry : value.table().entries()) {
          made.keywords.push_back(
              {to_utf8(entry.first.text()), vm_.apply("getitem", {value, entry.first})});
        }
      }
    }
    return made;
  }

  // Source of its own sees only the built-ins, and leaves no events.
  Value from_source(const Recipe& recipe) {
    const auto* statement = recipe.source->top().body.front()->as<ir::Evaluate>();
    const Value holder = make<Module>();
    Module& module = *holder.as<Module>();
    module.source = &nowhere_;
    module.is_model = module.is_open = module.started = true;
    module.frame = std::make_shared<Frame>();
    module.frame->scope = &recipe.source->top();
    module.frame->module = &module;
    modules_.push_back(holder);
    return evaluate(vm_, *module.frame, *statement->value);
  }

  Value perform(const Value& given) {
    const Recipe& recipe = *given.as<Recipe>();
    if (recipe.form == Recipe::Form::kSource) return from_source(recipe);
    if (recipe.form == Recipe::Form::kSubject) return object(recipe.object);
    const bool is_the_call = is_last_ && path_.size() == 1;
    Value target = recipe.callee.known() ? recipe.callee : object(0);
    if (recipe.callee.as<Recipe>() != nullptr) {
      path_.push_back(static_cast<std::uint32_t>(recipe.slots.size()));
      target = fresh(recipe.callee);
      path_.pop_back();
    }
    CallArguments made = arguments(recipe);
    if (is_the_call) run_.call_event = run_.trace.events.size();
    if (recipe.form == Recipe::Form::kSet) {
      set_attribute(vm_, target, recipe.name, all_values(std::move(made)).front());
      return Value::none();
    }
    if (!recipe.name.empty() && (recipe.name != "__call__" || target.as<Instance>() != nullptr)) {
      target = get_attribute(vm_, target, recipe.name);
    }
    if (recipe.form == Recipe::Form::kGet) return target;
    Value result = call(vm_, target, std::move(made));
    const bool is_class = recipe.callee.as<Class>() != nullptr;
    if (recipe.name.empty() && (is_class || is_external(recipe.callee, "unittest.mock.Mock"))) {
      if (is_class && vm_.is_certain() && objects_.empty()) run_.built.push_back(given);
      // Only an object that is new is ours to mark: `__new__` may give one that runs share.
      auto* instance = result.as<Instance>();
      if (instance != nullptr && instance->serial == vm_.serial) instance->is_input = true;
      // Only the subject and the call's own arguments are sure to live until it returns.
      const bool is_kept = path_.size() == 1 || (is_last_ && path_.size() == 2);
      if (!is_kept && instance != nullptr && instance->find_method("__del__") != nullptr)
        vm_.doubt();
    }
    result.guess = false;
    return result;
  }

  Interpreter& vm_;
  bool as_spelled_;
  Run& run_;
  Path path_;
  std::vector<Value> objects_;
  bool is_async_ = false;  // The result is an asynchronous generator.
  bool is_last_ = false;
  ModuleSource nowhere_;
  std::vector<Value> modules_;
};

}  // namespace

const Leaf* Run::leaf_of(const Value& object) const {
  if (!object.is(Kind::kObject)) return nullptr;
  const auto found = std::ranges::find(leaves, object.identity(),
                                       [](const Leaf& leaf) { return leaf.made.identity(); });
  return found != leaves.end() ? &*found : nullptr;
}

Value add_leaf(Interpreter& vm, Run& run, Leaf leaf, Value made) {
  leaf.made = vm.track(step::kInput, {}, std::move(made));
  Term& term = run.trace.terms.back();
  term.from_input = true;
  term.tag = static_cast<std::uint32_t>(run.leaves.size());
  return run.leaves.emplace_back(std::move(leaf)).made;
}

void run_case(Program& program, const Case& test, Guide& guide, bool as_spelled, Run& run,
              bool arranges) {
  run.trace.events.reserve(kUsualEvents);
  run.leaves.reserve(kUsualLeaves);
  Interpreter vm(program, run.trace, guide);
  OutsideInputs outside(vm, test, run);
  if (arranges) vm.surroundings = &outside;
  Runner runner(vm, as_spelled, run);
  try {
    runner.run(test);
  } catch (const Thrown& thrown) {
    run.ending = Run::Ending::kRaised;
    run.is_deliberate = thrown.exception.identity() == vm.deliberate.identity() ||
                        is_a(thrown.exception, "SystemExit");
  } catch (const Halt&) {
    run.ending = Run::Ending::kHalted;
  } catch (const Unsupported&) {
    run.ending = Run::Ending::kHalted;
  } catch (const Raised&) {
    run.ending = Run::Ending::kHalted;
  }
  vm.surroundings = nullptr;
  run.steps = vm.steps;
  std::size_t doubted = runner.can_be_staged() ? SIZE_MAX : run.lazy_event;
  for (const Value& generator : vm.generators) {
    if (const auto since = generator.as<Generator>()->awaits_cleanup_since()) {
      doubted = std::min<std::size_t>(doubted, *since);
    }
  }
  for (std::size_t i = doubted; i < run.trace.events.size(); ++i)
    run.trace.events[i].certain = false;
  run.is_certain = vm.is_certain() && doubted == SIZE_MAX;
  if (run.lazy_event >= run.trace.events.size()) run.use = Run::Use::kNone;
}

}  // namespace branchseed::solver
