#include "features/web/planner.h"

#include <algorithm>
#include <numeric>

#include "features/web/likely.h"
#include "solver/explanation.h"
#include "solver/moves.h"
#include "solver/scheduler.h"
#include "value/capacity.h"

namespace branchseed::web {
namespace {

using evaluator::Event;
using solver::Case;
using solver::Standing;

constexpr std::size_t kGoals = 600;    // Of one operation.
constexpr std::size_t kRuns = 12'000;  // For one operation.
constexpr std::size_t kPerGoal = 3;
constexpr std::size_t kVariants = 3;
constexpr int kLessons = 4;  // How often a recording may bring new requests for one goal.

Case alone(const Case& test) { return {{Value(), test.statements.back()}}; }

// Goes the likely way where there is no goal to steer by.
class Drifter final : public evaluator::Guide {
 public:
  Drifter(SourceSet& sources, const pools::DynamicPools& likely)
      : sources_(sources), likely_(likely) {}

  bool decide(const evaluator::Place& place, std::span<const Value> /*arguments*/) override {
    const cfg::ModuleGraphs& graphs = sources_.file_of(*place.source).graphs;
    const std::optional<cfg::BranchIndex> index = graphs.branch_at(place.site);
    // A loop on an unknown must end some time.
    const bool is_first = visited_.emplace(place.scope, place.site).second;
    return index && is_first && likely_.taken(graphs.branches[*index].id, true);
  }
  Value assume(const evaluator::Place& /*place*/, std::size_t /*index*/, const Value& operand,
               std::span<const Value> /*arguments*/) override {
    return operand;
  }
  Value recall(const ModuleSource& /*source*/, const ir::Expr& /*dotted*/,
               const Value& value) override {
    return value;
  }

 private:
  SourceSet& sources_;
  const pools::DynamicPools& likely_;
  std::set<std::pair<const ir::Scope*, ir::NodeId>> visited_;
};

}  // namespace

Planner::Planner(std::unique_ptr<Site> site, const pools::DynamicPools& recorded)
    : site_(std::move(site)),
      recorded_(recorded),
      state_(*site_),
      speller_(site_->program(), site_->exchange(), false) {
  for (const evaluator::Module* module : site_->program().loaded()) {
    mark_likely_outcomes(site_->sources().file_of(*module->source).graphs, likely_);
  }
  for (const Route& route : site_->routes()) plans_.push_back({Endpoint(route)});
}

void Planner::describe(std::size_t operation, const Value& schemas, const Value& given) {
  Plan& plan = plans_[operation];
  plan = {Endpoint(plan.endpoint.route())};
  plan.endpoint.describe(schemas, given);
  is_surveyed_ = false;
  std::erase_if(by_script_,
                [&](const auto& entry) { return requests_[entry.second].operation == operation; });
}

const std::vector<std::size_t>& Planner::requests(std::size_t operation, bool alone) {
  if (plans_[operation].has_crashes) return plans_[operation].requests;
  // Another operation's goals may call for requests to this one. What creates comes first.
  if (!state_.empty()) {
    std::vector<std::size_t> order(plans_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t at) {
      const Route& route = plans_[at].endpoint.route();
      return std::tuple(!route.writes(), std::ranges::count(route.path, '{'),
                        route.method != "POST");
    });
    // An operation may need what a later one creates.
    for (bool has_news = !std::exchange(is_surveyed_, true); std::exchange(has_news, false);) {
      for (const std::size_t at : order) has_news |= find_served(at);
    }
    for (const std::size_t at : order) {
      if (alone) break;
      make(at);
      find_crashes(at);
    }
  }
  make(operation);
  if (!alone) find_crashes(operation);
  return plans_[operation].requests;
}

void Planner::make(std::size_t operation) {
  Plan& plan = plans_[operation];
  if (std::exchange(plan.is_made, true)) return;
  const Route& route = plan.endpoint.route();
  const Case least{{Value(), plan.endpoint.call(plan.endpoint.sample())}};
  add(least, nullptr).is_first_choice = true;
  enter_all(plan, run(least, nullptr, World::kNew));
  enter(plan, site_->sources().file_of(*route.home->source), *route.handler);
  if (plan.served) enter_all(plan, run(*plan.served, nullptr, World::kNew));
  // The goals grow as requests get into more functions.
  work_through(plan.goals, {.work = kRuns}, [&](const Target& goal) {
    const std::size_t before = plan.runs;
    solve(operation, goal);
    return Effort{true, plan.runs - before};
  });
}

void Planner::enter_all(Plan& plan, const solver::Run& run) {
  for (std::size_t i = run.call_event; i < run.trace.events.size(); ++i) {
    const Event& event = run.trace.events[i];
    if (event.type != Event::Type::kEnter) continue;
    enter(plan, site_->sources().file_of(*event.place.source), *event.place.scope);
  }
}

