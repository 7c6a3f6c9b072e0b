#include "solver/roaming.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "solver/inverter.h"
#include "solver/novelty.h"

namespace branchseed::solver {
namespace {

using evaluator::Event;

constexpr std::size_t kEditsPerMove = 3;
constexpr std::size_t kTriesPerFork = 2;
constexpr std::size_t kProvokedTerms = 300;  // The last of a run.

// The last of the project's own branches, or else of its functions.
std::size_t region_of(const Run& run) {
  std::size_t region = 0;
  for (const Event& event : own_events(run)) {
    if (event.type == Event::Type::kBranch || event.type == Event::Type::kEnter) {
      region = edge_of(event, event.outcome);
    }
  }
  return region;
}

template <class Propose>
std::vector<Case> proposed(InputFactory& factory, const Case& test, const Run& run,
                           const Propose& propose) {
  Inverter inverter(factory, test, run);
  const Edits edits = or_default([&] { return propose(inverter); });
  std::vector<Case> cases;
  for (const Edit& edit : std::span(edits).first(std::min(edits.size(), kEditsPerMove))) {
    cases.push_back(edited(test, run, edit));
  }
  return cases;
}

class Roamer {
 public:
  Roamer(InputFactory& factory, const Roaming& how) : factory_(factory), how_(how) {
    for (const char* name : {"ValueError", "LookupError", "ArithmeticError", "AttributeError"}) {
      exceptions_.push_back(factory.program().external(name));
    }
  }

  std::size_t roam(const std::vector<Case>& starts,
                   const std::function<bool(const Case&, const Run&)>& visit) {
    onward_.assign(starts.begin(), starts.end());
    std::set<std::string> seen;
    std::size_t steps = 0;
    for (std::size_t runs = 0; runs < how_.most_runs && steps < how_.most_steps;) {
      std::deque<Case>& queue = onward_.empty() ? awkward_ : onward_;
      if (queue.empty()) break;
      const Case test = std::move(queue.front());
      queue.pop_front();
      if (!seen.insert(how_.identity(test)).second) continue;
      const Run run = how_.run(test);
      ++runs;
      steps += run.steps;
      if (run.call_event == SIZE_MAX) continue;  // An earlier statement raised.
      if (visit(test, run)) break;
      bool is_new = runs <= starts.size();
      for (const Event& event : own_events(run)) {
        is_new |= edges_.insert(edge_of(event, event.outcome)).second;
      }
      if (!is_new) continue;
      turn_forks(test, run);
      if (how_.awkward && regions_.emplace(region_of(run), how_.outcome(run)).second) {
        provoke(test, run);
      }
    }
    return steps;
  }

 private:
  void go_on_with(const std::vector<Case>& cases) {
    for (const Case& each : cases) onward_.push_back(how_.repair(each));
  }

  void turn_forks(const Case& test, const Run& run) {
    for (const Event& event : own_events(run)) {
      const std::size_t other = edge_of(event, !event.outcome);
      if (event.condition.origin != nullptr && !event.guessed && !edges_.contains(other) &&
          ++tries_[other] <= kTriesPerFork) {
        go_on_with(flipped(factory_, test, run, event));
      }
    }
  }

  void provoke(const Case& test, const Run& run) {
    const std::deque<Term>& terms = run.trace.terms;
    const std::size_t first = own_events(run).empty() ? 0 : own_events(run).front().first_term;
    for (std::size_t i = std::max(first, terms.size() - std::min(terms.size(), kProvokedTerms));
         i < terms.size(); ++i) {
      go_on_with(proposed(factory_, test, run, [&](Inverter& inverter) {
        return inverter.provoke(terms[i], exceptions_);
      }));
    }
    for (Case& each : how_.awkward(test, run)) awkward_.push_back(std::move(each));
  }

  InputFactory& factory_;
  const Roaming& how_;
  std::vector<Value> exceptions_;
  // What goes further comes before what may go wrong.
  std::deque<Case> onward_;
  std::deque<Case> awkward_;
  std::set<std::size_t> edges_;
  std::set<std::pair<std::size_t, int>> regions_;
  std::map<std::size_t, std::size_t> tries_;
};

}  // namespace

std::size_t roam(InputFactory& factory, const Roaming& how, const std::vector<Case>& starts,
                 const std::function<bool(const Case&, const Run&)>& visit) {
  return Roamer(factory, how).roam(starts, visit);
}

std::vector<Case> flipped(InputFactory& factory, const Case& test, const Run& run,
                          const Event& event) {
  return proposed(factory, test, run, [&](Inverter& inverter) {
    return event.type == Event::Type::kFault ? inverter.mend(event)
                                             : inverter.flip(event.condition, !event.outcome);
  });
}

std::span<const Event> own_events(const Run& run) {
  return std::span(run.trace.events).subspan(std::min(run.call_event, run.trace.events.size()));
}

std::size_t ending_of(const Run& run) {
  const std::span<const Event> events = own_events(run);
  if (events.empty()) return 0;
  Event last = events.back();
  last.error.message.clear();  // It may quote an input.
  return edge_of(last, last.outcome);
}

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

}  // namespace branchseed::solver
