#include "solver/moves.h"

#include <algorithm>
#include <map>
#include <span>

#include "solver/tuning.h"

namespace branchseed::solver {
namespace {

using evaluator::Event;
using Type = Event::Type;

bool is_fork(const Event& event) {
  return event.type == Type::kBranch || event.type == Type::kHandler;
}

class Planner {
 public:
  Planner(const GoalDistances& distances, const Run& run)
      : distances_(distances),
        events_(run.trace.events),
        planned_(events_.size()),
        is_endless_(run.ending == Run::Ending::kHalted),
        crashes_(run.crashes()) {}

  Assessment plan() {
    survey();
    if (result_.hit) {
      polish(*result_.hit);
      if (crashes_) finish(*result_.hit);
    } else {
      if (!nearest_ || on_track_) unblock(nearest_ ? *nearest_ + 1 : 0, 0);
      if (last_hope_) unblock(*last_hope_ + 1, kPerRank);
      redirect();
      // State may have decided it in ways that leave no trace, such as the links between objects.
      if (nearest_) {
        result_.moves.push_back({Move::Type::kPrepare, *nearest_, false, false, kBlind});
        // A run that was still on its way was stopped by the last thing that happened.
        const auto at = static_cast<std::uint32_t>(on_track_ ? events_.size() - 1 : *nearest_);
        result_.moves.push_back({Move::Type::kPool, at, !events_[at].outcome, true, kFromPool});
      }
    }
    const std::size_t arrival = result_.hit.value_or(nearest_.value_or(0));
    const auto way = std::span(events_).first(arrival);
    result_.guesses = static_cast<std::size_t>(std::ranges::count(way, true, &Event::guessed));
    // Another way may avoid the code that has no model.
    const auto doubt =
        static_cast<std::size_t>(std::ranges::find(way, false, &Event::certain) - way.begin());
    if (doubt < arrival || (result_.hit && !events_[arrival].certain)) {
      sweep(doubt - std::min(doubt, kBeforeDoubt), doubt, kIndirect / 2, kPerRank, 0);
    }
    if (!result_.hit || !events_[*result_.hit].certain || is_endless_) detour();
    return std::move(result_);
  }

 private:
  struct Turn {
    std::uint32_t event;
    std::uint32_t distance;  // After the outcome that was not taken.
  };

  // A `for` whose item does not fit its target never enters the body.
  bool fails_to_bind(std::size_t index) const {
    const Event& event = events_[index];
    return event.outcome && index + 1 < events_.size() && events_[index + 1].type == Type::kFault &&
           events_[index + 1].place.scope == event.place.scope &&
           events_[index + 1].place.site == event.place.site;
  }

  void survey() {
    for (std::uint32_t i = 0; i < events_.size(); ++i) {
      const Event& event = events_[i];
      std::uint32_t taken = kFar;
      std::uint32_t other = kFar;
      if (event.type == Type::kEnter) taken = distances_.on_entry(*event.place.scope);
      if (is_fork(event)) {
        taken = distances_.after(event.place, event.outcome);
        other = distances_.after(event.place, !event.outcome);
      }
      if (taken == 0 && fails_to_bind(i)) taken = 1;
      if (taken == 0 && (!result_.hit || (events_[*result_.hit].guessed && !event.guessed))) {
        result_.hit = i;
      }
      // A body that raised nothing leads away from its handler, wherever else it leads.
      if (event.type == Type::kHandler && !event.outcome && taken != 0 && other != kFar) {
        taken = kFar;
      }
      if (other < taken) turns_.push_back({i, other});
      if (std::min(taken, other) != kFar) {
        last_hope_ = taken != kFar ? std::optional(i) : std::nullopt;
      }
      if (std::min(taken, other) == kFar || std::min(taken, other) > result_.level) continue;
      result_.level = std::min(taken, other);
      nearest_ = i;
      on_track_ = taken <= other;
    }
  }

  // A move against what the event did. Whether there was one to make.
  bool oppose(std::uint32_t index, double penalty, bool is_direct) {
    const Event& event = events_[index];
    if (planned_[index] || (event.condition.origin == nullptr && event.type != Type::kHandler)) {
      return false;
    }
    if (event.type == Type::kHandler && event.outcome) return false;
    if (event.guessed && !is_direct) return false;
    const Move::Type type = event.type == Type::kFault     ? Move::Type::kMend
                            : event.type == Type::kHandler ? Move::Type::kProvoke
                                                           : Move::Type::kFlip;
    planned_[index] = true;
    result_.moves.push_back({type, index, !event.outcome, is_direct, penalty});
    if (is_direct && type == Move::Type::kFlip) {
      result_.moves.push_back(
          {Move::Type::kProbe, index, !event.outcome, true, penalty + kByTrial});
    }
    return true;
  }

