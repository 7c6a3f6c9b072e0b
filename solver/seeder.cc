#include "solver/seeder.h"

#include <algorithm>
#include <map>
#include <set>

#include "pools/global_pool.h"
#include "pools/static_pool.h"
#include "solver/answer.h"
#include "solver/baseline.h"
#include "solver/beginnings.h"
#include "solver/callees.h"
#include "solver/entries.h"
#include "solver/explanation.h"
#include "solver/reader.h"
#include "solver/set_ups.h"
#include "solver/tuning.h"

namespace branchseed {
namespace {

using namespace solver;

using GoalKey =
    std::tuple<const SourceFile*, cfg::DecisionIndex, std::optional<cfg::BranchIndex>, bool>;

using RequestKey = std::tuple<GoalKey, const ir::Scope*, SeedQuery>;  // With the entry.

// What a search may start from and consult.
enum class Knowledge : std::uint8_t {
  kSource,
  kRecorded,
  kRecordedObjects,  // The same, but it starts only from recorded calls with their objects.
  kSettings,  // The source, with the globals that conditions on the way read as further inputs.
};

bool uses_recorded(Knowledge knowledge) {
  return knowledge == Knowledge::kRecorded || knowledge == Knowledge::kRecordedObjects;
}

bool has_stand_in(const Answer::Entry& entry) {
  return entry.text.find("SimpleNamespace(") != std::string::npos ||
         entry.text.find("Mock(") != std::string::npos;
}

GoalKey key_of(const Target& target) {
  return {target.file, target.decision, target.branch, target.outcome};
}

std::set<std::string> branch_ids(const SourceFile& file) {
  std::set<std::string> ids;
  for (const cfg::Branch& branch : file.graphs.branches) ids.insert(branch.id);
  return ids;
}

bool is_function(const ir::Scope& scope) {
  return scope.type == ir::Scope::Type::kFunction || scope.type == ir::Scope::Type::kLambda;
}

// Such as the last operand of `name or ""`.
bool is_constant(const GoalDistances& distances) {
  return std::ranges::all_of(distances.goals(), [&](const cfg::Outcome& goal) {
    const ir::Expr* condition = distances.target().file->graphs.branches[goal.branch].condition;
    if (condition == nullptr) return false;
    if (const auto* constant = condition->as<ir::Constant>()) {
      return truth(constant->value) != goal.value;
    }
    if (const auto* dict = condition->as<ir::DictDisplay>()) {
      return dict->entries.empty() && goal.value;
    }
    const auto* display = condition->as<ir::Display>();
    if (display == nullptr) return false;
    return display->items.empty() ? goal.value
                                  : !goal.value && display->items[0]->as<ir::Starred>() == nullptr;
  });
}

}  // namespace

struct Seeder::State {
  // What belongs to the namespace of one module.
  struct Home {
    Home(evaluator::Program& program, evaluator::Module& module)
        : factory(program, module),
          speller(program, module, false),
          importing_speller(program, module, true) {}
    InputFactory factory;
    Speller speller;
    Speller importing_speller;
  };
  struct Reply {
    std::uint64_t version = 0;  // 0 until there is a reply.
    std::set<std::string> consulted;
    SeedReply reply;
  };

  Home& home_of(const SourceFile& file) {
    return homes.try_emplace(&file, program, program.load(file.source)).first->second;
  }
  pools::StaticPools& static_pools_of(const SourceFile& file) {
    return static_pools.try_emplace(&file, program, file).first->second;
  }
  const std::set<std::string>& tried_for(const Target& target) const {
    const auto found =
        tried.find({target.file->path, target.decision, target.branch, target.outcome});
    return found != tried.end() ? found->second : none_tried;
  }

