#include "features/web/crashes.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "features/web/endpoint.h"
#include "features/web/message.h"
#include "solver/inverter.h"
#include "solver/novelty.h"

namespace branchseed::web {
namespace {

using evaluator::Event;
using solver::Case;
using solver::Run;

constexpr std::size_t kRunsToCrash = 1'500;  // For one operation.
constexpr std::size_t kRunsToServe = 200;
constexpr std::size_t kEditsPerMove = 3;
constexpr std::size_t kTriesPerFork = 2;
constexpr std::size_t kProvokedTerms = 300;  // The last of a run.
constexpr std::size_t kMembers = 16;         // Of an enumeration.
constexpr int kCrash = 500;

std::span<const Event> own_events(const Run& run) {
  return std::span(run.trace.events).subspan(std::min(run.call_event, run.trace.events.size()));
}

// Tells apart the places where runs end.
std::size_t ending_of(const Run& run) {
  const std::span<const Event> events = own_events(run);
  if (events.empty()) return 0;
  Event last = events.back();
  last.error.message.clear();  // It may quote the request.
  return solver::edge_of(last, last.outcome);
}

// The last of the project's own branches, or else of its functions.
std::size_t region_of(const Run& run) {
  std::size_t region = 0;
  for (const Event& event : own_events(run)) {
    if (event.type == Event::Type::kBranch || event.type == Event::Type::kEnter) {
      region = solver::edge_of(event, event.outcome);
    }
  }
  return region;
}

std::string text_of(const Case& test) {
  std::string text;
  for (const Value& call : std::span(test.statements).subspan(1)) {
    text += std::to_string(std::hash<const void*>()(call.as<solver::Recipe>()->callee.identity()));
    text += dump_json(Endpoint::request_of(call));
  }
  return text;
}

// A schema's bounds turn the large numbers into its own.
std::vector<Value> awkward_values(const Value& value) {
  std::vector<Value> values{Value::none()};
  if (value.is(Kind::kBool)) {
    values.push_back(Value::boolean(!value.as_bool()));
  } else if (value.is_number()) {
    for (const int number : {0, -1, 2, 1'000'000}) values.push_back(Value::integer(number));
  } else if (value.is(Kind::kList)) {
    values.push_back(Value::list({}));
  } else if (value.is(Kind::kStr)) {
    const Text& text = value.text();
    const bool is_date = text.size() >= 10 && text[4] == '-' && text[7] == '-';
    for (const Text day : {U"2028-02-29", U"2030-01-31", U"2030-12-31", U"9999-12-31"}) {
      if (is_date) values.push_back(Value::str(day + text.substr(10)));
    }
    const Text stem = text.substr(0, text.size() - 1);
    for (const Text& other : {Text(), text + U'x', stem + U'x', stem, text + U" x"}) {
      if (!is_date) values.push_back(Value::str(other));
    }
  }
  return values;
}

// The case with each awkward value in each field of each request.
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
      for (const Value& value : awkward_values(present)) cases.push_back(with(value));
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
  std::vector<Value> exceptions;
  for (const char* name : {"ValueError", "LookupError", "ArithmeticError", "AttributeError"}) {
    exceptions.push_back(program_.external(name));
  }
  // What goes further comes before what may go wrong.
  std::deque<Case> onward(starts.begin(), starts.end());
  std::deque<Case> awkward;
  std::set<std::string> seen;
  std::set<std::size_t> edges;
  std::set<std::pair<std::size_t, int>> regions;
  std::map<std::size_t, std::size_t> tries;
  for (std::size_t runs = 0; runs < (provokes ? kRunsToCrash : kRunsToServe);) {
    std::deque<Case>& queue = onward.empty() ? awkward : onward;
    if (queue.empty()) return;
    const Case test = std::move(queue.front());
    queue.pop_front();
    if (!seen.insert(text_of(test)).second) continue;
    const Run run = run_(test);
    ++runs;
    if (run.call_event == SIZE_MAX) continue;  // An earlier request raised.
    if (visit(test, run)) return;
    bool is_new = runs <= starts.size();
    for (const Event& event : own_events(run)) {
      is_new |= edges.insert(solver::edge_of(event, event.outcome)).second;
    }
    if (!is_new) continue;

    const auto add = [&](std::deque<Case>& to, const auto& propose) {
      solver::Inverter inverter(factory, test, run);
      const solver::Edits edits = or_default([&] { return propose(inverter); });
      for (std::size_t i = 0; i < std::min(edits.size(), kEditsPerMove); ++i) {
        to.push_back(repair_(solver::edited(test, run, edits[i])));
      }
    };
    for (const Event& event : own_events(run)) {
      const std::size_t other = solver::edge_of(event, !event.outcome);
      if (event.condition.origin == nullptr || event.guessed || edges.contains(other) ||
          ++tries[other] > kTriesPerFork) {
        continue;
      }
      add(onward, [&](solver::Inverter& inverter) {
        return event.type == Event::Type::kFault ? inverter.mend(event)
                                                 : inverter.flip(event.condition, !event.outcome);
      });
    }
    const int status = status_of(run);
    if (!provokes || !regions.emplace(region_of(run), status).second) continue;
    // An earlier request that goes another way stores other things.
    for (const Event& event : std::span(run.trace.events).first(run.call_event)) {
      if (status >= 400 || event.type != Event::Type::kBranch || event.condition.origin == nullptr)
        continue;
      add(awkward, [&](solver::Inverter& inverter) {
        return inverter.flip(event.condition, !event.outcome);
      });
    }
    const std::deque<Term>& terms = run.trace.terms;
    const std::size_t first = own_events(run).empty() ? 0 : own_events(run).front().first_term;
    for (std::size_t i = std::max(first, terms.size() - std::min(terms.size(), kProvokedTerms));
         i < terms.size(); ++i) {
      add(onward,
          [&](solver::Inverter& inverter) { return inverter.provoke(terms[i], exceptions); });
    }
    if (status >= 400) continue;
    for (Case& each : with_awkward_values(test, repair_)) awkward.push_back(std::move(each));
  }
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
