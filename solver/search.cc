#include "solver/search.h"

#include <algorithm>
#include <queue>
#include <unordered_set>

#include "solver/novelty.h"
#include "solver/outside_inputs.h"
#include "solver/ranking.h"
#include "solver/set_orders.h"
#include "solver/staging.h"
#include "solver/tuning.h"
#include "solver/variation.h"

namespace branchseed::solver {
namespace {

using evaluator::Event;

constexpr std::string_view kVariation = "variation";

struct Effort {
  std::size_t runs = 0;
  std::size_t steps = 0;
};

// A case that has been run.
struct Candidate {
  Case test;
  std::shared_ptr<SharedRun> shared;
  double level = 0;
  int stale = 0;
  double cost = 0;
  bool is_dynamic = false;
  bool is_aimed = false;
  bool is_varied = false;
  bool has_crashed = false;          // An earlier form of it did, after the goal.
  std::shared_ptr<const Edit> own;   // The goal's own rule made it, and later ones only its ending.
  std::vector<std::size_t> detours;  // Its last few, since it came nearer.
};

// A move to invert, or else an edit to run.
struct Work {
  double priority = 0;
  std::size_t order = 0;
  std::shared_ptr<const Candidate> from;
  Move move;
  std::shared_ptr<const Edit> edit;
  std::shared_ptr<bool> has_worked;  // Some edit for the same move has shown something new.

  bool operator<(const Work& other) const {
    return std::tie(priority, order) > std::tie(other.priority, other.order);
  }
};

double level_of(const Assessment& assessment) {
  if (assessment.level == kFar) return kUnreached;
  const auto guesses = static_cast<double>(std::min<std::size_t>(assessment.guesses, 3));
  return std::min(assessment.level + kPerGuess * guesses, kUnreached - 1);
}

// Where on its way to that event the run ceased to be certain, as an edge_of().
std::optional<std::size_t> first_doubt(const Run& run, std::size_t hit) {
  const auto way = std::span(run.trace.events).first(hit + 1);
  const auto found = std::ranges::find(way, false, &Event::certain);
  return found != way.end() ? std::optional(edge_of(*found, found->outcome)) : std::nullopt;
}

class Search {
 public:
  explicit Search(Problem problem)
      : problem_(std::move(problem)),
        strategies_(problem_.factory, problem_.guide.sources(), problem_.static_pool) {
    if (!problem_.repair && !problem_.beginnings.empty()) {
      variation_.emplace(problem_.distances, problem_.beginnings.front().test);
    }
  }

  Findings run() {
    for (const Beginning& beginning : problem_.beginnings) begin(beginning);
    // An earlier search has most likely found the way, or most of it.
    if (problem_.learns && !is_reached_) {
      for (const Beginning& known : problem_.known_cases.nearest(problem_.distances, 1))
        begin(known);
    }
    while (!is_over()) {
      const bool is_stuck = queue_.empty() || queue_.top().priority > nearest_ + kHopeless;
      if (!has_consulted_ && !is_reached_ &&
          (is_stuck || findings_.runs >= kRunsBeforeKnownCases)) {
        consult();
        continue;
      }
      // Variation and the queue take turns, a run each.
      if ((is_stuck || findings_.runs > varied_at_) && may_vary(is_stuck)) {
        vary();
        continue;
      }
      if (is_stuck) break;
      Work work = queue_.top();
      queue_.pop();
      if (work.edit == nullptr) {
        expand(work);
      } else if (work.has_worked != nullptr && *work.has_worked) {
        work.has_worked = nullptr;
        work.priority += kAlternative;
        queue_.push(std::move(work));
      } else {
        try_edit(work);
      }
    }
    if (findings_.solutions.empty() && findings_.obstacle && problem_.learns && !is_dead_end()) {
      // With steps to spare, it has tried all that it could think of.
      const bool is_cut = findings_.steps >= problem_.most_steps;
      problem_.known_cases.waste(
          obstacle_edge(), is_cut ? findings_.steps - nearest_at_.steps : problem_.most_steps);
    }
    if (problem_.learns && doubt_ && best_standing_ > problem_.enough) {
      problem_.known_cases.note_doubt(*doubt_);
    }
    findings_.solutions = best_of(problem_, std::move(findings_.solutions));
    return std::move(findings_);
  }

 private:
  Effort now() const { return {findings_.runs, findings_.steps}; }

  bool is_out_of_patience() const {
    return findings_.steps - progress_.steps >= problem_.patience &&
           findings_.runs - progress_.runs >= kLeastPatience && (has_consulted_ || is_reached_);
  }