  std::vector<const SourceFile*> callers_of(const Target& target, const Entry& entry);
  std::vector<Value> static_pool(const GoalDistances& distances);
  bool is_from_static_pool(const Solution& solution, const GoalDistances& distances);
  std::vector<Beginning> beginnings(Knowledge knowledge, const GoalDistances& distances,
                                    const SeedQuery& query);
  std::uint64_t version(const Target& target, const Reply& known);
  std::uint64_t recorded_version(const Target& target) const;
  Answer search_with(Knowledge knowledge, const Target& target, const SeedQuery& query);
  Answer from_source(const Target& target, SeedQuery query);
  bool has_recorded(const Target& target, const std::set<std::string>& consulted) const;
  SeedReply solve(const Target& target, const SeedQuery& query, std::set<std::string>& consulted);
  SeedReply draw(const Target& target, const SeedQuery& query) {
    Home& home = home_of(*entry_of(target).file);
    return draw_baseline(home.factory, home.speller, recorded, target, query.k, tried_for(target));
  }

  SourceSet& sources;
  const pools::DynamicPools& recorded;
  const pools::DynamicPools nothing{};
  evaluator::Program program{sources};
  std::map<const SourceFile*, Home> homes;
  std::map<const SourceFile*, pools::StaticPools> static_pools;
  std::map<const ir::Scope*, KnownCases> known_cases;       // By entry.
  std::map<const ir::Scope*, KnownCases> source_cases;      // Likewise, and owing nothing to runs.
  std::map<const ir::Scope*, std::vector<Callee>> reached;  // Likewise.
  SharedRuns runs;
  SetUps set_ups;
  Tried tried;
  const std::set<std::string> none_tried;
  std::map<RequestKey, Reply> replies;
  std::map<RequestKey, Answer> source_answers;
  std::size_t start_bytes = 0;  // In the keys of `replies`.
};

// The target's file, the entry's, and those on the shortest chain of calls between them.
std::vector<const SourceFile*> Seeder::State::callers_of(const Target& target, const Entry& entry) {
  std::vector<const SourceFile*> callers{target.file};
  if (entry.file == target.file) return callers;
  callers.push_back(entry.file);
  std::vector<Callee>& all = reached[entry.scope];
  if (all.empty()) all = callees(program, sources, *entry.file, *entry.scope);
  const auto found = std::ranges::find(all, &target.scope(), &Callee::scope);
  for (std::size_t at = found != all.end() ? found->caller : 0; at != 0; at = all[at].caller) {
    if (std::ranges::count(callers, all[at].file) == 0) callers.push_back(all[at].file);
  }
  return callers;
}

// Of the goal's branches. What a branch is compared with seldom helps to get its common outcome.
std::vector<Value> Seeder::State::static_pool(const GoalDistances& distances) {
  const SourceFile& file = *distances.target().file;
  std::vector<Value> values;
  for (const cfg::Outcome goal : distances.goals()) {
    const cfg::Branch& branch = file.graphs.branches[goal.branch];
    if (!pools::is_narrow(branch, goal.value)) continue;
    std::ranges::move(static_pools_of(file).of(branch), std::back_inserter(values));
  }
  return values;
}

// A search may begin from a recorded call, and keep nothing of it.
bool Seeder::State::is_from_static_pool(const Solution& solution, const GoalDistances& distances) {
  if (solution.standing != Standing::kChecked || solution.test.setup_steps() > 0) return false;
  const std::vector<Value> pool = static_pool(distances);
  return std::ranges::all_of(solution.test.call().slots, [&](const Slot& slot) {
    return !slot.is_edited() ||
           std::ranges::any_of(pool, [&](const Value& value) { return same(value, slot.value); });
  });
}

// Grows with whatever could change the answer.
std::uint64_t Seeder::State::version(const Target& target, const Reply& known) {
  std::uint64_t sum = 1 + tried_for(target).size() + recorded_version(target);
  for (const std::string& id : known.consulted) sum += recorded.version(id);
  return sum;
}

// Of the pools of the target's function.
std::uint64_t Seeder::State::recorded_version(const Target& target) const {
  const cfg::ModuleGraphs& graphs = target.file->graphs;
  std::uint64_t sum = 0;
  for (const cfg::BranchIndex index : graphs.graph(target.scope()).branches()) {
    sum += recorded.version(graphs.branches[index].id);
  }
  return sum;
}

std::vector<Beginning> Seeder::State::beginnings(Knowledge knowledge,
                                                 const GoalDistances& distances,
                                                 const SeedQuery& query) {
  const bool is_informed = uses_recorded(knowledge);
  const Entry entry = entry_of(distances.target());
  const ir::Scope& own = distances.target().scope();
  InputFactory& factory = home_of(*entry.file).factory;
  // A function that the entry returns is reached by calling the entry's result.
  bool is_inside = false;
  for (const ir::Scope* outer = own.parent; outer != nullptr; outer = outer->parent) {
    is_inside |= outer == entry.scope;
  }
  std::vector<Beginning> all;
  std::map<std::string, Value> settings;
  if (knowledge == Knowledge::kSettings) {
    settings = settings_on_the_way(program, distances);
    if (settings.empty()) return all;
  }
  for (Case& test : initial_cases(factory, is_inside ? own : *entry.scope)) {
    test.outside = settings;
    all.push_back({.test = std::move(test), .cost = kNextCall * static_cast<double>(all.size())});
  }
  const bool is_direct = !all.empty() && entry.scope == &own;
  if (knowledge == Knowledge::kRecordedObjects) {
    return is_direct ? reenacted(factory, recorded, distances, all.front().test)
                     : std::vector<Beginning>();
  }
  if (is_informed && is_direct) add_recorded(recorded, distances, all);
  if (is_informed && query.starts.empty()) {
    for (Beginning& known : source_cases[entry.scope].nearest(distances, kSharedCases)) {
      all.emplace_back(std::move(known)).cost = kSharedCost;
    }
  }
  for (const std::string& start : query.starts) {
    if (std::optional<Case> test = read_case(factory, start)) {
      all.push_back({std::move(*test), "given start", kStartCost, false, start});
    }
  }
  return all;
}

Answer Seeder::State::search_with(Knowledge knowledge, const Target& target,
                                  const SeedQuery& query) {
  const bool is_informed = uses_recorded(knowledge);
  const pools::DynamicPools& pools = is_informed ? recorded : nothing;
  const Entry entry = entry_of(target);
  Home& home = home_of(*entry.file);
  const GoalDistances distances(target, callers_of(target, entry));
  if (distances.goals().empty() || distances.on_entry(target.scope()) == kFar) {
    return {{}, "the code cannot be reached from the start of its function"};
  }
  if (is_constant(distances)) {
    return {{}, "the condition is a constant, and never has that outcome"};
  }
  std::vector<Beginning> first = beginnings(knowledge, distances, query);
  if (first.empty()) {
    return {
        {},
        is_function(*entry.scope)
            ? entry.scope->qualified + " cannot be called from outside; name a caller as the entry"
            : "the branch runs when its module is imported, so it has no inputs"};
  }
  RecordedGuide guide(sources, pools, distances);
  Speller& speller = entry.file == target.file ? home.speller : home.importing_speller;
  // A start may call anything, and its successors must not be served for this entry later on.
  KnownCases unshared;
  KnownCases& known =
      knowledge == Knowledge::kSettings
          ? unshared
          : (is_informed ? known_cases
                         : source_cases)[query.starts.empty() ? entry.scope
                                                              : &target.file->source.module->top()];
  const std::set<std::string>& used = tried_for(target);
  Problem problem{distances, home.factory,     speller, guide, known,
                  runs,      std::move(first), query.k, used};
  problem.most_steps = query.steps;
  problem.arranges = query.arranges;
  problem.learns = query.starts.empty();
  if (query.is_example) problem.enough = Standing::kPredicted;
  if (query.is_brief) {
    problem.patience =
        knowledge == Knowledge::kSource ? kBriefPatience : kBriefPatience / kLaterShare;
    if (is_informed) problem.most_steps = query.steps / kLaterShare;
  }
  if (knowledge == Knowledge::kSource) {
    problem.reserves = [this, plain = problem.beginnings.front().test] {
      return set_ups.before(plain);
    };
  }
  if (is_informed) known.review(recorded_version(target));
  problem.static_pool = [&] { return static_pool(distances); };
  Answer answer;
  if (query.explains) {
    answer.explanation = {knowledge == Knowledge::kSettings ? "With other settings:"
                          : is_informed                     ? "With what was recorded:"
                                                            : "From the source alone:"};
    problem.report = [&](const RunReport& report) {
      answer.explanation.push_back("  " + describe(report, distances, sources));
    };
  }
  const Findings findings = search(std::move(problem));
  answer.steps = findings.steps;
  if (knowledge == Knowledge::kSource && !findings.solutions.empty()) {
    set_ups.note(findings.solutions.front().test);
  }
  answer.consulted = guide.consulted();
  const bool saw_stale = std::ranges::any_of(answer.consulted, [&](const std::string& id) {
    return !pools.of(id).empty() && pools.of(id).front().stale;
  });
  for (const Solution& solution : findings.solutions) {
    Seed seed = to_seed(solution, answer.entries.size(), distances, speller, query.foresees);
    if (solution.is_dynamic && is_from_static_pool(solution, distances)) seed.origin = "static";
    if (saw_stale && solution.is_dynamic && !seed.checked) {
      seed.why += "; the code has changed since some were recorded";
    }
    answer.entries.push_back(
        {solution.standing, solution.script.text(), std::move(seed), solution.run->crashes()});
  }
  if (answer.entries.empty()) {
    answer.reason = used.empty() ? failure(findings, distances, sources)
                                 : "every seed that was found has been tried";
  }
  return answer;
}

// It holds whatever is recorded later, until one of its seeds has been tried.
Answer Seeder::State::from_source(const Target& target, SeedQuery query) {
  query.starts.clear();
  const RequestKey key(key_of(target), entry_of(target).scope, query);
  const auto known = source_answers.find(key);
  const auto is_tried = [&](const Answer::Entry& entry) {
    return tried_for(target).contains(entry.text);
  };
  if (known != source_answers.end() && std::ranges::none_of(known->second.entries, is_tried)) {
    return known->second;
  }
  return source_answers[key] = search_with(Knowledge::kSource, target, query);
}

bool Seeder::State::has_recorded(const Target& target,
                                 const std::set<std::string>& consulted) const {
  const cfg::ModuleGraphs& graphs = target.file->graphs;
  const auto was_taken = [&](const std::string& id) {
    return recorded.taken(id, true) || recorded.taken(id, false);
  };
  return std::ranges::any_of(consulted, was_taken) ||
         std::ranges::any_of(graphs.graph(target.scope()).branches(), [&](cfg::BranchIndex index) {
           return !recorded.of(graphs.branches[index].id).empty();
         });
}

// A recorded value can mislead a search. So one search never sees any, a second one does, and the
// best seeds of both are served: what runs have shown can only improve an answer.
SeedReply Seeder::State::solve(const Target& target, const SeedQuery& query,
                               std::set<std::string>& consulted) {
  Answer informed;
  if (!query.starts.empty()) informed = search_with(Knowledge::kRecorded, target, query);
  const Answer plain = informed.is_complete(query.k) ? Answer() : from_source(target, query);
  if (query.is_example && !plain.entries.empty() &&
      plain.entries.front().standing <= Standing::kPredicted) {
    consulted = plain.consulted;
    return best_of_both(informed, plain, query.k);
  }
  if (query.starts.empty() && !plain.is_complete(query.k) &&
      has_recorded(target, plain.consulted)) {
    informed = search_with(Knowledge::kRecorded, target, query);
  }
  // Where both have only made-up objects, or nothing sure, those of a real run may do better.
  const auto is_sound = [](const Answer& answer) {
    return answer.is_complete(1) && !has_stand_in(answer.entries.front());
  };
  if (query.starts.empty() && !is_sound(plain) && !is_sound(informed)) {
    informed.put_first(search_with(Knowledge::kRecordedObjects, target, query));
  }
  // A module's globals are patched only where nothing else is known to work.
  const auto suffices = [](const Answer& answer) {
    return !answer.entries.empty() && (answer.entries.front().standing == Standing::kChecked ||
                                       answer.entries.front().seed.origin == "dynamic");
  };
  if (query.arranges && !suffices(plain) && !suffices(informed)) {
    SeedQuery brief = query;
    brief.starts.clear();
    brief.steps = std::min(query.steps, capacity::kSolverSteps / kSettingsShare);
    Answer patched = search_with(Knowledge::kSettings, target, brief);
    // Its unchecked seeds must say more than those without a patch.
    std::erase_if(patched.entries, [&](const Answer::Entry& entry) {
      return !plain.entries.empty() && entry.standing >= plain.entries.front().standing;
    });
    informed.put_first(std::move(patched));
  }
  consulted = informed.consulted;
  consulted.insert(plain.consulted.begin(), plain.consulted.end());
  SeedReply reply = best_of_both(informed, plain, query.k);
  // What the surroundings really held is worth a seed too, though nothing vouches for it.
  if (query.k > 1 && !reply.seeds.empty() && !reply.seeds.front().surroundings.empty() &&
      has_recorded(target, consulted)) {
    SeedQuery as_found = query;
    as_found.arranges = false;
    as_found.k = 1;
    Answer real = search_with(Knowledge::kRecorded, target, as_found);
    consulted.merge(real.consulted);
    add_recorded_seed(reply, std::move(real), query.k);
  }
  return reply;
}

Seeder::Seeder(SourceSet& sources, const pools::DynamicPools& recorded)
    : state_(std::make_unique<State>(sources, recorded)) {}

Seeder::~Seeder() = default;

SeedReply Seeder::serve(const Target& target, const SeedQuery& query) {
  State& state = *state_;
  if (state.replies.size() >= kRememberedReplies || state.start_bytes > kRememberedStartBytes) {
    state.replies.clear();
    state.source_answers.clear();
    state.start_bytes = 0;
  }

  State::Reply& known = state.replies[{key_of(target), entry_of(target).scope, query}];
  if (known.version == 0) {
    for (const std::string& start : query.starts)
      state.start_bytes += sizeof(std::string) + start.size();
    // The global pool holds what was recorded anywhere in the file.
    if (query.global) known.consulted = branch_ids(*target.file);
  }
  if (known.version != state.version(target, known)) {
    known.reply =
        query.global ? state.draw(target, query) : state.solve(target, query, known.consulted);
    known.version = state.version(target, known);
  }
  return known.reply;
}

void Seeder::tried(const Target& target, const Seed& seed) {
  state_->tried[{target.file->path, target.decision, target.branch, target.outcome}].insert(
      Script::text_of(seed.setup, seed.call));
}

const Seeder::Tried& Seeder::tried() const { return state_->tried; }

void Seeder::take_over(Tried tried) { state_->tried = std::move(tried); }

void Seeder::forget_recorded() {
  state_->replies.clear();
  state_->start_bytes = 0;
  state_->known_cases.clear();
  state_->runs.clear();
}

std::vector<std::string> Seeder::entries(const Target& target) {
  const GoalDistances distances(target, {target.file});
  std::vector<std::string> names;
  for (const ir::Scope* scope : distances.scopes()) {
    const bool is_named = scope->type == ir::Scope::Type::kFunction &&
                          scope->parent->type != ir::Scope::Type::kFunction;
    if (is_named && std::ranges::find(names, scope->qualified) == names.end()) {
      names.push_back(scope->qualified);
    }
  }
  return names;
}

std::vector<Value> Seeder::global_pool(const SourceFile& file) {
  std::vector<Value> values;
  for (pools::Constant& constant :
       pools::global_pool(state_->program, file.source, file.graphs, state_->recorded)) {
    values.push_back(std::move(constant.value));
  }
  return values;
}

std::vector<Value> Seeder::static_pool(const SourceFile& file, cfg::BranchIndex branch) {
  return state_->static_pools_of(file).of(file.graphs.branches[branch]);
}

}  // namespace branchseed