void Planner::enter(Plan& plan, const SourceFile& file, const ir::Scope& scope) {
  if (!plan.scopes.insert(&scope).second) return;
  if (std::ranges::count(plan.files, &file) == 0) plan.files.push_back(&file);
  for (const Target& goal : goals_.in(file, scope)) {
    if (plan.goals.size() < kGoals) plan.goals.push_back(goal);
  }
}

void Planner::solve(std::size_t operation, const Target& target) {
  Plan& plan = plans_[operation];
  const auto start = [&](std::optional<std::size_t> variant) {
    return Case{{Value(), plan.endpoint.call(plan.endpoint.sample(variant))}};
  };
  Open goal{target};
  std::vector<Case> starts{start(std::nullopt)};
  std::optional<Standing> best = search(operation, goal, World::kNew, starts);
  // What a recording suggests may be of an earlier server, whose ids are gone.
  const bool rests_on_recording = version_of(goal.pools) != 0;
  const auto is_found = [&] { return best && *best != Standing::kReached; };
  if (rests_on_recording && best != Standing::kChecked) best.reset();
  if (!is_found() && !state_.empty()) {
    best = search(operation, goal, World::kPrepared, prepared_starts(operation, std::nullopt));
    if (!is_found())
      best = search(operation, goal, World::kPrepared, prepared_starts(operation, 0));
  }
  if (!is_found()) {
    for (std::size_t variant = 0; variant < kVariants; ++variant) starts.push_back(start(variant));
    best = search(operation, goal, World::kNew, starts);
    if (!is_found() || rests_on_recording) search(operation, goal, World::kUnknown, starts);
  }
  goal.version = version_of(goal.pools);
  if (best != Standing::kChecked) plan.open.push_back(std::move(goal));
}

void Planner::learn(std::size_t operation) {
  Plan& plan = plans_[operation];
  for (Open& goal : plan.open) {
    if (goal.lessons >= kLessons || goal.version == version_of(goal.pools)) continue;
    ++goal.lessons;
    search(operation, goal, World::kNew, {{{Value(), plan.endpoint.call(plan.endpoint.sample())}}});
    goal.version = version_of(goal.pools);
  }
}

std::uint64_t Planner::version_of(const std::set<std::string>& pools) const {
  std::uint64_t sum = 0;
  for (const std::string& id : pools) sum += recorded_.version(id);
  return sum;
}

std::size_t Planner::operation_of(const Value& call) const {
  const auto found =
      std::ranges::find(plans_, call.as<solver::Recipe>()->callee.identity(),
                        [](const Plan& plan) { return plan.endpoint.route().model.identity(); });
  return static_cast<std::size_t>(found - plans_.begin());
}

// Without the earlier requests that the goal does not need.
Case Planner::trimmed(Case test, const Target& target, World world) {
  if (test.setup_steps() == 0) return test;
  const solver::GoalDistances distances(target, plans_[operation_of(test.statements.back())].files);
  for (std::size_t at = test.setup_steps(); at > 0; --at) {
    Case shorter = test;
    shorter.statements.erase(shorter.statements.begin() + static_cast<std::ptrdiff_t>(at));
    const solver::Run again = run(shorter, &target, world);
    const std::optional<std::size_t> hit = assess(distances, again).hit;
    const bool takes_it = hit && *hit >= again.call_event && !again.trace.events[*hit].guessed;
    if (takes_it || world == World::kUnknown) test = std::move(shorter);
  }
  return test;
}

Case Planner::repaired(const Case& test) {
  Case result{{Value()}};
  for (const Value& call : std::span(test.statements).subspan(1)) {
    const std::size_t operation = operation_of(call);
    if (operation == plans_.size()) continue;
    Endpoint& endpoint = plans_[operation].endpoint;
    result.statements.push_back(endpoint.call(endpoint.fit(Endpoint::request_of(call))));
  }
  return result;
}