  void consult() {
    has_consulted_ = true;
    for (const Beginning& known : problem_.known_cases.nearest(problem_.distances, kKnownCases)) {
      begin(known);
    }
    if (!problem_.reserves || !findings_.solutions.empty()) return;
    for (const Beginning& reserve : problem_.reserves()) begin(reserve);
  }

  std::size_t obstacle_edge() const {
    return edge_of(*findings_.obstacle, findings_.obstacle->outcome);
  }

  // The goal's own condition is always worth a search.
  bool is_dead_end() const {
    return problem_.learns && has_consulted_ && findings_.obstacle && nearest_ >= 1 &&
           findings_.runs - nearest_at_.runs >= kRunsAtDeadEnd &&
           problem_.known_cases.wasted_at(obstacle_edge()) >= problem_.most_steps / 2;
  }

  bool may_vary(bool is_due) {
    return checked_ == 0 && variation_ &&
           (is_due || is_reached_ || findings_.runs >= kRunsBeforeVariation) &&
           variation_->is_promising();
  }

  void vary() {
    Candidate candidate{variation_->next()};
    candidate.level = 2 * kUnreached;
    candidate.cost = kVariedCost;
    candidate.is_varied = true;
    candidate.is_dynamic = problem_.beginnings.back().is_dynamic;
    const Effort before = now();
    evaluate(std::move(candidate), Edit(), "", false, kVariation);
    // It has an allowance of its own.
    progress_.steps = std::min(progress_.steps + findings_.steps - before.steps, findings_.steps);
    varied_at_ = findings_.runs;
  }

  bool is_over() {
    if (findings_.runs >= capacity::kSolverRuns || findings_.steps >= problem_.most_steps)
      return true;
    if (findings_.solutions.empty() && is_dead_end()) return true;
    // Other data is no remedy for code that has no model.
    if ((findings_.solutions.empty() || is_reached_ || may_hang_) && may_vary(false)) return false;
    if (is_out_of_patience()) return true;
    if (findings_.solutions.empty()) return findings_.runs - last_news_ >= kPatience;
    const std::size_t since = findings_.runs - first_solution_;
    if (sufficient_ >= problem_.wanted && (has_own_choice_ || since >= 2)) return true;
    // Further seeds mostly come from the same inversion as the first, one in each run.
    if (sufficient_ > 0 && findings_.runs - last_sufficient_ > problem_.wanted) return true;
    const std::size_t further = problem_.wanted + (best_standing_ <= Standing::kPredicted ? 1 : 5);
    return since >=
           kRunsPerFurtherSeed * further + (is_reached_ && checked_ == 0 ? kRunsToEndWell : 0);
  }

  void begin(const Beginning& beginning) {
    Candidate candidate{beginning.test};
    candidate.level = 2 * kUnreached;
    candidate.cost = beginning.cost;
    candidate.is_dynamic = beginning.is_dynamic;
    evaluate(std::move(candidate), Edit(), beginning.observed_as, false, beginning.source);
  }

  void try_edit(const Work& work) {
    const Candidate& parent = *work.from;
    Candidate child = parent;
    child.test = edited(parent.test, parent.shared->run(), *work.edit);
    if (problem_.repair) child.test = problem_.repair(child.test);
    child.level = parent.level + 1;
    child.stale = parent.stale + 1;
    child.cost = parent.cost + kCarriedCost * (work.move.penalty + work.edit->cost) + 0.02;
    const Event& event = parent.shared->run().trace.events[work.move.event];
    const bool is_own = work.move.type != Move::Type::kMend &&
                        work.move.type != Move::Type::kPrepare &&
                        problem_.distances.is_goal(event.place, work.move.outcome);
    child.is_aimed |= is_own;
    child.has_crashed |= work.move.is_after_goal;
    if (!work.move.is_after_goal) child.own = is_own ? work.edit : nullptr;
    if (work.move.type == Move::Type::kFlip && !work.move.is_direct) {
      if (child.detours.size() == kCreditedDetours) child.detours.erase(child.detours.begin());
      child.detours.push_back(edge_of(event, work.move.outcome));
    }
    const std::size_t news = last_news_;
    const std::size_t solutions = findings_.solutions.size();
    evaluate(std::move(child), *work.edit, "", is_own, strategies_.name(work.move.type));
    // Each way to a solution is wanted, but one way to anywhere else will do for now.
    if (work.has_worked != nullptr && last_news_ != news &&
        findings_.solutions.size() == solutions && !is_own) {
      *work.has_worked = true;
    }
  }

