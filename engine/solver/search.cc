#include "engine/solver/search.h"

#include <algorithm>
#include <bit>
#include <map>
#include <queue>
#include <unordered_map>
#include <unordered_set>

#include "engine/solver/inverter.h"
#include "engine/solver/moves.h"
#include "engine/solver/probing.h"
#include "engine/solver/shrinking.h"
#include "extractor/capacity.h"

namespace branchseed::solver {
namespace {

using evaluator::Event;

// Priorities are in branches of distance from the goal.
constexpr double kUnreached = 30;  // The level of a run that never came within sight of the goal.
constexpr double kPerStaleRun = 1.0;  // For each edit in a row that showed nothing new.
constexpr double kSeenBefore = 1.5;   // For a detour that some run has made already.
constexpr double kCarriedCost = 0.3;  // The share of an edit's cost that its successors bear.
constexpr double kPerGuess = 0.5;     // For an unknown condition on the way.
constexpr double kAlternative = 0.8;  // For another way to do what has been done.
constexpr double kHopeless = 10;      // Beyond the nearest run.
constexpr std::size_t kRunsBeforeWitnesses = 16;
constexpr std::size_t kWitnesses = 4;
constexpr std::size_t kCreditedDetours = 3;
constexpr std::size_t kRunsPerFurtherSeed = 8;
constexpr std::size_t kPatience = 120;  // Runs without anything new.
constexpr std::size_t kProvokedTerms = 40;

// A case that has been run.
struct Candidate {
  Case test;
  std::shared_ptr<Run> run;
  double level = 0;
  int stale = 0;
  double cost = 0;
  bool is_dynamic = false;
  bool is_aimed = false;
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

std::size_t mixed(std::size_t code, std::size_t more) {
  return (code ^ more) * 0x9E3779B97F4A7C15 + (code >> 29);
}

std::size_t edge_of(const Event& event, bool outcome) {
  std::size_t code =
      mixed(mixed(std::hash<const void*>{}(event.place.scope), event.place.site), event.detail);
  if (event.type == Event::Type::kFault) {
    code = mixed(code,
                 std::hash<std::string>{}(event.error.type == "AttributeError" ? event.error.message
                                                                               : event.error.type));
    if (event.condition.origin != nullptr)
      code = mixed(code, std::hash<std::string_view>{}(event.condition.origin->primitive));
  }
  return mixed(mixed(code, event.guessed ? 1 : 0),
               2 * static_cast<std::size_t>(event.type) + (outcome ? 1 : 0));
}

bool is_plain(const Solution& solution) {
  return solution.script.imports.empty() && solution.script.setup.empty();
}

class Search {
 public:
  explicit Search(Problem problem) : problem_(std::move(problem)) {}