  // Opposes the events of a range, the latest first.
  void sweep(std::size_t first, std::size_t end, double penalty, double per_rank,
             std::size_t direct) {
    std::map<std::tuple<const void*, ir::NodeId, std::uint32_t, bool>, int> per_site;
    std::size_t rank = 0;
    for (std::size_t i = end; i > first && rank < kIndirectMoves;) {
      --i;
      const Event& event = events_[i];
      if (event.type == Type::kEnter) continue;
      int& count = per_site[{event.place.scope, event.place.site, event.detail, event.outcome}];
      if (count >= kMovesPerSite) continue;
      // Turning away from the goal is the last thing to try.
      const bool abandons = is_fork(event) &&
                            distances_.after(event.place, event.outcome) != kFar &&
                            distances_.after(event.place, !event.outcome) == kFar;
      const double cost = penalty + per_rank * static_cast<double>(rank) + 0.5 * count;
      if (abandons || !oppose(static_cast<std::uint32_t>(i), cost, rank < direct)) continue;
      ++count;
      ++rank;
    }
  }

  // The run was on its way and never arrived, so something raised. The cause is among the last
  // things that happened before the exception was caught, or ended the run.
  void unblock(std::size_t first, double penalty) {
    std::size_t end = first;
    while (end < events_.size() && !(events_[end].type == Type::kHandler && events_[end].outcome &&
                                     distances_.on_entry(*events_[end].place.scope) != kFar)) {
      ++end;
    }
    horizon_ = std::max(horizon_, end);
    sweep(first, end, penalty, kPerRank, 2);
  }

  void redirect() {
    std::ranges::reverse(turns_);
    std::ranges::stable_sort(turns_, {}, &Turn::distance);
    std::map<std::pair<const void*, ir::NodeId>, int> per_site;
    std::size_t count = 0;
    for (const Turn& turn : turns_) {
      const Event& event = events_[turn.event];
      int& earlier = per_site[{event.place.scope, event.place.site}];
      // A turn after which the run came nearer all the same did no harm that the graph can see.
      const bool was_made_up = turn.distance > result_.level && turn.event < *nearest_;
      if (was_made_up || earlier >= kMovesPerSite || count >= kDirectMoves) continue;
      const double penalty = 0.4 * (turn.distance - result_.level) + kPerRank * earlier;
      const bool opposed = oppose(turn.event, penalty, true);
      // What a helper in the condition did, or the body of a `try`, decided it too.
      const bool is_caught = event.type == Type::kHandler && event.outcome;
      sweep(event.first_event, turn.event, penalty + (opposed ? 0.5 : 0), kPerRank,
            is_caught || !opposed ? 1 : 0);
      horizon_ = std::max<std::size_t>(horizon_, turn.event);
      earlier += opposed || event.first_event != turn.event ? 1 : 0;
      ++count;
    }
  }

  // Any earlier fork may have set the data on which a later one failed.
  void detour() {
    // What keeps a loop going may come after the goal.
    if (result_.hit) {
      horizon_ = is_endless_ ? std::min(events_.size(), *result_.hit + kBeforeDoubt) : *result_.hit;
    }
    sweep(0, std::max<std::size_t>(horizon_, nearest_.value_or(0)), kIndirect, kPerRank / 2, 0);
  }

  // The goal's own rule knows its best values, and an outcome that was only supposed can be aimed
  // at.
  void polish(std::size_t hit) {
    for (auto i = static_cast<std::uint32_t>(hit + 1);
         i > 0 && result_.moves.size() < kDirectMoves;) {
      --i;
      const Event& event = events_[i];
      if ((i != hit && !event.guessed) || event.condition.origin == nullptr) continue;
      planned_[i] = true;
      result_.moves.push_back({Move::Type::kFlip, i, event.outcome, true, i == hit ? 0 : kPerRank});
    }
  }

  // The call is to return, or to raise on purpose.
  void finish(std::size_t hit) {
    const std::size_t before = result_.moves.size();
    // A loop that goes on until its input runs out is best left soon.
    std::size_t exits = events_.back().type == Type::kFault ? kEarlyExits : 0;
    for (auto i = static_cast<std::uint32_t>(hit + 1); i < events_.size() && exits < kEarlyExits;
         ++i) {
      const Event& event = events_[i];
      if (is_fork(event) && distances_.after(event.place, event.outcome) != kFar &&
          distances_.after(event.place, !event.outcome) == kFar && oppose(i, 0, false)) {
        ++exits;
      }
    }
    sweep(hit + 1, events_.size(), 0, kPerRank, 1);
    for (Move& move : std::span(result_.moves).subspan(before)) move.is_after_goal = true;
  }

  const GoalDistances& distances_;
  const std::vector<Event>& events_;
  std::vector<bool> planned_;
  bool is_endless_;
  bool crashes_;
  std::vector<Turn> turns_;
  std::optional<std::uint32_t> nearest_;
  bool on_track_ = false;
  std::optional<std::uint32_t> last_hope_;  // The last event near the goal, if it led on.
  std::size_t horizon_ = 0;                 // Later events had no bearing on the goal.
  Assessment result_;
};

}  // namespace

Assessment assess(const GoalDistances& distances, const Run& run) {
  return Planner(distances, run).plan();
}

}  // namespace branchseed::solver
