#include "features/web/crashes.h"

#include <set>

#include "features/web/endpoint.h"
#include "features/web/message.h"
#include "solver/roaming.h"

namespace branchseed::web {
namespace {

using evaluator::Event;
using solver::Case;
using solver::ending_of;
using solver::Run;

constexpr std::size_t kRunsToCrash = 1'500;  // For one operation.
constexpr std::size_t kRunsToServe = 200;
constexpr std::size_t kMembers = 16;  // Of an enumeration.
constexpr int kCrash = 500;

std::string text_of(const Case& test) {
  std::string text;
  for (const Value& call : std::span(test.statements).subspan(1)) {
    text += std::to_string(std::hash<const void*>()(call.as<solver::Recipe>()->callee.identity()));
    text += dump_json(Endpoint::request_of(call));
  }
  return text;
}

// The case with each awkward value in each field of each request. A schema's bounds turn the large
// numbers into its own.
std::vector<Case> with_awkward_values(const Case& test, const CrashSearch::Repair& repair) {
  std::vector<Case> cases;
  for (std::size_t at = test.statements.size() - 1; at > 0; --at) {
    const Value request = Endpoint::request_of(test.statements[at]);
    for (const Field& field : fields_in(request)) {
      const auto with = [&](const Value& value) {
        Case changed = test;
        changed.statements[at] =
            Endpoint::with_request(test.statements[at], with_value(request, field, value));
        return repair(changed);
      };
      const Value present = *value_at(request, field);
      for (const Value& value : solver::awkward_values(present)) cases.push_back(with(value));
      // Each value from outside an enumeration is fitted to its next member.
      std::set<std::string> members;
      while (present.is(Kind::kStr) && members.size() < kMembers) {
        cases.push_back(with(Value::str(U"?")));
        if (!members.insert(text_of(cases.back())).second) break;
      }
    }
  }
  return cases;
}

}  // namespace

int status_of(const Run& run) {
  if (run.ending == Run::Ending::kRaised) return kCrash;
  return run.result.is(Kind::kInt) ? static_cast<int>(run.result.as_int().small().value_or(0)) : 0;
}

void CrashSearch::explore(const std::vector<Case>& starts, bool provokes,
                          const std::function<bool(const Case&, const Run&)>& visit) const {
  solver::InputFactory factory(program_, home_);
  solver::Roaming how{.run = run_,
                      .identity = text_of,
                      .repair = repair_,
                      .outcome = status_of,
                      .most_runs = provokes ? kRunsToCrash : kRunsToServe};
  const auto awkward = [&](const Case& test, const Run& run) {
    std::vector<Case> cases;
    if (status_of(run) >= 400) return cases;
    // An earlier request that goes another way stores other things.
    for (const Event& event : std::span(run.trace.events).first(run.call_event)) {
      if (event.type != Event::Type::kBranch || event.condition.origin == nullptr) continue;
      for (const Case& each : solver::flipped(factory, test, run, event)) {
        cases.push_back(repair_(each));
      }
    }
    for (Case& each : with_awkward_values(test, repair_)) cases.push_back(std::move(each));
    return cases;
  };
  if (provokes) how.awkward = awkward;
  solver::roam(factory, how, starts, visit);
}

Case CrashSearch::shortened(Case test, const Run& run) const {
  for (std::size_t at = test.setup_steps(); at > 0; --at) {
    Case shorter = test;
    shorter.statements.erase(shorter.statements.begin() + static_cast<std::ptrdiff_t>(at));
    const Run again = run_(shorter);
    if (again.call_event != SIZE_MAX && status_of(again) == status_of(run) &&
        (status_of(run) != kCrash || ending_of(again) == ending_of(run))) {
      test = std::move(shorter);
    }
  }
  return test;
}

std::optional<Case> CrashSearch::served(const std::vector<Case>& starts) const {
  std::optional<Case> found;
  explore(starts, false, [&](const Case& test, const Run& run) {
    if (status_of(run) > 0 && status_of(run) < 400) found = shortened(test, run);
    return found.has_value();
  });
  return found;
}

std::vector<Case> CrashSearch::crashes(const std::vector<Case>& starts) const {
  std::vector<Case> found;
  std::set<std::size_t> endings;
  explore(starts, true, [&](const Case& test, const Run& run) {
    if (run.ending == Run::Ending::kRaised && endings.insert(ending_of(run)).second) {
      found.push_back(shortened(test, run));
    }
    return false;
  });
  return found;
}

}  // namespace branchseed::web