std::optional<Standing> Planner::search(std::size_t operation, Open& goal, World world,
                                        const std::vector<Case>& starts) {
  if (starts.empty()) return std::nullopt;
  Plan& plan = plans_[operation];
  const solver::GoalDistances distances(goal.target, plan.files);
  solver::KnownCases& known_cases = plan.known_cases[world];
  std::vector<solver::Beginning> beginnings;
  const auto begin_with = [&](const Case& test) {
    beginnings.push_back({.test = test, .cost = 0.1 * static_cast<double>(beginnings.size())});
  };
  std::ranges::for_each(starts, begin_with);
  for (const solver::Beginning& known : known_cases.nearest(distances, 2)) begin_with(known.test);
  solver::InputFactory factory(site_->program(), *plan.endpoint.route().home);
  solver::RecordedGuide guide(site_->sources(), world == World::kNew ? recorded_ : likely_,
                              distances);
  solver::SharedRuns runs;  // Not with other searches, between which the server's state changes.
  auto hidden = world == World::kUnknown ? state_.hide() : nullptr;
  const solver::Findings findings =
      solver::search({distances,
                      factory,
                      speller_,
                      guide,
                      known_cases,
                      runs,
                      std::move(beginnings),
                      kPerGoal,
                      {},
                      [&](const Case& test) { return repaired(test); }});
  hidden.reset();
  plan.runs += findings.runs;
  goal.pools.insert(guide.consulted().begin(), guide.consulted().end());

  std::optional<Standing> best;
  std::set<Text> values;
  for (const solver::Solution& solution : findings.solutions) {
    const solver::Run& run = *solution.run;
    if (solution.hit < run.call_event) continue;  // An earlier request took the goal.
    const Provenance provenance(solution.test, run);
    Hit hit{goal.target,
            provenance.fields(run.trace.events[solution.hit].first_event, solution.hit + 1),
            solver::to_seed(solution, 0, distances, speller_).kind};
    // Other ways to a goal are worth a request each only where they name other values.
    const Value request = Endpoint::request_of(solution.test.statements.back());
    const Value named =
        hit.fields.empty() ? Value() : value_at(request, hit.fields[0]).value_or(Value());
    const bool is_another =
        (named.is_text() || named.is_number()) && values.insert(repr(named)).second;
    if (best && (hit.kind != "member" || !is_another)) continue;
    Planned& planned = add(trimmed(solution.test, goal.target, world), &goal.target);
    const auto is_it = [&](const Hit& one) {
      return std::tie(one.target.file, one.target.branch, one.target.outcome) ==
             std::tie(goal.target.file, goal.target.branch, goal.target.outcome);
    };
    if (std::ranges::none_of(planned.hits, is_it)) planned.hits.push_back(std::move(hit));
    for (Field& field : provenance.fields(run.call_event, solution.hit + 1)) {
      planned.essential.push_back(std::move(field));
    }
    planned.is_checked |=
        solution.standing == Standing::kChecked && planned.after.empty() && world == World::kNew &&
        (run.ending != solver::Run::Ending::kRaised || run.trace.events.back().certain);
    if (solution.is_dynamic && planned.hits.size() == 1) {
      planned.is_dynamic = true;
      planned.status = status_of(run);
    }
    planned.is_first_choice |= !best;
    best = best.value_or(solution.standing);
    enter_all(plan, run);
    if (world == World::kUnknown && planned.hits.size() == 1) planned.status = status_of(run);
  }
  return best;
}

solver::Run Planner::run(const Case& test, const Target* target, World world,
                         std::set<std::string>* pools) {
  const auto hidden = world == World::kUnknown ? state_.hide() : nullptr;
  solver::Run run;
  if (target == nullptr) {
    Drifter drifter(site_->sources(), likely_);
    solver::run_case(site_->program(), test, drifter, false, run);
    return run;
  }
  const solver::GoalDistances distances(*target,
                                        plans_[operation_of(test.statements.back())].files);
  solver::RecordedGuide guide(site_->sources(), likely_, distances);
  guide.begin(run.trace);
  solver::run_case(site_->program(), test, guide, false, run);
  if (pools != nullptr) *pools = guide.consulted();
  return run;
}

Planned& Planner::add(const Case& test, const Target* target) {
  const std::string script = speller_.script(test).value_or(Script()).text();
  if (const auto known = by_script_.find(script); known != by_script_.end()) {
    return requests_[known->second];
  }
  Planned planned{operation_of(test.statements.back()),
                  Endpoint::request_of(test.statements.back()), test};
  if (test.setup_steps() > 0) {
    Case earlier = test;
    earlier.statements.pop_back();
    Planned& before = add(earlier, nullptr);
    if (!std::exchange(before.is_needed, true)) before.fresh = unrepeatable_fields(earlier);
    planned.after = before.after;
    planned.after.push_back(by_script_.at(speller_.script(earlier).value_or(Script()).text()));
  }
  planned.status = status_of(run(test, target, World::kNew));
  const solver::Run blind = run(alone(test), target, World::kUnknown, &planned.pools);
  planned.references = Provenance(alone(test), blind).references();
  if (planned.status >= 500) {
    // It may crash for repeating what an earlier request stored.
    for (const std::size_t id : planned.after) {
      for (const Field& field : requests_[id].fresh) {
        if (requests_[id].operation != planned.operation) continue;
        std::erase_if(planned.references,
                      [&](const Reference& one) { return name_of(one.field) == name_of(field); });
        planned.references.push_back({field, Value::none(), true});
      }
    }
  }
  by_script_[script] = requests_.size();
  plans_[planned.operation].requests.push_back(requests_.size());
  return requests_.emplace_back(std::move(planned));
}

bool Planner::still_works(const Planned& planned, const Value& request) {
  if (planned.hits.empty()) return true;
  const Plan& plan = plans_[planned.operation];
  const Target& target = planned.hits.back().target;
  const solver::GoalDistances distances(target, plan.files);
  const auto level = [&](const Value& one) {
    const Case test{{Value(), plan.endpoint.call(one)}};
    const solver::Assessment found = assess(distances, run(test, &target, World::kUnknown));
    return std::pair(!found.hit, found.level);
  };
  return level(request) <= level(planned.request);
}

}  // namespace branchseed::web