  // `is_own`: the edit came from the goal's own condition.
  void evaluate(Candidate candidate, const Edit& edit, std::string_view observed_as, bool is_own,
                std::string_view strategy) {
    std::optional<Script> script = problem_.speller.script(candidate.test);
    if (!script) return;
    const std::string text = identity_of(candidate.test, *script);
    findings_.steps += text.size() / 2;
    if (!seen_.insert(text).second) return adopt(text, edit, is_own);
    candidate.shared = problem_.runs.run(
        problem_.factory, problem_.guide, candidate.test, text,
        {.arranges = problem_.arranges, .briefing = {observed_as, edit.predictions}});
    const Run& run = candidate.shared->run();
    ++findings_.runs;
    findings_.steps += run.steps;
    for (const Value& recipe : run.built) problem_.factory.remember(recipe);
    problem_.known_cases.note(candidate.test, run, text.size(), candidate.is_dynamic);

    Assessment assessment = assess(problem_.distances, run);
    const bool is_fittest =
        variation_ && variation_->note(candidate.test, run, assessment, candidate.is_varied);
    const double level = level_of(assessment);
    const bool is_nearer =
        novelty_.comes_nearer(problem_.distances, run, assessment) || level < nearest_;
    if (novelty_.is_novel(run) || is_nearer) {
      candidate.stale = 0;
      last_news_ = findings_.runs;
    }
    if (is_nearer) {
      candidate.cost *= kCarriedCost;
      progress_ = now();
      // What narrowed a gap, such as one more round of a loop, may well do so again.
      if (level >= nearest_) productive_.insert(candidate.detours.begin(), candidate.detours.end());
      candidate.detours.clear();
    }
    if (level <= nearest_) note_obstacle(run, assessment, level < nearest_);
    if (level < nearest_) nearest_at_ = now();
    nearest_ = std::min(nearest_, level);
    candidate.level = std::min(candidate.level, level);
    std::optional<Case> served;
    if (assessment.hit || problem_.report) {
      served = without_idle_inputs(candidate.test, run);
      script->set_stage(stage_for(*served, run, problem_.speller));
    }
    if (assessment.hit && !problem_.tried.contains(script->text())) {
      candidate.is_dynamic |= candidate.shared->first_assumption() <= *assessment.hit;
      Solution found{
          std::move(*served), std::move(*script), {candidate.shared, &run}, *assessment.hit};
      found.identity = text;
      if (rests_on_set_order(found) && ordered_++ < kOrderedSolutions) {
        settle_set_orders(problem_, found, findings_.steps);
      }
      accept(candidate, std::move(found), assessment);
      const Solution& solution = findings_.solutions.back();
      if (problem_.report) problem_.report({solution.script, strategy, &solution});
    } else if (problem_.report) {
      problem_.report(
          {*script, strategy, nullptr, assessment.hit.has_value(), obstacle_of(run, assessment)});
    }
    // Most draws are nothing to build on, and would crowd out the rest.
    if (strategy == kVariation && !is_fittest && !assessment.hit) return;
    const auto from = std::make_shared<const Candidate>(std::move(candidate));
    const double base = from->level + kPerStaleRun * from->stale + from->cost;
    for (Move& move : assessment.moves) {
      const bool is_detour =
          !move.is_direct && move.type != Move::Type::kMend && move.type != Move::Type::kPrepare;
      const std::size_t edge = edge_of(run.trace.events[move.event], move.outcome);
      const bool is_productive = is_detour && productive_.contains(edge);
      if (is_productive) move.penalty *= kCarriedCost;
      const bool is_known = is_detour && !is_productive && novelty_.has_seen(edge);
      queue_.push(
          {base + move.penalty + (is_known ? kSeenBefore : 0), ++order_, from, move, nullptr});
    }
  }

  // The fork at which the run left the way, or else the last thing that it raised.
  const Event* obstacle_of(const Run& run, const Assessment& assessment) const {
    const Event* fault = nullptr;
    for (const Event& event : run.trace.events) {
      if (event.type == Event::Type::kEnter || event.type == Event::Type::kChoice) continue;
      if (event.type == Event::Type::kFault) {
        if (run.ending == Run::Ending::kRaised) fault = &event;
      } else if (assessment.level != kFar &&
                 problem_.distances.after(event.place, !event.outcome) == assessment.level) {
        return &event;
      }
    }
    return fault;
  }

  void note_obstacle(const Run& run, const Assessment& assessment, bool is_nearer) {
    const Event* event = is_nearer || !findings_.obstacle ? obstacle_of(run, assessment) : nullptr;
    if (event == nullptr) return;
    findings_.obstacle = *event;
    findings_.obstacle->condition = findings_.obstacle->operand = {};
  }

