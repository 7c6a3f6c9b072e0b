#include "solver/seeder.h"

#include <algorithm>
#include <map>
#include <set>

#include "pools/global_pool.h"
#include "solver/answer.h"
#include "solver/callees.h"
#include "solver/entries.h"
#include "solver/explanation.h"
#include "solver/reader.h"

namespace branchseed {
namespace {

using namespace solver;

constexpr std::size_t kRecordedBeginnings = 8;
constexpr std::size_t kSharedCases = 2;
constexpr std::size_t kRememberedReplies = 20'000;
constexpr std::size_t kRememberedStartBytes = std::size_t{64} << 20;

using GoalKey =
    std::tuple<const SourceFile*, cfg::DecisionIndex, std::optional<cfg::BranchIndex>, bool>;

GoalKey key_of(const Target& target) {
  return {target.file, target.decision, target.branch, target.outcome};
}

const ir::Scope& scope_of(const Target& target) {
  const cfg::ModuleGraphs& graphs = target.file->graphs;
  return *graphs.branches[graphs.decisions[target.decision].branches.front()].scope;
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

struct Entry {
  const SourceFile* file;
  const ir::Scope* scope;
};

// The last definition of that name wins, as in Python. A class stands for its constructor.
const ir::Scope* find_scope(const SourceFile& file, const std::string& name, const ir::Scope& own) {
  const auto& scopes = file.source.module->scopes;
  if (own.qualified == name && own.index < scopes.size() && &scopes[own.index] == &own) return &own;
  for (const char* suffix : {"", ".__init__", ".__new__", ".__post_init__"}) {
    const auto found = std::find_if(scopes.rbegin(), scopes.rend(), [&](const ir::Scope& scope) {
      return is_function(scope) && scope.qualified == name + suffix;
    });
    if (found != scopes.rend()) return &*found;
  }
  return nullptr;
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
  const Mentions* mentions_of(const SourceFile& file) {
    return &mentions.try_emplace(&file, file).first->second;
  }

  Entry find_entry(const Target& target, const std::string& text);
  std::vector<const Mentions*> callers_of(const Target& target, const Entry& entry);
  std::uint64_t version(const Target& target, const Reply& known);
  void add_recorded(const GoalDistances& distances, std::vector<Beginning>& beginnings);
  Answer search_with(const pools::DynamicPools& pools, const Target& target,
                     const SeedQuery& query);
  Answer from_source(const Target& target, SeedQuery query);
  bool has_recorded(const Target& target, const std::set<std::string>& consulted) const;
  SeedReply solve(const Target& target, const SeedQuery& query, std::set<std::string>& consulted);
  SeedReply draw(const Target& target, const SeedQuery& query);

  SourceSet& sources;
  const pools::DynamicPools& recorded;
  const pools::DynamicPools nothing{};
  evaluator::Program program{sources, &sources.standard_library()};
  std::map<const SourceFile*, Home> homes;
  std::map<const SourceFile*, Mentions> mentions;
  std::map<const ir::Scope*, KnownCases> known_cases;       // By entry.
  std::map<const ir::Scope*, KnownCases> source_cases;      // Likewise, and owing nothing to runs.
  std::map<const ir::Scope*, std::vector<Callee>> reached;  // Likewise.
  std::map<GoalKey, std::set<std::string>> tried;
  std::map<std::pair<GoalKey, SeedQuery>, Reply> replies;
  std::map<std::pair<GoalKey, SeedQuery>, Answer> source_answers;
  std::size_t start_bytes = 0;  // In the keys of `replies`.
};

Entry Seeder::State::find_entry(const Target& target, const std::string& text) {
  const ir::Scope& own = scope_of(target);
  if (text.empty()) return {target.file, &own};
  const auto in_module = [&](std::size_t cut) -> std::optional<Entry> {
    const ModuleSource* source = sources.find(text.substr(0, cut));
    if (source == nullptr || source->module == nullptr) return std::nullopt;
    const SourceFile& file = sources.file_of(*source);
    const ir::Scope* scope = find_scope(file, text.substr(cut + 1), own);
    return scope != nullptr ? std::optional(Entry{&file, scope}) : std::nullopt;
  };
  if (const ir::Scope* scope = find_scope(*target.file, text, own)) return {target.file, scope};
  for (std::size_t cut = text.find_first_of(":."); cut != std::string::npos;
       cut = text.find_first_of(":.", cut + 1)) {
    if (const std::optional<Entry> entry = in_module(cut)) return *entry;
  }
  // A module beside the target's, by its short name.
  const std::string& name = target.file->source.name;
  const std::string package =
      target.file->source.is_package ? name + "." : name.substr(0, name.rfind('.') + 1);
  if (!package.empty() && !text.starts_with(package) &&
      text.find_first_of(":.") != std::string::npos) {
    const std::size_t cut = text.find(':') != std::string::npos ? text.find(':') : text.find('.');
    if (sources.find(package + text.substr(0, cut)) != nullptr) {
      return find_entry(target, package + text);
    }
  }
  throw UsageError("There is no function " + text + " in " + target.file->path +
                   "; name one as FUNCTION, CLASS.METHOD or PACKAGE.MODULE:FUNCTION.");
}

// The target's file, the entry's, and those on the shortest chain of calls between them.
std::vector<const Mentions*> Seeder::State::callers_of(const Target& target, const Entry& entry) {
  std::vector<const Mentions*> callers{mentions_of(*target.file)};
  if (entry.file == target.file) return callers;
  callers.push_back(mentions_of(*entry.file));
  std::vector<Callee>& all = reached[entry.scope];
  if (all.empty()) all = callees(program, sources, *entry.file, *entry.scope);
  const auto found = std::ranges::find(all, &scope_of(target), &Callee::scope);
  for (std::size_t at = found != all.end() ? found->caller : 0; at != 0; at = all[at].caller) {
    const Mentions* between = mentions_of(*all[at].file);
    if (std::ranges::count(callers, between) == 0) callers.push_back(between);
  }
  return callers;
}

// Grows with whatever could change the answer.
std::uint64_t Seeder::State::version(const Target& target, const Reply& known) {
  const cfg::ModuleGraphs& graphs = target.file->graphs;
  const auto used = tried.find(key_of(target));
  std::uint64_t sum = 1 + (used != tried.end() ? used->second.size() : 0);
  for (const std::string& id : known.consulted) sum += recorded.version(id);
  for (const cfg::BranchIndex index : graphs.graph(scope_of(target)).branches()) {
    sum += recorded.version(graphs.branches[index].id);
  }
  return sum;
}

// Adds the calls that came nearest to the goal in recorded runs.
void Seeder::State::add_recorded(const GoalDistances& distances,
                                 std::vector<Beginning>& beginnings) {
  const Target& target = distances.target();
  const cfg::ModuleGraphs& graphs = target.file->graphs;
  const ir::Scope& scope = scope_of(target);
  std::vector<std::pair<std::uint32_t, const pools::Observation*>> ranked;
  for (const cfg::BranchIndex index : graphs.graph(scope).branches()) {
    const evaluator::Place place{&target.file->source, &scope, graphs.branches[index].site};
    for (const pools::Observation& seen : recorded.of(graphs.branches[index].id)) {
      const std::uint32_t taken = distances.after(place, seen.outcome);
      const std::uint32_t nearest = std::min(taken, distances.after(place, !seen.outcome));
      if (nearest != kFar) ranked.emplace_back(2 * nearest + (taken == nearest ? 0 : 1), &seen);
    }
  }
  std::ranges::stable_sort(ranked, {}, &decltype(ranked)::value_type::first);
  ranked.resize(std::min(ranked.size(), kRecordedBeginnings));
  const Case base = beginnings.front().test;
  for (const auto& entry : ranked) {
    if (std::optional<Case> test = with_arguments(base, *entry.second)) {
      beginnings.push_back({std::move(*test), "", true, 0.3});
    }
  }
}

Answer Seeder::State::search_with(const pools::DynamicPools& pools, const Target& target,
                                  const SeedQuery& query) {
  const bool is_informed = &pools != &nothing;
  const Entry entry = find_entry(target, query.entry);
  const ir::Scope& own = scope_of(target);
  Home& home = home_of(*entry.file);
  const GoalDistances distances(target, callers_of(target, entry));
  if (distances.goals().empty() || distances.on_entry(own) == kFar) {
    return {{}, "the code cannot be reached from the start of its function"};
  }

  if (is_constant(distances))
    return {{}, "the condition is a constant, and never has that outcome"};

  std::vector<Beginning> beginnings;
  // A function that the entry returns is reached by calling the entry's result.
  bool is_inside = false;
  for (const ir::Scope* outer = own.parent; outer != nullptr; outer = outer->parent) {
    is_inside |= outer == entry.scope;
  }
  for (Case& test : initial_cases(home.factory, is_inside ? own : *entry.scope)) {
    beginnings.push_back(
        {std::move(test), "", false, 0.5 * static_cast<double>(beginnings.size())});
  }
  if (is_informed && !beginnings.empty() && entry.scope == &own)
    add_recorded(distances, beginnings);
  if (is_informed && query.starts.empty()) {
    for (Case& test : source_cases[entry.scope].nearest(distances, kSharedCases)) {
      beginnings.push_back({std::move(test), "", false, 0.6});
    }
  }
  for (const std::string& start : query.starts) {
    if (std::optional<Case> test = read_case(home.factory, start)) {
      beginnings.push_back({std::move(*test), start, false, 0.2});
    }
  }
  if (beginnings.empty()) {
    return {
        {},
        is_function(*entry.scope)
            ? entry.scope->qualified + " cannot be called from outside; name a caller as the entry"
            : "the branch runs when its module is imported, so it has no inputs"};
  }
  RecordedGuide guide(sources, pools, distances);
  Speller& speller = entry.file == target.file ? home.speller : home.importing_speller;
  // A start may call anything, and its successors must not be served for this entry later on.
  KnownCases& known =
      (is_informed
           ? known_cases
           : source_cases)[query.starts.empty() ? entry.scope : &target.file->source.module->top()];
  const std::set<std::string>& used = tried[key_of(target)];
  const Findings findings = search({distances, home.factory, speller, guide, known,
                                    std::move(beginnings), query.k, used, nullptr, query.steps});
  Answer answer{.steps = findings.steps, .consulted = guide.consulted()};
  const bool saw_stale = std::ranges::any_of(answer.consulted, [&](const std::string& id) {
    return !pools.of(id).empty() && pools.of(id).front().stale;
  });
  for (const Solution& solution : findings.solutions) {
    Seed seed = to_seed(solution, answer.entries.size(), distances, speller);
    if (saw_stale && solution.is_dynamic && !seed.checked) {
      seed.why += "; the code has changed since some were recorded";
    }
    answer.entries.push_back({solution.standing, solution.script.text(), std::move(seed)});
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
  const std::pair key(key_of(target), query);
  const auto known = source_answers.find(key);
  const auto is_tried = [&](const Answer::Entry& entry) {
    return tried[key.first].contains(entry.text);
  };
  if (known != source_answers.end() && std::ranges::none_of(known->second.entries, is_tried)) {
    return known->second;
  }
  return source_answers[key] = search_with(nothing, target, query);
}

bool Seeder::State::has_recorded(const Target& target,
                                 const std::set<std::string>& consulted) const {
  const cfg::ModuleGraphs& graphs = target.file->graphs;
  const auto was_taken = [&](const std::string& id) {
    return recorded.taken(id, true) || recorded.taken(id, false);
  };
  return std::ranges::any_of(consulted, was_taken) ||
         std::ranges::any_of(graphs.graph(scope_of(target)).branches(),
                             [&](cfg::BranchIndex index) {
                               return !recorded.of(graphs.branches[index].id).empty();
                             });
}

// A recorded value can mislead a search. So one search never sees any, a second one does, and the
// best seeds of both are served: what runs have shown can only improve an answer.
SeedReply Seeder::State::solve(const Target& target, const SeedQuery& query,
                               std::set<std::string>& consulted) {
  Answer informed;
  if (!query.starts.empty()) informed = search_with(recorded, target, query);
  const Answer plain = informed.is_complete(query.k) ? Answer() : from_source(target, query);
  if (query.starts.empty() && !plain.is_complete(query.k) &&
      has_recorded(target, plain.consulted)) {
    informed = search_with(recorded, target, query);
  }
  consulted = informed.consulted;
  consulted.insert(plain.consulted.begin(), plain.consulted.end());
  return best_of_both(informed, plain, query.k);
}

// The baseline knows nothing of the branch: any constant may go to any parameter.
SeedReply Seeder::State::draw(const Target& target, const SeedQuery& query) {
  const Entry entry = find_entry(target, query.entry);
  Home& home = home_of(*entry.file);
  const std::vector<Case> cases = initial_cases(home.factory, *entry.scope);
  const cfg::ModuleGraphs& graphs = target.file->graphs;
  const std::string& id =
      graphs.branches[target.branch.value_or(graphs.decisions[target.decision].branches.front())]
          .id;
  std::vector<pools::Constant> pool =
      pools::global_pool(program, target.file->source, graphs, recorded);
  pools::shuffle(pool, id + (target.outcome ? "+" : "-"));
  const std::set<std::string>& used = tried[key_of(target)];
  SeedReply reply;
  for (std::size_t i = 0; i < pool.size() && reply.seeds.size() < query.k && !cases.empty(); ++i) {
    const std::vector<Slot>& slots = cases.front().call().slots;
    std::vector<std::uint32_t> fitting;
    for (std::uint32_t at = 0; at < slots.size(); ++at) {
      if (!slots[at].is_starred() && conforms(pool[i].value, slots[at].hint)) fitting.push_back(at);
    }
    if (fitting.empty()) continue;
    const std::uint32_t at = fitting[i % fitting.size()];
    const Case test = cases.front().with({1, at}, pool[i].value);
    std::optional<Script> script = home.speller.script(test);
    if (!script || used.contains(script->text())) continue;
    Seed seed{.value = *to_source(pool[i].value), .kind = "constant", .call = script->call};
    if (test.subject().known()) {
      seed.inputs.emplace_back("self", *home.speller.input(test.subject(), script->imports));
    }
    seed.inputs.emplace_back(slots[at].name, seed.value);
    seed.imports.assign(script->imports.begin(), script->imports.end());
    seed.origin = pool[i].is_recorded ? "dynamic" : "static";
    seed.score = 1.0 / static_cast<double>(pool.size());
    seed.why = "drawn from the module's " + std::to_string(pool.size()) + " constants";
    reply.seeds.push_back(std::move(seed));
  }
  if (reply.seeds.empty()) reply.reason = "no constant of the module is left that fits a parameter";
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

  State::Reply& known = state.replies[{key_of(target), query}];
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
  state_->tried[key_of(target)].insert(Script{{}, seed.setup, seed.call}.text());
}

void Seeder::forget_recorded() {
  state_->replies.clear();
  state_->start_bytes = 0;
  state_->known_cases.clear();
}

std::vector<std::string> Seeder::entries(const Target& target) {
  const GoalDistances distances(target, {state_->mentions_of(*target.file)});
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

std::vector<std::string> Seeder::global_pool(const SourceFile& file) {
  std::vector<std::string> sources;
  for (const pools::Constant& constant :
       pools::global_pool(state_->program, file.source, file.graphs, state_->recorded)) {
    sources.push_back(*to_source(constant.value));
  }
  return sources;
}

}  // namespace branchseed
