// Which requests must come before another, and the requests that crash.
#include <algorithm>

#include "features/web/planner.h"
#include "value/capacity.h"

namespace branchseed::web {
namespace {

using solver::Case;

constexpr std::size_t kProducers = 6;
constexpr std::size_t kFullVariants = 2;

Case followed_by(Case test, const Value& call) {
  test.statements.push_back(call);
  return test;
}

}  // namespace

CrashSearch Planner::crash_search(std::size_t operation) {
  return {site_->program(), *plans_[operation].endpoint.route().home,
          [this](const Case& test) { return run(test, nullptr, World::kNew); },
          [this](const Case& test) { return repaired(test); }};
}

// A full one, since only a field that is there leads a later condition back to its request.
bool Planner::find_served(std::size_t operation) {
  Plan& plan = plans_[operation];
  if (plan.served) return false;
  for (const std::optional<std::size_t> variant : {std::optional<std::size_t>(0), {}}) {
    std::vector<Case> starts = prepared_starts(operation, variant);
    starts.insert(starts.begin(), {{Value(), plan.endpoint.call(plan.endpoint.sample(variant))}});
    plan.served = crash_search(operation).served(starts);
    if (plan.served) return true;
  }
  return false;
}

void Planner::find_crashes(std::size_t operation) {
  Plan& plan = plans_[operation];
  if (std::exchange(plan.has_crashes, true)) return;
  std::vector<Case> starts;
  if (plan.served) starts.push_back(*plan.served);
  for (const std::size_t id : plan.requests) starts.push_back(requests_[id].test);
  for (std::size_t variant = 0; variant < kFullVariants; ++variant) {
    starts.push_back({{Value(), plan.endpoint.call(plan.endpoint.sample(variant))}});
  }
  std::ranges::copy(prepared_starts(operation, 0), std::back_inserter(starts));
  if (plan.served) {
    // What it relies on may have been removed meanwhile.
    for (const Case* removal : producers_for(operation, true)) {
      if (plan.served->setup_steps() == 0) break;
      starts.push_back(plan.served->with_step(removal->statements.back()));
    }
  }
  for (const Case& test : crash_search(operation).crashes(starts)) {
    Planned& planned = add(test, nullptr);
    planned.is_first_choice = true;
    for (const std::string_view part : kParts) planned.essential.push_back({Value::str(part)});
    const solver::Run again = run(test, nullptr, World::kNew);
    planned.is_checked |=
        planned.after.empty() && !again.trace.events.empty() && again.trace.events.back().certain;
  }
}

// The served requests to the operations with the most alike paths.
std::vector<const Case*> Planner::producers_for(std::size_t operation, bool removes) const {
  const Route& own = plans_[operation].endpoint.route();
  std::vector<const Plan*> plans;
  for (const Plan& plan : plans_) {
    const Route& route = plan.endpoint.route();
    const bool is_near =
        route.application == own.application || !route.is_mounted || !own.is_mounted;
    if (is_near && (removes ? route.method == "DELETE" : route.writes()) && plan.served &&
        plan.served->setup_steps() + 1 < capacity::kSetupSteps) {
      plans.push_back(&plan);
    }
  }
  std::ranges::stable_sort(plans, std::greater(), [&](const Plan* plan) {
    const Route& route = plan->endpoint.route();
    const auto shared = std::ranges::mismatch(route.path, own.path).in1 - route.path.begin();
    return std::pair(route.method == "POST", shared);
  });
  std::vector<const Case*> producers;
  for (std::size_t i = 0; i < std::min(plans.size(), kProducers); ++i) {
    producers.push_back(&*plans[i]->served);
  }
  return producers;
}

// A sample request after each producer, and after all of those that need no other.
std::vector<Case> Planner::prepared_starts(std::size_t operation,
                                           std::optional<std::size_t> variant) {
  Plan& plan = plans_[operation];
  const Value own = plan.endpoint.call(plan.endpoint.sample(variant));
  std::vector<Case> starts;
  if (plan.served && plan.served->setup_steps() > 0) {
    starts.push_back(*plan.served);
    starts.back().statements.back() = own;
  }
  Case after_all{{Value(), own}};
  for (const Case* producer : producers_for(operation, false)) {
    starts.push_back(followed_by(*producer, own));
    if (producer->setup_steps() == 0) after_all = after_all.with_step(producer->statements.back());
  }
  if (after_all.setup_steps() > 1) starts.push_back(std::move(after_all));
  return starts;
}

// Such as a name that must be unique: the request fails the second time, unless they differ.
std::vector<Field> Planner::unrepeatable_fields(const Case& test) {
  const Value& call = test.statements.back();
  const auto fails_again = [&](const std::vector<Field>& changed) {
    Value request = Endpoint::request_of(call);
    for (const Field& field : changed) request = with_number(request, field, 1);
    const Case twice = repaired(followed_by(test, Endpoint::with_request(call, request)));
    return status_of(run(twice, nullptr, World::kNew)) >= 400;
  };
  if (!fails_again({})) return {};
  std::vector<Field> all = fields_in(Endpoint::request_of(call));
  std::erase_if(all, [&](const Field& field) {
    return field.front().text() == U"path" ||
           !value_at(Endpoint::request_of(call), field)->is(Kind::kStr);
  });
  for (const Field& first : all) {
    if (!fails_again({first})) return {first};
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (std::size_t k = 0; k < i; ++k) {
      if (!fails_again({all[k], all[i]})) return {all[k], all[i]};
    }
  }
  return {};
}

}  // namespace branchseed::web