  void accept(const Candidate& candidate, Solution solution, const Assessment& assessment) {
    const Run& run = *solution.run;
    const Event& event = run.trace.events[solution.hit];
    const Edit own = candidate.own != nullptr ? *candidate.own : Edit();
    if (event.guessed) {
      solution.standing = candidate.is_aimed ? Standing::kAimed : Standing::kReached;
    } else if (run.ending == Run::Ending::kHalted || assessment.guesses > 0) {
      solution.standing = Standing::kAimed;
    } else if (!event.certain) {
      solution.standing = Standing::kPredicted;
    }
    solution.is_dynamic = candidate.is_dynamic;
    solution.kind = own.kind;
    solution.operand = own.operand;
    solution.cost = own.kind.empty() ? candidate.cost + 1 : own.cost;
    if (findings_.solutions.empty() || solution.standing < best_standing_) {
      first_solution_ = findings_.runs;
      progress_ = now();
      best_standing_ = solution.standing;
    }
    may_hang_ = run.ending == Run::Ending::kHalted && (may_hang_ || findings_.solutions.empty());
    is_reached_ |= solution.standing == Standing::kChecked;
    // To lose sight of a crash is not to be rid of it.
    const bool may_crash = candidate.has_crashed && event.certain && !run.is_certain;
    if (may_crash) solution.cost += kMayStillCrash;
    const std::optional<std::size_t> doubt = first_doubt(run, solution.hit);
    if (solution.standing == best_standing_) doubt_ = doubt;
    const bool is_as_good_as_can_be = problem_.learns && solution.standing < Standing::kReached &&
                                      doubt &&
                                      problem_.known_cases.doubts_at(*doubt) >= kSearchesPerDoubt;
    if (!run.crashes() && !may_crash) {
      if (solution.standing <= problem_.enough || is_as_good_as_can_be) {
        ++sufficient_;
        last_sufficient_ = findings_.runs;
      }
      checked_ += solution.standing == Standing::kChecked ? 1 : 0;
      has_own_choice_ |= !own.kind.empty();
    }
    findings_.solutions.push_back(std::move(solution));
  }

  // The goal's rule has chosen a case that was found by chance before.
  void adopt(const std::string& text, const Edit& edit, bool is_own) {
    for (Solution& solution : findings_.solutions) {
      if (!is_own || edit.kind.empty() || !solution.kind.empty() || solution.identity != text) {
        continue;
      }
      solution.kind = edit.kind;
      solution.operand = edit.operand;
      solution.cost = edit.cost;
      has_own_choice_ = true;
    }
  }

  void expand(const Work& work) {
    const SharedRun::Proposals& edits =
        work.from->shared->proposals(strategies_, work.move, findings_.steps);
    const auto has_worked =
        work.move.type == Move::Type::kFlip ? std::make_shared<bool>(false) : nullptr;
    for (const std::shared_ptr<const Edit>& edit : edits) {
      queue_.push({work.priority + edit->cost, ++order_, work.from, work.move, edit, has_worked});
    }
  }

  Problem problem_;
  Strategies strategies_;
  Findings findings_;
  std::priority_queue<Work> queue_;
  std::unordered_set<std::string> seen_;
  Novelty novelty_;
  std::optional<Variation> variation_;
  std::size_t varied_at_ = 0;
  std::size_t ordered_ = 0;
  bool may_hang_ = false;       // Every solution so far does.
  bool has_consulted_ = false;  // The known cases.
  Effort nearest_at_;           // When `nearest_` was reached.
  Effort progress_;  // When a run last came nearer in any way, or gave a better solution.
  std::unordered_set<std::size_t> productive_;
  double nearest_ = 2 * kUnreached;
  std::size_t order_ = 0;
  std::size_t last_news_ = 0;
  std::size_t checked_ = 0;           // Solutions that are, and that do not crash.
  std::size_t sufficient_ = 0;        // Those, and the others that leave nothing to search for.
  std::size_t last_sufficient_ = 0;   // The run that gave the latest of them.
  std::optional<std::size_t> doubt_;  // Of the latest solution of the best standing.
  bool is_reached_ = false;           // There is a checked one, however it ends.
  std::size_t first_solution_ = 0;    // Of the best standing so far.
  Standing best_standing_ = Standing::kReached;
  bool has_own_choice_ = false;
};

}  // namespace

Findings search(Problem problem) { return Search(std::move(problem)).run(); }

}  // namespace branchseed::solver