  Findings run() {
    for (const Beginning& beginning : problem_.beginnings) begin(beginning);
    bool consulted = false;
    while (!is_over()) {
      const bool is_stuck = queue_.empty() || queue_.top().priority > nearest_ + kHopeless;
      if (!consulted && checked_ == 0 && (is_stuck || findings_.runs >= kRunsBeforeWitnesses)) {
        consulted = true;
        for (Case& test : problem_.witnesses.nearest(problem_.compass, kWitnesses))
          begin({std::move(test)});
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
    rank();
    return std::move(findings_);
  }

 private:
  bool is_over() const {
    if (findings_.runs >= capacity::kSolverRuns || steps_ >= capacity::kSolverSteps) return true;
    if (findings_.solutions.empty()) return findings_.runs - last_news_ >= kPatience;
    const std::size_t since = findings_.runs - first_solution_;
    if (checked_ >= problem_.wanted && (has_own_choice_ || since >= 2)) return true;
    return since >= kRunsPerFurtherSeed *
                        (problem_.wanted + (best_standing_ <= Standing::kPredicted ? 1 : 5));
  }

  void begin(const Beginning& beginning) {
    Candidate candidate{beginning.test};
    candidate.level = 2 * kUnreached;
    candidate.cost = beginning.cost;
    candidate.is_dynamic = beginning.is_dynamic;
    evaluate(std::move(candidate), Edit(), beginning.observed_as, false);
  }

  void try_edit(const Work& work) {
    const Candidate& parent = *work.from;
    Candidate child = parent;
    child.test = edited(parent.test, *parent.run, *work.edit);
    child.level = parent.level + 1;
    child.stale = parent.stale + 1;
    child.cost = parent.cost + kCarriedCost * (work.move.penalty + work.edit->cost) + 0.02;
    const Event& event = parent.run->trace.events[work.move.event];
    const bool is_own = work.move.type != Move::Type::kMend &&
                        work.move.type != Move::Type::kPrepare &&
                        problem_.compass.is_goal(event.place, work.move.outcome);
    child.is_aimed |= is_own;
    if (work.move.type == Move::Type::kFlip && !work.move.is_direct) {
      if (child.detours.size() == kCreditedDetours) child.detours.erase(child.detours.begin());
      child.detours.push_back(edge_of(event, work.move.outcome));
    }
    const std::size_t news = last_news_;
    const std::size_t solutions = findings_.solutions.size();
    evaluate(std::move(child), *work.edit, "", is_own);
    // Each way to a solution is wanted, but one way to anywhere else will do for now.
    if (work.has_worked != nullptr && last_news_ != news &&
        findings_.solutions.size() == solutions && !is_own)
      *work.has_worked = true;
  }

  // `is_own`: the edit came from the goal's own condition.
  void evaluate(Candidate candidate, const Edit& edit, std::string_view observed_as, bool is_own) {
    std::optional<Script> script = problem_.speller.script(candidate.test);
    if (!script) return;
    const std::string text = script->text();
    steps_ += text.size() / 2;
    if (!seen_.insert(text).second) return adopt(text, edit, is_own);
    candidate.run = std::make_shared<Run>();
    Run& run = *candidate.run;
    problem_.navigator.begin(run.trace, observed_as, edit.predictions);
    run_case(problem_.makers.program(), candidate.test, problem_.navigator, false, run);
    ++findings_.runs;
    steps_ += run.steps;
    for (const Value& recipe : run.built) problem_.makers.remember(recipe);
    problem_.witnesses.note(candidate.test, run, text.size());

    Assessment assessment = assess(problem_.compass, run);
    const double level =
        assessment.level == kFar
            ? kUnreached
            : std::min(assessment.level + kPerGuess * static_cast<double>(std::min<std::size_t>(
                                                          assessment.guesses, 3)),
                       kUnreached - 1);
    const bool is_nearer = comes_nearer(run, assessment) || level < nearest_;
    if (is_novel(run) || is_nearer) {
      candidate.stale = 0;
      last_news_ = findings_.runs;
    }
    if (is_nearer) {
      candidate.cost *= kCarriedCost;
      // What narrowed a gap, such as one more round of a loop, may well do so again.
      if (level >= nearest_) productive_.insert(candidate.detours.begin(), candidate.detours.end());
      candidate.detours.clear();
    }
    if (level <= nearest_) note_obstacle(run, assessment, level < nearest_);
    nearest_ = std::min(nearest_, level);
    candidate.level = std::min(candidate.level, level);
    if (assessment.hit && !problem_.tried.contains(text)) {
      candidate.is_dynamic |= problem_.navigator.first_assumption() <= *assessment.hit;
      accept(candidate, std::move(*script), assessment, is_own ? edit : Edit());
    }
    const auto shared = std::make_shared<const Candidate>(std::move(candidate));
    const double base = shared->level + kPerStaleRun * shared->stale + shared->cost;
    for (Move& move : assessment.moves) {
      const bool is_detour =
          !move.is_direct && move.type != Move::Type::kMend && move.type != Move::Type::kPrepare;
      const std::size_t edge = edge_of(run.trace.events[move.event], move.outcome);
      const bool is_productive = is_detour && productive_.contains(edge);
      if (is_productive) move.penalty *= kCarriedCost;
      const bool is_known = is_detour && !is_productive && edges_.contains(edge);
      queue_.push(
          {base + move.penalty + (is_known ? kSeenBefore : 0), ++order_, shared, move, nullptr});
    }
  }

  // Whether the run did something that none before it has.
  bool is_novel(const Run& run) {
    bool novel = false;
    std::unordered_map<std::size_t, unsigned> counts;
    for (const Event& event : run.trace.events) ++counts[edge_of(event, event.outcome)];
    for (const auto& [edge, count] : counts) {
      novel |= edges_.insert(edge).second;
      // A loop that goes round once more is news only for the first few rounds.
      novel |= count > 1 && count <= 4 && edges_.insert(mixed(edge, count)).second;
    }
    return novel;
  }

  // Whether a condition in the way was missed by less than ever.
  bool comes_nearer(const Run& run, const Assessment& assessment) {
    bool nearer = false;
    for (const Move& move : assessment.moves) {
      const Event& event = run.trace.events[move.event];
      if (move.is_direct && event.gap > 0) nearer |= narrows(event);
    }
    for (const Event& event : run.trace.events) {
      const bool is_miss = event.type == Event::Type::kBranch && event.gap > 0 &&
                           problem_.compass.after(event.place, !event.outcome) == assessment.level;
      if (is_miss && assessment.level != kFar) nearer |= narrows(event);
    }
    return nearer;
  }

  bool narrows(const Event& event) {
    const auto [entry, is_new] = gaps_.try_emplace(edge_of(event, event.outcome), event.gap);
    if (is_new || event.gap >= entry->second) return false;
    entry->second = event.gap;
    return true;
  }

  void note_obstacle(const Run& run, const Assessment& assessment, bool is_nearer) {
    if (!is_nearer && findings_.obstacle) return;
    for (const Event& event : run.trace.events) {
      const bool turns =
          event.type != Event::Type::kEnter && event.type != Event::Type::kChoice &&
          (event.type == Event::Type::kFault
               ? run.ending == Run::Ending::kRaised
               : assessment.level != kFar &&
                     problem_.compass.after(event.place, !event.outcome) == assessment.level);
      if (!turns) continue;
      findings_.obstacle = event;
      findings_.obstacle->condition = {};
      if (event.type != Event::Type::kFault) return;
    }
  }

  void accept(const Candidate& candidate, Script script, const Assessment& assessment,
              const Edit& own) {
    const std::size_t hit = *assessment.hit;
    const Event& event = candidate.run->trace.events[hit];
    Solution solution{candidate.test, std::move(script), candidate.run, hit};
    if (event.guessed) {
      solution.standing = candidate.is_aimed ? Standing::kAimed : Standing::kReached;
    } else if (candidate.run->ending == Run::Ending::kHalted || assessment.guesses > 0) {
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
      best_standing_ = solution.standing;
    }
    checked_ += solution.standing == Standing::kChecked ? 1 : 0;
    has_own_choice_ |= !own.kind.empty();
    findings_.solutions.push_back(std::move(solution));
  }

  // The goal's rule has chosen a case that was found by chance before.
  void adopt(const std::string& text, const Edit& edit, bool is_own) {
    for (Solution& solution : findings_.solutions) {
      if (!is_own || edit.kind.empty() || !solution.kind.empty() || solution.script.text() != text)
        continue;
      solution.kind = edit.kind;
      solution.operand = edit.operand;
      solution.cost = edit.cost;
      has_own_choice_ = true;
    }
  }

  std::vector<Value> caught_by(const Event& event) {
    const cfg::ModuleGraphs& graphs =
        problem_.navigator.sources().file_of(*event.place.source).graphs;
    const ir::Handler& handler = *graphs.branches[*graphs.branch_at(event.place.site)].handler;
    evaluator::Program& program = problem_.makers.program();
    if (handler.type == nullptr) return {program.external("Exception")};
    evaluator::Module& module = program.load(*event.place.source);
    const auto* several = handler.type->as<ir::Display>();
    std::vector<Value> types;
    for (const ir::Expr* expr : several != nullptr ? several->items : ir::Exprs{handler.type}) {
      const Value type = program.resolve(module, *expr);
      for (const Value& each : type.is(Kind::kTuple) ? type.items() : std::vector{type})
        types.push_back(each);
    }
    return types;
  }

  Edits provocations(Inverter& inverter, const Run& run, const Event& event) {
    Edits edits;
    const std::vector<Value> types = caught_by(event);
    const std::size_t end =
        std::min<std::size_t>(event.last_term, event.first_term + kProvokedTerms);
    for (std::size_t i = event.first_term; i < end; ++i)
      offer(edits, inverter.provoke(run.trace.terms[i], types));
    for (Edit& edit : edits) edit.kind = "raising";
    return edits;
  }

  void expand(const Work& work) {
    const Run& run = *work.from->run;
    const Event& event = run.trace.events[work.move.event];
    Inverter inverter(problem_.makers, work.from->test, run);
    Edits edits;
    try {
      switch (work.move.type) {
        case Move::Type::kFlip:
          edits = inverter.flip(event.condition, work.move.outcome);
          break;
        case Move::Type::kProbe:
          edits = probe(run, work.move.event, work.move.outcome, steps_);
          break;
        case Move::Type::kMend:
          edits = inverter.mend(event);
          break;
        case Move::Type::kPrepare:
          edits = inverter.prepare();
          break;
        case Move::Type::kProvoke:
          edits = provocations(inverter, run, event);
          break;
      }
    } catch (const Raised&) {
      return;  // A value on the way cannot be hashed or compared.
    } catch (const Unsupported&) {
      return;
    }
    constexpr std::size_t kStepsPerInversion = 20;
    steps_ += kStepsPerInversion * (inverter.work() + 1);
    const auto has_worked =
        work.move.type == Move::Type::kFlip ? std::make_shared<bool>(false) : nullptr;
    for (Edit& edit : edits) {
      const double priority = work.priority + edit.cost;
      queue_.push({priority, ++order_, work.from, work.move,
                   std::make_shared<const Edit>(std::move(edit)), has_worked});
    }
  }

  void rank() {
    std::vector<Solution>& all = findings_.solutions;
    const auto key = [](const Solution& solution) {
      const Run& run = *solution.run;
      // A case that fails right after the branch is of less use than one that goes on.
      const bool stumbles =
          run.ending == Run::Ending::kRaised && run.trace.events.back().type == Event::Type::kFault;
      return std::pair(solution.standing, solution.cost + (stumbles ? 0.5 : 0) +
                                              (run.ending == Run::Ending::kHalted ? 4 : 0) +
                                              (solution.hit < run.call_event ? 2 : 0) +
                                              (is_plain(solution) ? 0 : 2));
    };
    std::ranges::stable_sort(all, {}, key);
    std::vector<Solution> kept;
    std::set<std::string> texts;
    for (Solution& solution : all) {
      if (kept.size() == problem_.wanted) break;
      // Inputs that only get there add nothing beside ones that are aimed.
      if (solution.standing == Standing::kReached && !kept.empty()) break;
      if (!confirm(problem_, solution)) continue;
      // Whoever reads only a seed's inputs cannot use one that needs more. It is served once the
      // plain ones have been tried.
      if (!kept.empty() && is_plain(kept.front()) && !is_plain(solution)) continue;
      const std::string text = solution.script.text();
      if (!problem_.tried.contains(text) && texts.insert(text).second)
        kept.push_back(std::move(solution));
    }
    std::ranges::stable_sort(kept, {}, &Solution::standing);
    all = std::move(kept);
  }

  Problem problem_;
  Findings findings_;
  std::priority_queue<Work> queue_;
  std::unordered_set<std::string> seen_;
  std::unordered_set<std::size_t> edges_;
  std::unordered_set<std::size_t> productive_;
  std::unordered_map<std::size_t, double> gaps_;
  double nearest_ = 2 * kUnreached;
  std::size_t order_ = 0;
  std::size_t last_news_ = 0;
  std::size_t steps_ = 0;
  std::size_t checked_ = 0;
  std::size_t first_solution_ = 0;  // Of the best standing so far.
  Standing best_standing_ = Standing::kReached;
  bool has_own_choice_ = false;
};

}  // namespace

Findings search(Problem problem) { return Search(std::move(problem)).run(); }

}  // namespace branchseed::solver
