#include "solver/crashes.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "solver/edit.h"
#include "solver/entries.h"
#include "solver/explanation.h"
#include "solver/reader.h"
#include "solver/roaming.h"

namespace branchseed::solver {
namespace {

using evaluator::Event;

constexpr std::size_t kRuns = 400;
constexpr std::size_t kAwkwardLeaves = 12;

// Only a run that met no unknown is served, so its choices hardly matter.
class Unguided final : public evaluator::Guide {
 public:
  bool decide(const evaluator::Place& /*place*/, std::span<const Value> /*arguments*/) override {
    return false;
  }
  Value assume(const evaluator::Place& /*place*/, std::size_t /*index*/, const Value& operand,
               std::span<const Value> /*arguments*/) override {
    return operand;
  }
  Value recall(const ModuleSource& /*source*/, const ir::Expr& /*dotted*/,
               const Value& value) override {
    return value;
  }
};

// Null if a model has raised the exception, which leaves no event.
const Event* uncaught_fault(const Run& run) {
  for (const Event& event : std::views::reverse(own_events(run))) {
    if (event.type == Event::Type::kFault) return &event;
    if (event.type == Event::Type::kHandler && event.outcome) break;
  }
  return nullptr;
}

// Where there is no annotation, such an exception most likely says that an argument has a type
// which the function never meant to take.
bool may_be_mistyped(const Event& fault) {
  const Term* step = fault.condition.origin;
  const bool names_attribute =
      step != nullptr && step->primitive == "getattr" && (step->movable & 1U) == 0;
  return fault.error.type == "TypeError" ||
         (fault.error.type == "AttributeError" && !names_attribute);
}

bool is_sound_crash(const Run& run) {
  if (!run.crashes() || !run.is_certain || own_events(run).empty()) return false;
  const Event* fault = uncaught_fault(run);
  // Without a place, the call itself does not fit.
  if (fault != nullptr && fault->place.source == nullptr) return false;
  const bool needs_types = fault != nullptr && may_be_mistyped(*fault);
  return std::ranges::all_of(run.leaves, [&](const Leaf& leaf) {
    return leaf.hint != nullptr ? conforms(leaf.input, leaf.hint) : !needs_types;
  });
}

std::vector<Case> with_awkward_values(const Case& test, const Run& run) {
  std::vector<Case> cases;
  for (std::uint32_t i = 0; i < std::min(run.leaves.size(), kAwkwardLeaves); ++i) {
    const Leaf& leaf = run.leaves[i];
    for (const Value& value : awkward_values(leaf.input)) {
      if (leaf.hint != nullptr ? conforms(value, leaf.hint) : !value.is(Kind::kNone)) {
        cases.push_back(edited(test, run, {.leaves = {{i, value}}}));
      }
    }
  }
  return cases;
}

std::string reason_for(const Run& run) {
  const Event* fault = uncaught_fault(run);
  std::string why = "a library's function raises";
  if (fault != nullptr) {
    const ir::Module& module = *fault->place.source->module;
    why = fault->error.type + " is raised in " + fault->place.scope->qualified;
    const auto statement = std::ranges::find(module.stmts, fault->place.site, &ir::Stmt::id);
    if (statement != module.stmts.end()) {
      why += " (line " + std::to_string(module.position(statement->span.begin).line) + ')';
    }
  }
  return run.use == Run::Use::kNone
             ? why
             : why + "; the result must be iterated over, awaited or entered";
}

// Every argument matters here, as another value might lead elsewhere.
Seed seed_of(const Case& test, const Run& run, Script script, Speller& speller) {
  SeedData data{std::move(script), {.value = Value::none()}};
  const auto add = [&](const std::string& name, const Value& value) {
    if (std::optional<Node> node = speller.input(value)) data.inputs.emplace_back(name, *node);
  };
  if (test.subject().known() && !test.call().callee.known()) add("self", test.subject());
  for (const Slot& slot : test.call().slots) {
    if (slot.is_edited() || slot.is_required) add(slot.name, slot.value);
  }
  const Event* fault = uncaught_fault(run);
  if (const Term* step = fault != nullptr ? fault->condition.origin : nullptr) {
    for (const Value& argument : step->arguments) {
      const std::optional<Value> input = to_input(argument, run);
      if (argument.origin == nullptr || !input) continue;
      data.value = speller.input(*input).value_or(data.value);
    }
  }
  Seed seed = printed(std::move(data));
  seed.kind = "crash";
  seed.origin = "static";
  seed.checked = true;
  seed.why = reason_for(run);
  seed.ending = "crashes";
  return seed;
}

}  // namespace

SeedReply crash_seeds(SourceSet& sources, const Entry& entry, const SeedQuery& query) {
  evaluator::Program program(sources);
  evaluator::Module& home = program.load(entry.file->source);
  InputFactory factory(program, home);
  Speller speller(program, home, false);
  std::vector<Case> starts = initial_cases(factory, *entry.scope);
  if (starts.empty()) return {.reason = entry.scope->qualified + " cannot be called from outside"};
  for (const std::string& text : query.starts) {
    if (std::optional<Case> test = read_case(factory, text)) starts.push_back(std::move(*test));
  }
  const auto run_of = [&](const Case& test, bool as_spelled) {
    Unguided guide;
    Run run;
    run_case(program, test, guide, as_spelled, run);
    return run;
  };
  const Roaming how{
      .run = [&](const Case& test) { return run_of(test, false); },
      .identity = [&](const Case& test) { return speller.script(test).value_or(Script()).text(); },
      .outcome = [](const Run& run) { return static_cast<int>(run.ending); },
      .awkward = with_awkward_values,
      .most_runs = kRuns,
      .most_steps = query.steps};
  SeedReply reply;
  std::set<std::size_t> endings;
  reply.steps = roam(factory, how, starts, [&](const Case& test, const Run& run) {
    if (!is_sound_crash(run) || endings.contains(ending_of(run))) return false;
    std::optional<Script> script = speller.script(test);
    const Run spelled = run_of(test, true);
    if (!script || !spelled.crashes() || !spelled.is_certain) return false;
    endings.insert(ending_of(run));
    reply.seeds.push_back(seed_of(test, run, std::move(*script), speller));
    reply.seeds.back().score = score(Standing::kChecked, reply.seeds.size() - 1);
    return reply.seeds.size() >= query.k;
  });
  if (reply.seeds.empty()) reply.reason = "no call was found that surely crashes";
  return reply;
}

}  // namespace branchseed::solver
